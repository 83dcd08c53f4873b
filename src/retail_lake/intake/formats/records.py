"""Reads a block of text a line at a time. This is the definition of a record; `plain` is a shortcut to the same."""

from retail_lake.intake import limits
from retail_lake.intake.formats.fields import Split, physical_lines, split_line, split_record
from retail_lake.intake.formats.headers import is_blank
from retail_lake.intake.formats.layout import Layout
from retail_lake.intake.formats.rows import UNCLOSED_QUOTE, WRONG_FIELD_COUNT, Rows, RowsBuilder
from retail_lake.intake.refusal import record_too_long


def read_records(text: str, layout: Layout, first_line: int, *, is_final: bool) -> tuple[Rows, int]:
    """The records, and how much of `text` they used: all, unless a quote is open that later text may close."""
    rows = RowsBuilder(layout.header, layout.separator)
    max_fields = max(layout.width, len(layout.header.fields))
    end = used = 0
    for number, line in enumerate(physical_lines(text), first_line):
        start, end = end, end + len(line)
        if start < used:
            continue
        raw = line.rstrip("\r\n")
        if len(raw) > limits.MAX_RECORD_SIZE:
            raise record_too_long(number)
        bare = raw.lstrip("\ufeff")
        fields, is_open = split_line(bare, layout.separator)
        if is_open:
            stop = start + limits.MAX_RECORD_SIZE
            split = split_record(text, layout.separator, start + len(raw) - len(bare), stop, max_fields)
            if split.is_open and split.is_strict and not is_final and len(text) <= stop:
                return rows.build(), start
            if split.end < stop and _is_one_record(split, text[start : split.end], layout):
                fields, is_open, used = split.fields, False, split.end
        if is_open:
            rows.add_faulty(number, fields, UNCLOSED_QUOTE, raw)
        elif is_blank(fields) or layout.header.is_repeated_by(fields):
            continue
        elif layout.fits(fields):
            rows.add(number, fields)
        else:
            rows.add_faulty(number, fields, WRONG_FIELD_COUNT, raw)
    return rows.build(), len(text)


def _is_one_record(split: Split, text: str, layout: Layout) -> bool:
    if split.is_open or not split.is_strict or not layout.fits(split.fields):
        return False
    # Two stray inch marks in one column are valid CSV, and would swallow every record between them.
    lines = physical_lines(text)
    return not all(layout.fits(split_line(line.rstrip("\r\n"), layout.separator)[0]) for line in (lines[0], lines[-1]))
