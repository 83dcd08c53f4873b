"""The sheets of an .xlsx workbook, as the cells that hold something.

openpyxl opens the package, but a sheet's XML is streamed here. Its own reader spends time and memory on each empty
cell, and tells neither which cells are merged nor that a formula has no saved result.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import IO, Any, NamedTuple, Protocol
from xml.etree.ElementTree import fromstring
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.xml.constants import ARC_STYLE, SHEET_MAIN_NS

from retail_lake.intake import limits
from retail_lake.intake.refusal import RefusedFile, record_too_long

NO_RESULT = "#FORMULA!"

_ROW, _CELL, _FORMULA, _VALUE, _TEXT, _PHONETIC = (
    f"{SHEET_MAIN_NS} {tag}" for tag in ("row", "c", "f", "v", "t", "rPh")
)
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref\s*=\s*["']([$A-Z]+\d+:[$A-Z]+\d+)""")
_CHUNK_BYTES = 2**16


class Cell(NamedTuple):
    type: str
    """The file's own letters: `n` is a number, `b` true or false, `d` an ISO date. The others are text."""
    value: str
    number_format: str
    is_formula: bool


# A row's number, and its cells by position from 0.
Line = tuple[int, dict[int, Cell]]


class AnySheet(Protocol):
    """Of an .xlsx or an .xls."""

    @property
    def title(self) -> str: ...
    @property
    def is_visible(self) -> bool: ...
    @property
    def epoch(self) -> datetime: ...
    def lines(self) -> Iterator[Line]: ...
    def merged(self) -> dict[int, dict[int, int]]: ...


@dataclass(frozen=True)
class Package:
    """What the sheets of a workbook share."""

    archive: ZipFile
    strings: list[str]
    number_formats: dict[str, str]
    """By style."""
    epoch: datetime
    asks_to_be_calculated: bool


@dataclass(frozen=True)
class Sheet:
    title: str
    is_visible: bool
    path: str
    package: Package

    @property
    def epoch(self) -> datetime:
        return self.package.epoch

    def lines(self) -> Iterator[Line]:
        for number, cells in self._as_saved():
            if self.package.asks_to_be_calculated:
                for position, cell in cells.items():
                    if cell.is_formula and cell.value == "0" and not self._has_results:
                        cells[position] = cell._replace(type="e", value=NO_RESULT)
            yield number, cells

    def merged(self) -> dict[int, dict[int, int]]:
        """Of the cells that are merged downwards: by position and first row, the last row."""
        ranges: dict[int, dict[int, int]] = defaultdict(dict)
        # They follow the last row, and searching for them costs far less than parsing the sheet twice.
        unfinished = b""
        for chunk in self._chunks():
            whole, opening, rest = (unfinished + chunk).rpartition(b"<")
            unfinished = opening + rest if opening else b""
            for written in _MERGED.findall(whole):
                left, top, _, bottom = range_boundaries(written.decode())
                if left and top and bottom and bottom > top:
                    ranges[left - 1][top] = bottom
        return dict(ranges)

    @cached_property
    def _has_results(self) -> bool:
        """XlsxWriter and its like save 0 for every formula, and leave the sums to whatever opens the workbook."""
        formulas = (cell for _, cells in self._as_saved() for cell in cells.values() if cell.is_formula)
        return any(cell.value not in ("0", NO_RESULT) for cell in formulas)

    def _chunks(self) -> Iterator[bytes]:
        with self.package.archive.open(self.path) as xml:
            yield from iter(lambda: xml.read(_CHUNK_BYTES), b"")

    def _as_saved(self) -> Iterator[Line]:
        lines = _LineBuilder(self.package)
        parser = ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = lines.start, lines.end
        parser.CharacterDataHandler = lines.characters
        for chunk in self._chunks():
            parser.Parse(chunk)
            yield from lines.finished
            lines.finished.clear()
        parser.Parse(b"", True)
        yield from lines.finished


class _LineBuilder:
    """Makes lines of expat's events. A row or a cell that does not say where it is follows the one before."""

    def __init__(self, package: Package) -> None:
        self.finished: list[Line] = []
        self._package = package
        self._row = self._column = 0
        self._cells: dict[int, Cell] = {}
        self._attributes: dict[str, str] = {}
        self._value: str | None = None
        self._holder = _VALUE
        self._size = 0
        self._is_formula = self._in_value = self._in_phonetic = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == _CELL:
            place = attributes.get("r")
            self._column = column_index_from_string(place.rstrip("0123456789")) if place else self._column + 1
            if self._column > limits.MAX_SHEET_COLUMNS:
                raise ValueError(f"row {self._row:,} has more than the {limits.MAX_SHEET_COLUMNS:,} cells of a sheet")
            self._attributes, self._value, self._is_formula = attributes, None, False
            self._holder = _TEXT if attributes.get("t") == "inlineStr" else _VALUE
        elif tag == self._holder and not self._in_phonetic:
            self._value, self._in_value = self._value or "", True
        elif tag == _FORMULA:
            self._is_formula = True
        elif tag == _PHONETIC:
            self._in_phonetic = True
        elif tag == _ROW:
            self._row = int(float(attributes.get("r", self._row + 1)))
            self._column, self._cells, self._size = 0, {}, 0

    def characters(self, text: str) -> None:
        if self._in_value:
            self._size += len(text)
            if self._size > limits.MAX_RECORD_SIZE:
                raise record_too_long(self._row)
            self._value = f"{self._value}{text}"

    def end(self, tag: str) -> None:
        self._in_value = False
        if tag == _CELL:
            if (self._value or self._is_formula) and (cell := self._cell()).value:
                self._cells[self._column - 1] = cell
        elif tag == _PHONETIC:
            self._in_phonetic = False
        elif tag == _ROW and self._cells:
            self.finished.append((self._row, self._cells))

    def _cell(self) -> Cell:
        type_, value = self._attributes.get("t", "n"), self._value
        # Only a result that is text can be empty.
        if value is None or (not value and type_ not in ("str", "inlineStr")):
            type_, value = "e", NO_RESULT
        elif type_ == "s":
            value = self._package.strings[int(value)]
        number_format = self._package.number_formats.get(self._attributes.get("s", "0"), "")
        return Cell(type_, value, number_format, self._is_formula)


def sheets_of(stream: IO[bytes]) -> list[Sheet]:
    reader: Any = ExcelReader(stream, keep_links=False)
    if sum(member.file_size for member in reader.archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
        raise RefusedFile(
            f"unpacks to above the limit of {limits.MAX_WORKBOOK_BYTES / 2**30:g} GiB a workbook; save it as CSV"
        )
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    # Asked of the XML, since openpyxl says yes where the workbook says nothing.
    workbook = fromstring(reader.archive.read(reader.parser.workbook_part_name))
    asks = any(settings.get("fullCalcOnLoad") in ("1", "true") for settings in workbook.iterfind("{*}calcPr"))
    package = Package(reader.archive, reader.shared_strings, _number_formats(reader.archive), reader.wb.epoch, asks)
    return [
        Sheet(sheet.name, sheet.state == "visible", part.target, package)
        for sheet, part in reader.parser.find_sheets()
        if part.Type.endswith("/worksheet")
    ]


def _number_formats(archive: ZipFile) -> dict[str, str]:
    if ARC_STYLE not in archive.namelist():
        return {}
    styles = fromstring(archive.read(ARC_STYLE))
    codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    codes |= {own.attrib["numFmtId"]: own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/{*}numFmt")}
    used = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(style): codes.get(number, "") for style, number in enumerate(used)}
