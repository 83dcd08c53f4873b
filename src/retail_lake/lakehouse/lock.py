"""One writer at a time. The operating system holds the lock, so a killed process leaves none."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock, Timeout

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder, is_remote

# A look at the lock holds it for an instant, which must not turn a writer away.
SECONDS_TO_WAIT = 0.2


def _lock_of(folder: Folder) -> FileLock:
    if is_remote(folder.uri) or folder.uri.startswith("/Volumes/"):
        # Object stores have no locks, so this keeps out only writers on the same machine.
        return FileLock(Path(gettempdir(), f"retail-lake-{hashlib.sha256(folder.uri.encode()).hexdigest()[:16]}.lock"))
    folder.create()
    return FileLock(Path(folder.uri, "_lock"))


@contextmanager
def writing_to(folder: Folder) -> Iterator[None]:
    lock = _lock_of(folder)
    try:
        lock.acquire(timeout=SECONDS_TO_WAIT)
    except Timeout as error:
        raise LakeError(f"Another run is writing to {folder.uri}. Try again when it has finished.") from error
    try:
        yield
    finally:
        lock.release()


def has_writer(folder: Folder) -> bool:
    try:
        with _lock_of(folder).acquire(blocking=False):
            return False
    except Timeout:
        return True
