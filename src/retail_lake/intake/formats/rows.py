"""A block of records on its way from a file to the inbox."""

from dataclasses import dataclass, field

import pyarrow as pa

from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.headers import Header
from retail_lake.intake.source import Source

WRONG_FIELD_COUNT = "wrong_field_count"
UNCLOSED_QUOTE = "unclosed_quote"
INVALID_JSON = "invalid_json"


@dataclass(frozen=True)
class Rows:
    header: Header
    separator: str | None
    values: dict[int, pa.Array]
    """By position in the header."""
    lines: pa.Array
    faults: dict[int, str] = field(default_factory=dict)
    """By index in the block, like `raw`."""
    raw: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def columns(self, source: Source) -> dict[str, pa.Array]:
        """The source's columns, `_line`, `_fault` and `_separator`."""
        absent = pa.nulls(len(self), pa.string())
        present = {name: self.values[position] for name, position in self.header.columns.items()}
        return {name: present.get(name, absent) for name in source.columns} | {
            "_line": self.lines,
            "_fault": arrays.sparse_strings(self.faults, len(self)),
            "_separator": arrays.repeated(self.separator, len(self)),
        }


class RowsBuilder:
    """Gathers records one at a time."""

    def __init__(self, header: Header, separator: str | None) -> None:
        self._header = header
        self._separator = separator
        self._width = max(header.positions) + 1
        # One flat list: a column is then a slice, and the garbage collector has no list a record to visit.
        self._cells: list[str] = []
        self._short: dict[int, int] = {}
        self._lines: list[int] = []
        self._faults: dict[int, str] = {}
        self._raw: dict[int, str] = {}

    def add(self, line: int, fields: list[str]) -> None:
        if len(fields) < self._width:
            self._short[len(self._lines)] = len(fields)
            fields = fields + [""] * self._width
        self._cells += fields[: self._width]
        self._lines.append(line)

    def add_faulty(self, line: int, fields: list[str], fault: str, raw: str) -> None:
        self._faults[len(self._lines)] = fault
        self._raw[len(self._lines)] = raw
        self.add(line, fields)

    def build(self) -> Rows:
        values = {position: self._column(position) for position in self._header.positions}
        return Rows(self._header, self._separator, values, arrays.integers(self._lines), self._faults, self._raw)

    def _column(self, position: int) -> pa.Array:
        absent = [index for index, width in self._short.items() if width <= position]
        return arrays.strings(self._cells[position :: self._width], nulls=absent)
