"""One writer at a time.

The operating system holds the lock, so a killed process leaves none. On a bucket or a Volume that keeps out only
writers on the same machine, and a lease keeps out the others.
"""

import hashlib
import os
import socket
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock, Timeout

from retail_lake.lakehouse.errors import AnotherWriter
from retail_lake.lakehouse.lease import Lease, claims_in
from retail_lake.lakehouse.storage import Folder, is_on_a_disk

# A look at the lock holds it for an instant, which must not turn a writer away.
SECONDS_TO_WAIT = 0.2

# Those that this process holds, by the URI of the lake.
_leases: dict[str, Lease] = {}


def _lock_of(folder: Folder) -> FileLock:
    if not is_on_a_disk(folder.uri):
        return FileLock(Path(gettempdir(), f"retail-lake-{hashlib.sha256(folder.uri.encode()).hexdigest()[:16]}.lock"))
    folder.create()
    return FileLock(Path(folder.uri, "_lock"))


def _name_of(lock: FileLock) -> str:
    """A host's name and a path are not enough: containers may share both."""
    if not (file := Path(f"{lock.lock_file}.id")).exists():
        file.write_text(uuid.uuid4().hex)
    return f"{socket.gethostname()} {file.read_text()}"


@contextmanager
def writing_to(folder: Folder) -> Iterator[None]:
    lock = _lock_of(folder)
    with ExitStack() as held:
        try:
            held.enter_context(lock.acquire(timeout=SECONDS_TO_WAIT))
        except Timeout as error:
            raise AnotherWriter(f"Another run is writing to {folder.uri}. Try again when it has finished.") from error
        if not is_on_a_disk(folder.uri):
            holder = f"process {os.getpid()} on {socket.gethostname()}"
            _leases[folder.uri] = held.enter_context(Lease(folder, holder, _name_of(lock)))
            held.callback(_leases.pop, folder.uri)
        yield


def require_lease(folder: Folder, *, afresh: bool = False) -> None:
    """Comes before a write in that folder of a lake. `afresh` asks the store, as before a commit that readers see."""
    for uri, lease in [*_leases.items()]:
        if f"{folder.uri.rstrip('/')}/".startswith(f"{uri.rstrip('/')}/"):
            (lease.renew if afresh else lease.require)()


def has_writer(folder: Folder) -> bool:
    try:
        with (lock := _lock_of(folder)).acquire(blocking=False):
            claims = () if is_on_a_disk(folder.uri) else claims_in(folder)[0].values()
            return any(claim.lock != _name_of(lock) for claim in claims)
    except Timeout:
        return True
