"""The lines under a sheet's header, as blocks of records."""

from collections.abc import Iterator
from dataclasses import replace

from openpyxl.utils import get_column_letter

from retail_lake.intake import limits
from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.headers import BLANKS, Header
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.formats.values import meanings_in
from retail_lake.intake.formats.workbook.cells import has_a_value, text_below, text_of
from retail_lake.intake.formats.workbook.package import AnySheet, Cell, Line
from retail_lake.intake.refusal import record_too_long
from retail_lake.intake.source import Source

# A row's number, and the text of the fields that are kept, by position.
Record = tuple[int, dict[int, str]]
_MOST_LISTED = 10


class SheetReader:
    def __init__(self, sheet: AnySheet, header: Header, source: Source) -> None:
        self.has_records = False
        self.lines_aside = 0
        """Those whose values all lie in columns that have no heading."""
        self._sheet = sheet
        self._header = header
        self._meanings = meanings_in(header, source)
        self._headings = {position: name for position, name in enumerate(header.names) if name}
        self._without_heading: set[int] = set()

    def blocks(self, lines: Iterator[Line]) -> Iterator[Rows]:
        block: list[Record] = []
        size = 0
        for number, fields in self._records(lines):
            if (length := sum(map(len, fields.values()))) > limits.MAX_RECORD_SIZE:
                raise record_too_long(number)
            if len(block) >= limits.SHEET_BLOCK_ROWS or size > limits.BLOCK_BYTES:
                yield _rows(block, self._header)
                block, size = [], 0
            block.append((number, fields))
            size += length
        self.has_records = bool(block)
        yield _rows(block, replace(self._header, unknown=(*self._header.unknown, *self._columns_without_heading())))

    def _records(self, lines: Iterator[Line]) -> Iterator[Record]:
        """A row that merged cells cover wholly is not among `lines`: it only makes the record above it taller."""
        epoch, meanings, merged = self._sheet.epoch, self._meanings, self._sheet.merged()
        # By position: the last row of the merged cell above, and what it gives to the lines that it covers.
        covering: dict[int, tuple[int, str]] = {}
        for number, cells in lines:
            if aside := cells.keys() - self._headings.keys():
                self._without_heading |= {position for position in aside if cells[position].value.strip(BLANKS)}
                if not has_a_value({position: cells[position] for position in cells.keys() - aside}):
                    self.lines_aside += 1
                    continue
            if self._is_the_header_again(cells):
                continue
            fields = {position: text for position, (last, text) in covering.items() if number <= last}
            for position in cells.keys() & meanings.keys():
                fields[position] = text_of(cells[position], meanings[position], epoch)
                if position in merged and (last := merged[position].get(number)):
                    covering[position] = last, text_below(cells[position], meanings[position], epoch)
            yield number, fields

    def _is_the_header_again(self, cells: dict[int, Cell]) -> bool:
        return all(at in cells and cells[at].value.strip(BLANKS) == name for at, name in self._headings.items())

    def _columns_without_heading(self) -> list[str]:
        letters = [get_column_letter(position + 1) for position in sorted(self._without_heading)]
        if len(letters) > _MOST_LISTED:
            letters = [f"{letters[0]} to {letters[-1]}"]
        return [f"{letter} of the sheet {self._sheet.title!r} (no heading)" for letter in letters]


def _rows(block: list[Record], header: Header) -> Rows:
    values = {at: arrays.strings([fields.get(at, "") for _, fields in block]) for at in header.positions}
    return Rows(header, None, values, arrays.integers(number for number, _ in block))
