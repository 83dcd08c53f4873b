"""Reads a block with Arrow's CSV parser, when each of its lines is one faultless record."""

import pyarrow as pa

from retail_lake.intake import limits
from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.headers import BLANKS
from retail_lake.intake.formats.layout import Layout
from retail_lake.intake.formats.rows import Rows


def read_plain(text: str, layout: Layout, first_line: int) -> Rows | None:
    """What `read_records` gives for these whole lines, or None if it takes `read_records` to tell."""
    if not text or "\ufeff" in text or "\0" in text or _may_have_long_line(text):
        return None
    if '"' in text and not _has_plain_quotes(text, layout.separator):
        return None
    table = _parse(text, layout)
    if table is None or not _has_only_records(table, layout):
        return None
    values = {position: table.column(position).combine_chunks() for position in layout.header.positions}
    return Rows(layout.header, layout.separator, values, arrays.counting(first_line, len(table)))


def _may_have_long_line(text: str) -> bool:
    # A line above the limit covers at least one whole window of half that size.
    step = limits.MAX_RECORD_SIZE // 2
    windows = ((start, start + step) for start in range(0, len(text) - step + 1, step))
    return any(text.find("\n", *window) < 0 and text.find("\r", *window) < 0 for window in windows)


def _has_plain_quotes(text: str, separator: str) -> bool:
    """Each field is quoted from end to end within its line, or does not start with a quote."""
    import pyarrow.compute as pc

    ends = rf"{separator}\r\n"
    field = rf'"(?:[^"\r\n]|"")*"| *(?:[^" {ends}][^{ends}]*)?'
    block = arrays.strings([text]).view(pa.binary())
    return bool(pc.match_substring_regex(block, rf"\A(?:(?:{field})[{ends}])*\z")[0].as_py())


def _parse(text: str, layout: Layout) -> pa.Table | None:
    from pyarrow import csv

    data = text.encode()
    names = [str(position) for position in range(layout.width)]
    try:
        return csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(delimiter=layout.separator, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None  # A line has another number of fields, which `read_records` reports.


def _has_only_records(table: pa.Table, layout: Layout) -> bool:
    import pyarrow.compute as pc

    def holds(position: int, value: str) -> pa.ChunkedArray:
        return pc.equal(pc.utf8_trim(table.column(position), BLANKS), arrays.scalar(value))

    def some_row_starts_with(values: list[str]) -> bool:
        matches = None
        for position, value in enumerate(values):
            matches = holds(position, value) if matches is None else pc.and_(matches, holds(position, value))
            if not pc.any(matches).as_py():
                return False
        return True

    surplus = range(len(layout.header.fields), layout.width)
    return (
        all(pc.all(holds(position, "")).as_py() for position in surplus)
        and not some_row_starts_with([""] * layout.width)
        and not some_row_starts_with(layout.header.names)
    )
