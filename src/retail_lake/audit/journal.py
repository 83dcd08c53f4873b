"""One command's entry in the log of runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_jsonable_python

from retail_lake.audit import signing
from retail_lake.audit.counts import FeedCounts
from retail_lake.audit.publication import Audited
from retail_lake.audit.report import RunReport
from retail_lake.audit.unforeseen import explain, explained
from retail_lake.intake import Intake
from retail_lake.lakehouse.errors import LakeError, is_failure, one_line
from retail_lake.lakehouse.lease import LeaseLost
from retail_lake.lakehouse.steps import Steps
from retail_lake.state import runs
from retail_lake.state.lake import Lake
from retail_lake.state.renewal import renew_if_due
from retail_lake.state.runs import Layer, Run, RunLog, Status
from retail_lake.state.standing import RUNNING, STANDING, Running, Standing, UnreadFile, standing_of
from retail_lake.state.work import Work

KILLED = "The process ended without a word, as when it is killed or runs out of memory. The next run carries on."


class Journal:
    def __init__(self, lake: Lake, command: str, steps: Steps, layer: Layer = "gold") -> None:
        self._lake, self._command, self._steps, self._layer = lake, command, steps, layer
        self._started_at = datetime.now(UTC)
        self._begun: tuple[Work, RunReport] | None = None
        self._is_marked = self._has_row = False
        with explained(lake, steps):
            self.log = RunLog.read(lake.tables)

    def catch_up(self) -> None:
        """Comes before anything is published: renews old versions, and finishes a closing that was cut short."""
        self.log = signing.finish(self._lake, renew_if_due(self._lake.tables, self.log), self._steps)

    def work(self) -> Work:
        """What the inbox holds and no run has published."""
        work = Work.above(self._lake.inbox, self.log.published).after(self.log, self._lake.settings)
        return work.hiding(self._lake.tables.only_newest(work.published_versions))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Goes round a whole run, and sees that it has a row if it fails, is interrupted or is killed."""
        files = self._lake.tables.files
        try:
            self._record_killed_run()
            RUNNING.write(files, Running(self._command, self._layer, self._lake.settings.engine, self._started_at))
            self._is_marked = True
            yield
            self._settle_last_failure()
        except BaseException as error:
            if (is_failure(error) or isinstance(error, KeyboardInterrupt)) and not isinstance(error, LeaseLost):
                self._record_failure(error)
            raise
        files.delete(RUNNING.name)

    def note_intake(self, taken: Intake) -> None:
        """Keeps what was not read, for `status` and the dashboard."""
        unread = [
            *(UnreadFile(file.path, file.reason, "refused") for file in taken.refused),
            *(UnreadFile(file.path, file.reason, "partly_read") for file in taken.standing_unread),
            *(UnreadFile(file.path, file.reason, "skipped") for file in taken.skipped),
        ]
        load = self._lake.inbox.next_load() - 1
        self.note(unread=unread, load=load)

    @property
    def standing(self) -> Standing:
        return standing_of(self._lake.tables.files, self.log)

    def note(self, **standing: Any) -> None:
        self._keep_standing(replace(self.standing, **standing))

    @property
    def rows_in_hand(self) -> int:
        return sum(sum(load.rows.values()) for load in self._begun[0].pending) if self._begun else 0

    def begin(self, work: Work, report: RunReport) -> None:
        """From here on the run has work to do, and so any failure has a row."""
        self._begun = work, report

    def _keep_standing(self, standing: Standing) -> None:
        if STANDING.read(self._lake.tables.files) != standing:
            STANDING.write(self._lake.tables.files, standing)

    def _settle_last_failure(self) -> None:
        """A run with nothing to do has no row, which would leave a failure as the last word."""
        if not self._has_row and (failed := [run.run_id for run in self.log.recent(1) if run.error]):
            self.note(settled_run=failed[0])

    def _record_killed_run(self) -> None:
        """It may have been killed just after it wrote its own row. When it ended is not known."""
        killed = RUNNING.read(self._lake.tables.files)
        if killed and all(row["started_at"] != killed.started_at for row in self.log.rows):
            row = Run(
                run_id=self.log.next_id,
                status="interrupted",
                finished_at=killed.started_at,
                through_load=self._lake.inbox.ledger().load,
                error=KILLED,
                **asdict(killed),
            )
            runs.record(self._lake.tables, row)
            self.log = RunLog.read(self._lake.tables)

    def _record_failure(self, error: BaseException) -> None:
        work, report = self._begun or (None, RunReport({}))
        explain(error, self._lake, self._steps, work)
        if not self._is_marked:  # What is there is a killed run's, and waits for its row.
            return
        try:
            if not self._has_row and (work or not isinstance(error, LakeError)):
                status: Status = "failed" if is_failure(error) else "interrupted"
                self._record(status, work or self.work(), report, Audited({}, {}), one_line(error))
            self._lake.tables.files.delete(RUNNING.name)
        except Exception as second:  # A full disk fails both, and the first error says more.
            error.add_note(f"The failure could not be logged: {one_line(second)}")

    def publish(self, work: Work, report: RunReport, audited: Audited) -> None:
        """Of a run of bronze or silver alone, it only records that the layer is built."""
        self._record("published" if self._layer == "gold" else "partial", work, report, audited)

    def _record(
        self, status: Status, work: Work, report: RunReport, audited: Audited, error: str | None = None
    ) -> None:
        row = Run(
            run_id=self.log.next_id,
            command=self._command,
            status=status,
            layer=self._layer,
            engine=self._lake.settings.engine,
            started_at=self._started_at,
            finished_at=datetime.now(UTC),
            through_load=work.ledger.load,
            error=error,
            versions=audited.versions,
            counts=to_jsonable_python({feed: c for feed, c in report.feeds.items() if c != FeedCounts()}),
            timings=dict(self._steps.seconds),
            refused_files=[*map(asdict, report.refused_files)],
            rules=work.ledger.notes.get("rules", {}),
            own_tables=work.own_tables,
            alarms=report.alarms,
            notes=report.notes,
            checks=[*map(asdict, report.checks)],
            tally=to_jsonable_python(audited.tally.groups),
        )
        runs.record(self._lake.tables, row)
        report.status, report.run_id, self._has_row = status, row.run_id, True
