"""How a text file is laid out: its separator, its header, and how many fields a record has."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from retail_lake.intake import limits
from retail_lake.intake.formats.fields import physical_lines, split_line, split_record
from retail_lake.intake.formats.headers import Header, bind, is_blank, is_header, known_columns, no_header
from retail_lake.intake.refusal import RefusedFile, record_too_long
from retail_lake.intake.source import Source

SEPARATORS = ",;\t|"

_MISREAD_BOM = "\ufeff".encode().decode("latin-1")


@dataclass(frozen=True)
class Layout:
    separator: str
    header: Header
    width: int
    """The usual number of fields. It differs from the header's when only one of them ends with separators."""

    def fits(self, fields: list[str]) -> bool:
        named, headed = len(self.header.names), len(self.header.fields)
        if len(fields) == self.width:
            return self.width <= headed or is_blank(fields[headed:])
        return named <= len(fields) <= headed and is_blank(fields[named:])


def wrong_encoding(source: Source, detail: str) -> RefusedFile:
    remedy = f"set the `encoding` setting of {source.name} to the file's, such as cp1252, utf-16 or utf-8"
    return RefusedFile(
        f"is not {source.encoding} text ({detail}); {remedy if source.has_settings else 'save it as CSV UTF-8'}"
    )


def find_header(text: str, source: Source) -> tuple[str, Header, int]:
    """The separator, the header, and where in `text` the line after it starts."""
    candidates: list[list[str]] = []
    start = 0
    for number, line in enumerate(islice(_lines(text), limits.HEADER_LINES), 1):
        if "\0" in line:
            raise wrong_encoding(source, f"line {number} has NUL characters")
        if line.startswith(_MISREAD_BOM):
            raise wrong_encoding(source, "it starts with the BOM of UTF-8")
        if len(line) > limits.MAX_RECORD_SIZE:
            raise record_too_long(number)
        readings = list(_readings(text, start, line))
        if headers := [reading for reading in readings if is_header(reading[1], source)]:
            separator, fields, end = max(headers, key=lambda reading: known_columns(reading[1], source))
            return separator, bind(fields, source), end + len(next(_lines(text[end : end + 2]), ""))
        candidates += [fields for _, fields, _ in readings]
        start += len(line)
    raise no_header(candidates, source)


def _readings(text: str, start: int, line: str) -> Iterator[tuple[str, list[str], int]]:
    """The line at `start` under each separator, with where it stops."""
    bare = line.rstrip("\r\n")
    for separator in SEPARATORS:
        fields, is_open = split_line(bare.lstrip("\ufeff"), separator)
        end = start + len(bare)
        if is_open:
            # A spreadsheet's wrapped heading has a line break in it.
            first = start + line.startswith("\ufeff")
            split = split_record(text, separator, first, start + limits.MAX_RECORD_SIZE, limits.MAX_COLUMNS)
            if split.is_strict and not split.is_open:
                fields, end = split.fields, split.end
        yield separator, fields, end


def _lines(text: str, step: int = 2**14) -> Iterator[str]:
    """`physical_lines`, for callers that stop early."""
    start = 0
    while start < len(text):
        stop = text.find("\n", start + step) + 1 or len(text)
        yield from physical_lines(text[start:stop])
        start = stop


def usual_width(text: str, separator: str, header: Header, so_far: int) -> int:
    """The number of fields in the records that `text` opens with. `so_far` is that of earlier takes, or 0.

    One line as wide as the header shows that lines do not all end with a separator. A wider line is then one whose
    values have shifted, even if its last field is empty.
    """
    named, headed = len(header.names), len(header.fields)
    widths = Counter([so_far] if so_far else [])
    has_opened = False
    for line in islice(_lines(text), limits.SAMPLE_LINES):
        fields, is_open = split_line(line.rstrip("\r\n").lstrip("\ufeff"), separator)
        has_opened |= is_open
        may_span_lines = is_open or (has_opened and line.count('"') % 2)
        if may_span_lines or is_blank(fields) or header.is_repeated_by(fields):
            continue
        if len(fields) == named == headed:
            return headed
        if len(fields) >= named and is_blank(fields[headed:]):
            widths[len(fields)] += 1
    narrow = [width for width in sorted(widths) if width <= headed]
    return max(narrow, key=widths.__getitem__) if narrow else min(widths, default=headed)
