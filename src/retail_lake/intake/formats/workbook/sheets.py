"""Which sheets of a workbook are read, and why the others are not."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice

from retail_lake.intake import limits
from retail_lake.intake.formats.headers import BLANKS, bind, is_header, missing, no_header
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.formats.workbook.cells import has_a_value, text_of
from retail_lake.intake.formats.workbook.package import AnySheet, Line
from retail_lake.intake.formats.workbook.records import SheetReader
from retail_lake.intake.refusal import RefusedFile, record_too_long
from retail_lake.intake.source import Source


def read_sheets(all_sheets: Sequence[AnySheet], source: Source, unread: list[str]) -> Iterator[Rows]:
    """Adds to `unread` a reason for each sheet that has rows and is not read."""
    sheets = _chosen(all_sheets, source)
    or_leave_it = f"To leave it out, list the others in the `sheets` setting of {source.name}"
    candidates: list[list[str]] = []
    has_header = False
    for sheet in sheets:
        lines = ((number, cells) for number, cells in sheet.lines() if has_a_value(cells))
        nearest, looked_at = _nearest_to_a_header(sheet, lines, source)
        if not (sheet.is_visible or _plain(sheet.title) in map(_plain, source.sheets)):
            # Workbooks hide their lists and their workings, so only one that looks like the feed's is news.
            if is_header(nearest, source) and (count := sum(1 for _ in lines)):
                unread.append(_not_read(sheet, count, f"is hidden; to have it read, show it. {or_leave_it}"))
        elif is_header(nearest, source):
            has_header = True
            reader = SheetReader(sheet, bind(nearest, source), source)
            yield from reader.blocks(lines)
            if reader.lines_aside and not reader.has_records:
                unread.append(_not_read(sheet, reader.lines_aside, f"has no value under its header. {or_leave_it}"))
        elif looked_at:
            candidates.append(nearest)
            lacking = ", ".join(missing(nearest, source) or source.columns)
            cause = f"has no header: the nearest line lacks {lacking}; name its columns as the other sheets do"
            unread.append(_not_read(sheet, looked_at + sum(1 for _ in lines), f"{cause}. {or_leave_it}"))
    if not has_header:
        raise RefusedFile(unread[0]) if unread and not candidates else no_header(candidates, source)


def _plain(title: str) -> str:
    return title.strip(BLANKS).casefold()


def _chosen(sheets: Sequence[AnySheet], source: Source) -> Sequence[AnySheet]:
    """A title cannot hold `*`, `?` or `[`, so a pattern is never mistaken for one."""
    if not source.sheets:
        return sheets
    chosen = [sheet for sheet in sheets if any(fnmatchcase(_plain(sheet.title), _plain(p)) for p in source.sheets)]
    if not chosen:
        raise RefusedFile(
            f"has none of the sheets in the `sheets` setting of {source.name} ({', '.join(source.sheets)}); "
            f"add one of its own ({', '.join(sheet.title for sheet in sheets[:20])}), or rename it"
        )
    return chosen


def _not_read(sheet: AnySheet, count: int, cause: str) -> str:
    return f"the sheet {sheet.title!r} ({count:,} row{'s' * (count != 1)}) is not read, since it {cause}"


def _nearest_to_a_header(sheet: AnySheet, lines: Iterator[Line], source: Source) -> tuple[list[str], int]:
    """Takes lines until one is the header. Gives it, or else the one that lacks least, and how many were taken."""
    taken: list[list[str]] = []
    for number, cells in islice(lines, limits.HEADER_LINES):
        fields = [""] * (max(cells) + 1)
        for position, cell in cells.items():
            fields[position] = text_of(cell, "text", sheet.epoch)
        if sum(map(len, fields)) > limits.MAX_RECORD_SIZE:
            raise record_too_long(number)
        taken.append(fields)
        if is_header(fields, source):
            return fields, len(taken)
    nearest = min(taken, key=lambda fields: (len(missing(fields, source)), -sum(map(bool, fields))), default=[])
    return nearest, len(taken)
