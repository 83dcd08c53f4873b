"""Reads the visible sheets of an .xlsx workbook as text."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import islice
from typing import IO, Any

from retail_lake.intake import limits
from retail_lake.intake.headers import Header, bind, is_blank, is_header, no_header
from retail_lake.intake.refusal import RefusedFile, record_too_long
from retail_lake.intake.rows import Rows, RowsBuilder
from retail_lake.intake.source import Source

_ZERO_PADDED = re.compile(r"0{2,}")

Line = tuple[int, list[str]]


def read_workbook(stream: IO[bytes], source: Source, note: Callable[[str], None] = lambda _: None) -> Iterator[Rows]:
    """Calls `note` for each part that is not read, with a reason that reads after the file's path."""
    blocks = _blocks(stream, source, note)
    while True:
        try:
            # openpyxl warns of styles and extensions that it would lose on saving, which we never do.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                rows = next(blocks, None)
        except (RefusedFile, MemoryError, ImportError):
            raise
        except Exception as error:  # openpyxl has no error of its own: damage surfaces as nearly any kind.
            raise RefusedFile(
                f"cannot be read as a workbook ({error}); save it again as .xlsx or CSV, without a password"
            ) from error
        if rows is None:
            return
        yield rows


def _blocks(stream: IO[bytes], source: Source, note: Callable[[str], None]) -> Iterator[Rows]:
    import openpyxl

    _check_size(stream)
    candidates: list[list[str]] = []
    unread: list[str] = []
    has_header = False
    with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)) as workbook:
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            lines = _lines(sheet)
            for _, fields in islice(lines, limits.HEADER_LINES):
                if is_header(fields, source):
                    has_header = True
                    yield from _records(lines, bind(fields, source))
                    break
                candidates.append(fields)
            else:
                if any(not is_blank(fields) for _, fields in _lines(sheet)):
                    unread.append(sheet.title)
    if not has_header:
        raise no_header(candidates, source)
    for title in unread:
        note(f"the sheet {title!r} has no header and is not read; name its columns, or leave it out with `sheets`")


def _check_size(stream: IO[bytes]) -> None:
    with zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
            raise RefusedFile(
                f"unpacks to above the limit of {limits.MAX_WORKBOOK_BYTES / 2**30:g} GiB a workbook; save it as CSV"
            )


def _lines(sheet: Any) -> Iterator[Line]:
    # Some exporters state a size that is too small, and openpyxl would stop there.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        fields = [_text(cell) for cell in cells]
        if sum(map(len, fields)) > limits.MAX_RECORD_SIZE:
            raise record_too_long(number)
        yield number, fields


def _records(lines: Iterator[Line], header: Header) -> Iterator[Rows]:
    width = len(header.names)
    while block := [(number, fields[:width]) for number, fields in islice(lines, limits.SHEET_BLOCK_ROWS)]:
        rows = RowsBuilder(header, separator=None)
        for number, fields in block:
            if not is_blank(fields) and not header.is_repeated_by(fields):
                rows.add(number, fields + [""] * (width - len(fields)))
        yield rows.build()


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, cell.number_format)
        case datetime():
            # A time is kept as a fraction of a day, so it may fall just short of its second.
            rounding = timedelta(milliseconds=500 if value.year < datetime.max.year else 0)
            return (value + rounding).isoformat(" ", "seconds")
        case date():
            return f"{value.isoformat()} 00:00:00"
        case _:
            return str(value)


def _number(value: float, number_format: str | None) -> str:
    whole, _, decimals = f"{Decimal(repr(value)):f}".partition(".")
    if decimals in ("", "0"):
        return whole.zfill(len(number_format)) if number_format and _ZERO_PADDED.fullmatch(number_format) else whole
    # 1.234 could be taken for a thousand and more; 1.2340 cannot.
    return f"{whole}.{decimals}0" if len(decimals) == 3 else f"{whole}.{decimals}"
