"""Putting a lake right. Each of these is a run, which also takes what is new in landing, with more rows touched."""

from __future__ import annotations

import difflib
import uuid
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from retail_lake.audit.result_checks import CheckFailed
from retail_lake.bronze.arrivals import take_arrivals, within
from retail_lake.bronze.lookup import BronzeRows
from retail_lake.config import Settings, located
from retail_lake.intake import Delivery, Intake
from retail_lake.intake.landing.listing import Landing, LandingFile
from retail_lake.intake.landing.naming import Names
from retail_lake.intake.landing.withholding import withhold
from retail_lake.lakehouse.errors import SettingsError, one_line
from retail_lake.lakehouse.graph.guarding import OwnTableFailed
from retail_lake.lakehouse.steps import OnStep, Steps
from retail_lake.lakehouse.storage import Folder
from retail_lake.pipeline import execute
from retail_lake.state.lake import Lake, open_lake
from retail_lake.state.runs import RunLog
from retail_lake.state.work import UNPARSED

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from retail_lake.audit.report import RunReport


def rebuild(settings: Settings, *, spark: SparkSession | None = None, on_step: OnStep | None = None) -> RunReport:
    """Make all of silver and gold again from bronze, under today's settings."""
    return execute(open_lake(settings, spark), "rebuild", partial(take_arrivals, request="rebuild"), Steps(on_step))


def replay(settings: Settings, *, spark: SparkSession | None = None, on_step: OnStep | None = None) -> RunReport:
    """Try the rejects again under today's settings."""
    return execute(open_lake(settings, spark), "replay", partial(take_arrivals, request="replay"), Steps(on_step))


def withdraw(
    settings: Settings,
    file: str | Path,
    *,
    latest: bool = False,
    spark: SparkSession | None = None,
    on_step: OnStep | None = None,
) -> RunReport:
    """Take a file's rows out of silver and gold. Of an overwritten file, `latest` takes only the last content.

    `file` may also be one of the choices that are given for a name that more than one file has had.
    """
    withdrawal = _Withdrawal(file, latest)
    try:
        report = execute(open_lake(settings, spark), "withdraw", withdrawal.arrive, Steps(on_step))
    except Exception as error:
        if isinstance(error, OwnTableFailed | CheckFailed) or not any(
            delivery.rows for delivery in withdrawal.deliveries
        ):
            raise
        # Withdrawn rows are still parsed, for their worth as duplicates, and it may be that which fails.
        report = execute(open_lake(settings, spark), "withdraw", withdrawal.arrive_without_values, Steps(on_step))
        report.notes.append(
            f"The run failed while it still read the values of {file}, so the tables were rebuilt without them, and "
            f"its rows are duplicates with no amount. The failure was: {one_line(error)}"
        )
    report.notes += withdrawal.notes
    return report


