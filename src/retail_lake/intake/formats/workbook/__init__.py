"""Reads an .xlsx or .xls workbook as text."""

import warnings
from collections.abc import Callable, Iterator
from typing import IO

from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.refusal import RefusedFile
from retail_lake.intake.source import Source


def read_workbook(
    stream: IO[bytes], source: Source, note: Callable[[str], None] = lambda _: None, *, is_old: bool = False
) -> Iterator[Rows]:
    """Calls `note` for each part that is not read, with a reason that reads after the file's path."""
    # Imported here so that a run with no workbook does not pay for loading openpyxl.
    from retail_lake.intake.formats.workbook import old, package
    from retail_lake.intake.formats.workbook.sheets import read_sheets

    unread: list[str] = []
    try:
        # openpyxl warns of what it would lose on saving, which we never do.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            sheets = old.sheets_of(stream) if is_old else package.sheets_of(stream)
        yield from read_sheets(sheets, source, unread)
    except (RefusedFile, MemoryError, ImportError):
        raise
    except Exception as error:  # openpyxl has no error of its own: damage surfaces as nearly any kind.
        raise RefusedFile(
            f"cannot be read as a workbook ({error}); save it again as .xlsx or CSV, without a password"
        ) from error
    for reason in unread:
        note(reason)
