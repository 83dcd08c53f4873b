"""The sheets of an .xls workbook, with their cells as an .xlsx has them."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Any

import xlrd
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from retail_lake.intake import limits
from retail_lake.intake.formats.workbook.package import Cell, Line
from retail_lake.intake.refusal import RefusedFile


@dataclass(frozen=True)
class Sheet:
    title: str
    is_visible: bool
    epoch: datetime
    _sheet: Any

    def lines(self) -> Iterator[Line]:
        for row, cells in enumerate(self._sheet.get_rows(), start=1):
            if filled := {position: self._cell(cell) for position, cell in enumerate(cells) if cell.value != ""}:
                yield row, filled

    def merged(self) -> dict[int, dict[int, int]]:
        ranges: dict[int, dict[int, int]] = defaultdict(dict)
        for above, bottom, left, _ in self._sheet.merged_cells:
            if bottom > above + 1:
                ranges[left][above + 1] = bottom
        return dict(ranges)

    def _cell(self, cell: Any) -> Cell:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return Cell("e", xlrd.error_text_from_code[cell.value], "", is_formula=False)
        book = self._sheet.book
        shown = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
        # A date in a format that the workbook's own language names has no code here.
        shown = shown or "yyyy-mm-dd" * (cell.ctype == xlrd.XL_CELL_DATE)
        type_ = {xlrd.XL_CELL_TEXT: "s", xlrd.XL_CELL_BOOLEAN: "b"}.get(cell.ctype, "n")
        return Cell(type_, str(cell.value), shown, is_formula=False)


def sheets_of(stream: IO[bytes]) -> list[Sheet]:
    if len(content := stream.read(limits.MAX_WHOLE_BYTES + 1)) > limits.MAX_WHOLE_BYTES:
        raise RefusedFile(f"is above the limit of {limits.MAX_WHOLE_BYTES // 2**20} MiB for an .xls; save it as CSV")
    # Its log has remarks on a file that it could read; on one that it cannot, it raises.
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
    return [Sheet(sheet.name, not sheet.visibility, epoch, sheet) for sheet in book.sheets()]
