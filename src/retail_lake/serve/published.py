"""The last published run, as the server sees it."""

import time
from dataclasses import dataclass, field
from datetime import date
from threading import Lock

from retail_lake.audit.publication import published_reader
from retail_lake.audit.runs import RUNS, RunLog
from retail_lake.config import Settings
from retail_lake.kpis.catalogue import Shape
from retail_lake.kpis.runner import SAME_FOR_ANY_FILTER, Kpis
from retail_lake.kpis.views import checked_own_views
from retail_lake.lake import Lake, open_lake
from retail_lake.serve.cache import Cache

LOOK_EVERY_SECONDS = 1.0


@dataclass(frozen=True)
class Snapshot:
    """A request takes one snapshot and keeps to it, so its figures and its cache all belong to one run."""

    lake: Lake
    log: RunLog
    log_version: int | None
    # These are None until a run has been published.
    run_id: int | None = None
    kpis: Kpis | None = None
    first_day: date | None = None
    today: date | None = None
    cache: Cache = field(default_factory=Cache)


def _snapshot(lake: Lake) -> Snapshot:
    # The version first: if a run ends in between, the next look finds it changed and reads again.
    version, log = lake.tables.version(RUNS), RunLog.read(lake.tables)
    if (run := log.published) is None:
        return Snapshot(lake, log, version)
    kpis = Kpis(published_reader(lake, log), lake.settings, Shape.of(run.versions, run.rules)).holding(
        *SAME_FOR_ANY_FILTER
    )
    return Snapshot(lake, log, version, run.run_id, kpis, **kpis.row("data_span"))


class Published:
    def __init__(self, settings: Settings) -> None:
        checked_own_views(settings)
        self._lake = open_lake(settings)
        self._lock = Lock()
        self._snapshot = _snapshot(self._lake)
        self._looked_at = time.monotonic()
        self._is_in_doubt = False

    def current(self) -> Snapshot:
        """Now and then a request looks for a new run. While it opens one, the others answer from the old one."""
        if time.monotonic() - self._looked_at >= LOOK_EVERY_SECONDS and self._lock.acquire(blocking=False):
            try:
                if self._is_in_doubt or self._lake.tables.version(RUNS) != self._snapshot.log_version:
                    self._snapshot, self._is_in_doubt = _snapshot(self._lake), False
                self._looked_at = time.monotonic()
            finally:
                self._lock.release()
        return self._snapshot

    def refresh(self) -> Snapshot:
        with self._lock:
            self._snapshot, self._is_in_doubt = _snapshot(self._lake), False
            self._looked_at = time.monotonic()
            return self._snapshot

    def doubt(self) -> None:
        """After a failed query: the lake may have been made again, with other files under the same version."""
        self._is_in_doubt = True
