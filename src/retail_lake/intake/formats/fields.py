"""Splits delimited text into fields.

The csv module cannot skip spaces before a quote without also trimming unquoted values, does not say whether a quote
was left open, and has one size limit for the whole process.
"""

import io
import re
from functools import cache
from typing import NamedTuple


class Split(NamedTuple):
    fields: list[str]
    end: int
    """Where the last field stops: before the line end."""
    is_open: bool
    """The text ran out inside quotes."""
    is_strict: bool
    """No field has text after its closing quote."""


def physical_lines(text: str) -> list[str]:
    """With their ends. Not `splitlines`, which also breaks at form feeds and Unicode separators."""
    return io.StringIO(text, newline="").readlines()


def count_line_ends(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


@cache
def _field(separator: str) -> re.Pattern[str]:
    plain = rf"[^{re.escape(separator)}\r\n]*+"
    return re.compile(rf' *+"((?:[^"]++|"")*+)("?)({plain})|{plain}')


def split_record(text: str, separator: str, start: int, stop: int, max_fields: int) -> Split:
    """The record at `start`, over as many lines as its quotes span. Gives up once it has too many fields."""
    fields: list[str] = []
    is_strict = True
    for match in _field(separator).finditer(text, start, stop):
        if match.start() < start:
            continue  # The empty match before a separator.
        quoted, closing, after = match.groups()
        if quoted is None:
            fields.append(match[0])
        elif not closing:
            return Split(fields, match.start(), is_open=True, is_strict=is_strict)
        elif after.strip(" \t"):
            # As in `"Big" mug`: these quotes are part of the value.
            fields.append(match[0])
            is_strict = False
        else:
            fields.append(quoted.replace('""', '"'))
        start = match.end() + 1
        if not text.startswith(separator, match.end(), stop) or len(fields) > max_fields:
            break
    return Split(fields, start - 1, is_open=False, is_strict=is_strict)


def split_line(line: str, separator: str) -> tuple[list[str], bool]:
    """The fields of a line without its end, and whether a quote is left open. Such a quote is read as text."""
    if '"' not in line:
        return line.split(separator), False
    split = split_record(line, separator, 0, len(line), len(line))
    if not split.is_open:
        return split.fields, False
    return split.fields + line[split.end :].split(separator), True
