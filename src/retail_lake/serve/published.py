"""The last published run, as the server sees it."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from threading import Lock

from retail_lake.commands.published import kpis_of_a_run
from retail_lake.config import Settings
from retail_lake.kpis.runner import Kpis
from retail_lake.kpis.views import checked_own_views
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.serve.cache import Cache
from retail_lake.state.lake import Lake, open_lake
from retail_lake.state.rulebook import notes_to_record
from retail_lake.state.runs import RUNS, RunLog
from retail_lake.state.standing import Standing, standing_of

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 1.0


@dataclass(frozen=True)
class Edition:
    """A request takes one edition and keeps to it, so its figures and its cache all belong to one run."""

    lake: Lake
    log: RunLog
    log_version: int | None
    standing: Standing
    # These are None until a run has been published.
    run_id: int | None = None
    kpis: Kpis | None = None
    first_day: date | None = None
    today: date | None = None
    cache: Cache = field(default_factory=Cache)


def _edition(lake: Lake) -> Edition:
    # The version first: if a run ends in between, the next look finds it changed and reads again.
    version, log = lake.tables.version(RUNS.name), RunLog.read(lake.tables)
    standing = standing_of(lake.tables.files, log)
    if (run := log.published) is None:
        return Edition(lake, log, version, standing)
    kpis = kpis_of_a_run(lake, run)
    return Edition(lake, log, version, standing, run.run_id, kpis, **kpis.row("data_span"))


class Published:
    """`reread` gives the settings as they are now. Each new edition takes them, unless they do not fit the lake."""

    def __init__(self, settings: Settings, reread: Callable[[], Settings] | None = None) -> None:
        checked_own_views(settings)
        self._reread = reread
        self._lock = Lock()
        self._edition = _edition(open_lake(settings))
        self._looked_at = time.monotonic()
        self._is_in_doubt = False

    def current(self) -> Edition:
        """Now and then a request looks for a new run. While it opens one, the others answer from the old one."""
        if time.monotonic() - self._looked_at >= LOOK_EVERY_SECONDS and self._lock.acquire(blocking=False):
            try:
                last = self._edition
                if self._is_in_doubt or last.lake.tables.version(RUNS.name) != last.log_version:
                    self._edition, self._is_in_doubt = _edition(self._lake_now()), False
                elif (standing := standing_of(last.lake.tables.files, last.log)) != last.standing:
                    self._edition = replace(last, standing=standing, cache=Cache())
                self._looked_at = time.monotonic()
            finally:
                self._lock.release()
        return self._edition

    def refresh(self) -> Edition:
        with self._lock:
            self._edition, self._is_in_doubt = _edition(self._lake_now()), False
            self._looked_at = time.monotonic()
            return self._edition

    def doubt(self) -> None:
        """After a failed query: the lake may have been made again, with other files under the same version."""
        self._is_in_doubt = True

    def _lake_now(self) -> Lake:
        """Under a new `currency` that no rebuild has applied, say, the old amounts would get the wrong symbol."""
        lake = self._edition.lake
        try:
            if self._reread and (settings := self._reread()) != lake.settings:
                checked_own_views(settings)
                changed = open_lake(settings)
                notes_to_record(settings, changed.inbox.ledger(), is_published=True)
                return changed
        except SettingsError as error:
            logger.warning("The figures keep to the earlier settings. %s", error)
        return lake
