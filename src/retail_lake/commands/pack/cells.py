"""Writing values to a workbook: numbers and dates as such, with a format, and text that stays text."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from retail_lake.lakehouse.errors import LakeError

MONEY, COUNT, UNITS, RATE = "#,##0.00", "#,##0", "General", "0.00"
SHARE, DAY, TEXT = "0.0%", "d mmm yyyy", "@"
CHANGE, GROWTH = "+#,##0.00;[Red]-#,##0.00;0.00", "+0.0%;[Red]-0.0%;0.0%"
INK, MUTED = "#1F3A5F", "#666666"
HEADING: dict[str, Any] = {"bold": True, "font_color": "white", "bg_color": INK, "text_wrap": True, "valign": "vcenter"}
MOST_ROWS = 2**20
_A4 = 9


class Column(NamedTuple):
    title: str
    field: str
    shown_as: str = TEXT
    width: int = 13


class Sheet:
    def __init__(self, book: Workbook, name: str) -> None:
        self.cells: Worksheet = book.add_worksheet(name)
        self.cells.set_paper(_A4)
        self._book = book
        self._formats: dict[str, Any] = {}

    def put(self, row: int, column: int, value: object, shown_as: str = "General", **style: Any) -> None:
        """None leaves the cell blank."""
        style = {"num_format": "General" if shown_as == TEXT else shown_as, "valign": "top", **style}
        look = self._formats.get(key := repr(style)) or self._formats.setdefault(key, self._book.add_format(style))
        if isinstance(value, date):
            self.cells.write_datetime(row, column, value, look)
        elif isinstance(value, int | float | Decimal):
            self.cells.write_number(row, column, float(value), look)
        elif value is None:
            self.cells.write_blank(row, column, None, look)
        elif (text := str(value)).startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take it for the XML of rich text.
            self.cells.write_rich_string(row, column, text[0], text[1], text[2:], look)
        else:
            self.cells.write_string(row, column, text, look)

    def title(self, title: str, note: str) -> None:
        self.put(0, 0, title, bold=True, font_size=15, font_color=INK)
        self.put(1, 0, note, font_color=MUTED)
        self.cells.set_row(0, 24)

    def table(self, top: int, columns: Sequence[Column], rows: Sequence[Mapping[str, object]], **style: Any) -> None:
        if top + len(rows) >= MOST_ROWS:
            raise LakeError(f"The sheet {self.cells.name} would have {len(rows):,} rows, more than a workbook holds.")
        for place, column in enumerate(columns):
            side: dict[str, Any] = {"align": "left", "indent": 1} if column.shown_as == TEXT else {"align": "right"}
            side = side if place else {}
            self.put(top, place, column.title, **HEADING, **side)
            for number, row in enumerate(rows, top + 1):
                self.put(number, place, row.get(column.field), column.shown_as, **side, **style)

    def whole_table(self, columns: Sequence[Column], rows: Sequence[Mapping[str, object]], **style: Any) -> None:
        """Under the title, with a header that stays in view and is printed on each page."""
        top = 2
        self.table(top, columns, rows, **style)
        for place, column in enumerate(columns):
            self.cells.set_column(place, place, column.width)
        self.cells.set_row(top, 48 if len(columns) > 6 else 20)
        self.cells.freeze_panes(top + 1, 1)
        self.cells.autofilter(top, 0, top + len(rows), len(columns) - 1)
        self.cells.repeat_rows(top)
        self.cells.set_landscape()
        self.cells.fit_to_pages(1, 0)
