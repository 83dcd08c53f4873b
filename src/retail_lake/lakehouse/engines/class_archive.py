"""The JVM's class-data archive, which saves loading Spark's classes at each start.

The first session writes it to the user's cache as it ends. The JVM passes over one that is stale or damaged.
"""

import hashlib
import logging
import os
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from retail_lake.lakehouse.engines import jvm

log = logging.getLogger(__name__)


class ClassArchive:
    def __init__(self, class_path: Sequence[Path]) -> None:
        """One archive suits one Java and one set of JARs, so another installation has its own."""
        parts = [Path(jvm.java()).resolve(), *class_path]
        place = _digest(" ".join(map(str, parts)))
        times = _digest(" ".join(str(part.stat().st_mtime_ns) for part in parts))
        self._file = jvm.cache_dir() / "classes" / place / f"{times}.jsa"
        self._unfinished = self._file.with_suffix(".part")
        self._lock = FileLock(self._file.with_name("lock"), thread_local=False)

    def java_options(self) -> list[str]:
        if os.environ.get("RETAIL_LAKE_NO_CLASS_ARCHIVE"):
            return []
        if self._file.exists():
            return [f"-XX:SharedArchiveFile={self._file}", "-Xshare:auto", "-XX:+VerifySharedSpaces"]
        self._file.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:  # Another process is making it.
            return []
        for outdated in (*self._file.parent.glob("*.jsa"), *self._file.parent.glob("*.part")):
            outdated.unlink()
        log.warning("This once, Spark takes longer to stop: it saves its classes so that later runs start faster.")
        return [f"-XX:ArchiveClassesAtExit={self._unfinished}"]

    def keep(self, exit_status: int) -> None:
        """Call this when the JVM has ended."""
        if self._lock.is_locked:
            if exit_status == 0 and self._unfinished.exists():
                self._unfinished.replace(self._file)
            self._lock.release()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
