"""How trouble with one file is told apart from trouble with the whole take."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from retail_lake.intake import limits
from retail_lake.lakehouse.errors import LakeError


@dataclass(frozen=True)
class FileNote:
    path: str
    reason: str


class RefusedFile(LakeError):
    """One file cannot be read. `reason` says why and what to do, without the path."""

    def __init__(self, reason: str, path: str = "") -> None:
        super().__init__(f"{path}: {reason}" if path else reason)
        self.reason = reason
        self.path = path


def unreadable(error: OSError) -> str:
    return f"cannot be read ({error.strerror or error}); check that it is there and that this user may read it"


def record_too_long(line: int) -> RefusedFile:
    return RefusedFile(
        f"line {line:,} is longer than the limit of {limits.MAX_RECORD_SIZE / 2**20:g} MiB a record; "
        "check that the file is a table with one record a line"
    )


@contextmanager
def refusing() -> Iterator[None]:
    """Goes round code that reads a user's file, and never round code that writes the inbox."""
    try:
        yield
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise RefusedFile(f"is not a whole gzip file ({error}); compress or copy it again") from error
    except OSError as error:
        raise RefusedFile(unreadable(error)) from error
