"""The Delta log of a table in a folder. It keeps a month of commits, so frequent runs make it slow to list."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from retail_lake.lakehouse.storage import Folder

if TYPE_CHECKING:
    from deltalake import PostCommitHookProperties

LOG, LAST_CHECKPOINT = "_delta_log", "_last_checkpoint"
# A store lists this many names at a request.
LONG = 1_000
# `deltalake` would read the time of every commit after each new one, to delete those that have expired.
CLEANED_EVERY = 100
# A reader may be opening the published version, which is a few commits behind.
NEWEST_CHECKPOINTS_KEPT = 4
_COMMIT, _CHECKPOINT = re.compile(r"\d{20}\.json"), re.compile(r"\d{20}\.checkpoint\.parquet")


def commit_file(version: int) -> str:
    return f"{version:020}.json"


def after_the_commit_on(version: int | None) -> PostCommitHookProperties:
    from deltalake import PostCommitHookProperties

    # None leaves it to the table's own setting.
    return PostCommitHookProperties(cleanup_expired_logs=False if (version or 0) % CLEANED_EVERY else None)


def checkpoint_file(version: int) -> str:
    return f"{version:020}.checkpoint.parquet"


def is_a_commit_from(version: int, file: str) -> bool:
    return bool(_COMMIT.fullmatch(file)) and file >= commit_file(version)


class Log:
    def __init__(self, table: Folder) -> None:
        self.folder = table / LOG
        self._seen: int | None = None

    def newest(self) -> int | None:
        """A long log is listed once. After that, only the commits from the last one seen are looked for."""
        if (version := self._seen) is not None and self.folder.exists(commit_file(version)):
            while self.folder.exists(commit_file(version + 1)):
                version += 1
            self._seen = version
            return version
        names = self.folder.names()
        last = max(filter(_COMMIT.fullmatch, names), default=None)
        version = int(last[:20]) if last else None
        self._seen = version if len(names) > LONG else None
        return version

    def written_at(self, version: int) -> int | None:
        """Tells a commit from one of a table that has since been made again. None if the log lacks it."""
        at: int | None = self.folder.filesystem.get_file_info(self.folder.path(commit_file(version))).mtime_ns
        return at

    def starts_after(self, version: int) -> bool:
        """At a checkpoint, Spark deletes the commits that are a month old, even the one just before it."""
        starts = [name for name in self.folder.names() if name == commit_file(0) or _CHECKPOINT.fullmatch(name)]
        return bool(starts) and int(min(starts)[:20]) > version

    def has_a_checkpoint_after(self, version: int) -> bool:
        written = self.folder.read(LAST_CHECKPOINT) if self.folder.exists(LAST_CHECKPOINT) else b""
        return bool(written and json.loads(written)["version"] > version)

    def thin_checkpoints(self) -> None:
        """Each lists a week's replaced files. No version is lost: the commits after an earlier one say the same.

        Each day's first stays, so that an old version opens quickly, and the log can be cut there when it expires.
        """
        older, days = sorted(filter(_CHECKPOINT.fullmatch, self.folder.names()))[:-NEWEST_CHECKPOINTS_KEPT], set()
        for file in self.folder.filesystem.get_file_info([*map(self.folder.path, older)]):
            if (day := file.mtime.date()) in days:
                self.folder.delete(file.base_name)
            days.add(day)