class _Withdrawal:
    def __init__(self, file: str | Path, latest: bool) -> None:
        self.deliveries: list[Delivery] = []
        """Set once they are retired."""
        self.notes: list[str] = []
        self._file = file
        self._latest = latest
        self._taken = Intake(None, [], [])

    def arrive(self, lake: Lake, is_published: bool) -> Intake:
        """Intake comes first, since the file may have just landed, or have been renamed."""
        taken = take_arrivals(lake, is_published, suspects=self._suspects(lake))
        names = Names(lake.inbox)
        refused = self._refused_files(lake, taken)
        one = next(filter(None, map(names.with_id, _spellings(self._file, lake.settings))), None)
        path = None if one else _one_of({*names.paths, *refused}, self._file, lake.settings, "The lake has no")
        chosen = [one] if one else []
        if path and not (path in refused and self._latest):
            chosen = names.deliveries(path, latest=self._latest, or_none=path in refused)
        if live := {delivery.id for delivery in chosen} - lake.inbox.ledger().retired:
            lake.inbox.record(retire=live)
        if path in refused:
            withhold(Folder(lake.settings.landing), lake.inbox, refused[path])
            self.notes.append(f"{path} was not read. It is not tried again until it changes.")
        now_at = sorted({delivery.path for delivery in chosen})
        self.notes += [f"What landed as {path} is now {other}." for other in now_at if path and other != path]
        self.notes += [f"{twin.path} has the same content, and is not withdrawn." for twin in names.twins(chosen)]
        self.deliveries, self._taken = chosen, _without(taken, lake, chosen, path if path in refused else None)
        return self._taken

    def arrive_without_values(self, lake: Lake, _is_published: bool) -> Intake:
        ledger, feed = lake.inbox.ledger(), self.deliveries[0].source
        ids = {*(delivery.id for delivery in self.deliveries), *map(int, ledger.notes.get(UNPARSED, {}))}
        # A column that only this file had would still shape the run.
        lost = BronzeRows(lake).empty_without(feed, lake.settings.feeds[feed].source.columns, ids, ledger.rows[feed])
        lake.inbox.record(
            notes={UNPARSED: dict.fromkeys(map(str, sorted(ids)), "true"), "requests": {"rebuild": uuid.uuid4().hex}},
            present_columns={feed: [name for name in ledger.present_columns[feed] if name not in lost]},
        )
        return self._taken

    def _suspects(self, lake: Lake) -> set[str]:
        """Reading the file may be what ended the last run, as when it takes all memory. It would end this one too."""
        log = RunLog.read(lake.tables)
        if not any(run.error for run in log.recent(1)):
            return set()
        pending = lake.inbox.manifests(above=log.published.through_load if log.published else 0)
        read = {delivery.path for load in pending if load.rows for delivery in load.deliveries.values()}
        return {*_spellings(self._file, lake.settings)} - read

    def _refused_files(self, lake: Lake, taken: Intake) -> dict[str, LandingFile]:
        if not (paths := {note.path for note in taken.refused}):
            return {}
        landing, sources = Folder(lake.settings.landing), [feed.source for feed in lake.settings.feeds.values()]
        files = Landing(landing, sources, ignore=[within(landing, lake.settings.lake)]).files
        return {file.path: file for file in files if file.path in paths}


def _without(taken: Intake, lake: Lake, withdrawn: list[Delivery], withheld: str | None) -> Intake:
    """A withdrawn file raises no alarm."""
    files, ids = lake.inbox.ledger().files, {delivery.id for delivery in withdrawn}
    return replace(
        taken,
        refused=[note for note in taken.refused if note.path != withheld],
        unread=[note for note in taken.unread if files[note.path].delivery not in ids],
        standing_unread=[note for note in taken.standing_unread if files[note.path].delivery not in ids],
    )


def reload(
    settings: Settings, file: str | Path, *, spark: SparkSession | None = None, on_step: OnStep | None = None
) -> RunReport:
    """Read a file in landing again under today's settings, in place of its last delivery.

    Of `database:<feed>`, it compares every row with the lake's, whatever its cursor says.
    """
    tables = [f"database:{feed.name}" for feed in settings.feeds.values() if feed.database]
    path = _one_of([*Folder(settings.landing).files(recursive=True), *tables], file, settings, "Landing has no")
    return execute(open_lake(settings, spark), "reload", partial(take_arrivals, reload=[path]), Steps(on_step))


def _spellings(file: str | Path, settings: Settings) -> tuple[str, str]:
    """`file` starts from landing, as reports give it, or from the working directory."""
    return PurePath(file).as_posix(), within(Folder(settings.landing), located(file))


def _one_of(paths: Collection[str], file: str | Path, settings: Settings, has_no: str) -> str:
    for path in _spellings(file, settings):
        if path in paths:
            return path
    nearest = "".join(f" Did you mean {path}?" for path in difflib.get_close_matches(str(file), paths, n=1))
    raise SettingsError(f"{has_no} file {file}.{nearest}")
