"""Lists the landing folder, and says which source each file belongs to."""

import os
import re
import stat
import time
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pyarrow import fs

from retail_lake.intake import limits
from retail_lake.intake.inbox.ledger import Stamp
from retail_lake.intake.landing.globs import matcher, may_lead_to_match
from retail_lake.intake.refusal import FileNote, unreadable
from retail_lake.intake.source import Source
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder, is_on_a_disk, is_remote

_NOT_DATA = re.compile(
    r"(\.|~\$).*|.*\.(tmp|part|partial|crdownload|filepart)|thumbs\.db|desktop\.ini|_success|_(started|committed)_\d+",
    re.IGNORECASE | re.DOTALL,
)


class LandingFile(NamedTuple):
    path: str
    stamp: Stamp
    source: Source


class Landing:
    """The folder as it was at one moment. `files` are in the order in which later rows win."""

    def __init__(self, folder: Folder, sources: Sequence[Source], ignore: Collection[str]) -> None:
        self.folder = folder
        self.files: list[LandingFile] = []
        self.refused: list[FileNote] = []
        self.skipped: list[FileNote] = []
        self._ignore = {entry.strip("/") for entry in ignore}
        self._sources = sources
        # On a disk, only the ctime shows a file that was overwritten by one of the same size and mtime. What the mount
        # of a store says of it is made up, but there each write has a new mtime.
        self._has_ctimes = is_on_a_disk(folder.uri)
        self._routes = [(source, matcher(source.paths)) for source in sources]
        for path, stamp in self._list():
            self._route(path, stamp)
        self.files.sort(key=lambda file: (file.stamp.mtime_ns, file.path))
        self._listed_at = time.time()
        self._listed_at_monotonic = time.monotonic()

    def stamp(self, path: str) -> Stamp | None:
        """As it is now. None if the file has gone."""
        info = self.folder.filesystem.get_file_info(self.folder.path(path))
        if not info.is_file:
            return None
        return _remote_stamp(info) if is_remote(self.folder.uri) else self._local_stamp(Path(info.path).stat())

    def is_still(self, file: LandingFile) -> bool:
        """Waits until the file has had time to change. All waits start at the listing, so they do not add up."""
        age = max(0.0, self._listed_at - file.stamp.mtime_ns / 1e9)
        remaining = limits.STILL_SECONDS - age - (time.monotonic() - self._listed_at_monotonic)
        if remaining > 0:
            time.sleep(remaining)
        now = self.stamp(file.path)
        # An object store may give a time to the millisecond in a listing, and to the second for one object.
        tolerance_ns = 10**9 if is_remote(self.folder.uri) else 0
        return bool(now and now.size == file.stamp.size and abs(now.mtime_ns - file.stamp.mtime_ns) <= tolerance_ns)

    def _route(self, path: str, stamp: Stamp) -> None:
        sources = [source for source, is_its in self._routes if is_its(path)]
        if len(sources) == 1:
            self.files.append(LandingFile(path, stamp, sources[0]))
        elif sources:
            names = " and ".join(source.name for source in sources)
            self.refused.append(FileNote(path, f"matches the `paths` of {names}; make them match one each"))
        else:
            self.skipped.append(
                FileNote(path, "matches no `paths` setting; move it, or add it to one, to have it read")
            )

    def _note_unusable(self, path: str, reason: str) -> None:
        """Something like a root-owned lost+found is no source's loss, and must not fail every run."""
        is_wanted = any(may_lead_to_match(path, glob) for source in self._sources for glob in source.paths)
        (self.refused if is_wanted else self.skipped).append(FileNote(path, reason))

    def _list(self) -> list[tuple[str, Stamp]]:
        try:
            if self.folder.filesystem.get_file_info(self.folder.path()).type != fs.FileType.Directory:
                raise LakeError(f"There is no landing folder at {self.folder.uri}. Create it, or set `landing`.")
            if not is_remote(self.folder.uri):
                return list(self._walk(Path(self.folder.path()), "", frozenset()))
            files = self.folder.files(recursive=True)
        except OSError as error:
            raise LakeError(f"The landing folder {self.folder.uri} {unreadable(error)}.") from error
        return [(path, _remote_stamp(info)) for path, info in files.items() if not self._is_passed_over(path)]

    def _is_passed_over(self, path: str) -> bool:
        parent, _, name = path.rpartition("/")
        return path in self._ignore or bool(_NOT_DATA.fullmatch(name)) or bool(parent and self._is_passed_over(parent))

    def _walk(self, directory: Path, prefix: str, above: frozenset[Path]) -> Iterator[tuple[str, Stamp]]:
        """Arrow's own listing has no ctime, and fails whole on one folder that it may not read."""
        real = directory.resolve()
        if real in above:
            return  # A link to a folder that is already being listed.
        with os.scandir(directory) as entries:
            names = [(entry.name, entry.path) for entry in entries]
        for name, whole in names:
            path = prefix + name
            if path in self._ignore or _NOT_DATA.fullmatch(name):
                continue
            if not path.isascii() and (printable := os.fsencode(path).decode(errors="replace")) != path:
                self._note_unusable(printable, "has a name that is not UTF-8; rename it")
                continue
            try:
                status = os.stat(whole)  # noqa: PTH116
                if stat.S_ISDIR(status.st_mode):
                    yield from self._walk(Path(whole), f"{path}/", above | {real})
                elif stat.S_ISREG(status.st_mode):
                    yield path, self._local_stamp(status)
                else:
                    self.skipped.append(FileNote(path, "is not a regular file"))
            except OSError as error:
                self._note_unusable(path, unreadable(error))

    def _local_stamp(self, status: os.stat_result) -> Stamp:
        return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns if self._has_ctimes else 0)


def _remote_stamp(info: fs.FileInfo) -> Stamp:
    return Stamp(info.size, info.mtime_ns or 0, 0)
