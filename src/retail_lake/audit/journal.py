"""One command's entry in the log of runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime

from pydantic_core import to_jsonable_python

from retail_lake.audit import runs
from retail_lake.audit.counts import FeedCounts
from retail_lake.audit.publication import Audited
from retail_lake.audit.renewal import renew_if_due
from retail_lake.audit.report import RunReport
from retail_lake.audit.runs import Layer, Run, RunLog, Status
from retail_lake.errors import one_line
from retail_lake.lake import Lake
from retail_lake.lakehouse.steps import Steps
from retail_lake.work import Work


class Journal:
    def __init__(self, lake: Lake, command: str, steps: Steps, layer: Layer = "gold") -> None:
        self._lake, self._command, self._steps, self._layer = lake, command, steps, layer
        self._started_at = datetime.now(UTC)
        self.log = RunLog.read(lake.tables)

    def renew_old_versions(self) -> None:
        self.log = renew_if_due(self._lake.tables, self.log)

    def work(self) -> Work:
        """What the inbox holds and no run has published."""
        published = self.log.published
        return Work.above(self._lake.inbox, *((published.through_load, published.versions) if published else (0, {})))

    @contextmanager
    def recording_failure(self, work: Work, report: RunReport) -> Iterator[None]:
        try:
            yield
        except (Exception, KeyboardInterrupt) as error:
            status: Status = "interrupted" if isinstance(error, KeyboardInterrupt) else "failed"
            try:
                self._record(status, work, report, {}, one_line(error))
            except Exception as second:  # A full disk fails both, and the first error says more.
                error.add_note(f"The failure could not be logged: {one_line(second)}")
            raise

    def record_success(self, work: Work, report: RunReport, audited: Audited) -> None:
        report.feeds |= audited.counts
        report.totals = audited.totals
        report.notes += audited.findings.notes
        report.alarms += audited.findings.alarms
        self._record("published" if self._layer == "gold" else "partial", work, report, audited.versions)

    def _record(
        self, status: Status, work: Work, report: RunReport, versions: dict[str, int], error: str | None = None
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
            versions=versions,
            counts=to_jsonable_python({feed: c for feed, c in report.feeds.items() if c != FeedCounts()}),
            timings=dict(self._steps.seconds),
            refused_files=[*map(asdict, report.refused_files)],
            rules=work.ledger.notes.get("rules", {}),
        )
        runs.record(self._lake.tables, row)
        report.status, report.run_id = status, row.run_id
