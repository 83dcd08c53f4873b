"""What a run tells its caller."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime

from retail_lake.audit.alarm import alarm
from retail_lake.audit.counts import FeedCounts
from retail_lake.audit.publication import Audited
from retail_lake.config import Settings
from retail_lake.intake import FileNote, Intake, Ledger
from retail_lake.state.lake import Lake
from retail_lake.state.results import CheckResult


@dataclass
class RunReport:
    # What became of this run's rows. After `only="bronze"`, just how many landed.
    feeds: dict[str, FeedCounts]
    # `published`, `partial` (one layer was built) or `nothing_new`.
    status: str = "nothing_new"
    run_id: int | None = None
    refused_files: list[FileNote] = field(default_factory=list)
    skipped_files: list[FileNote] = field(default_factory=list)
    unknown_columns: dict[str, list[str]] = field(default_factory=dict)
    # Why someone should look at a run that is done; the command line exits with 3 for these.
    alarms: list[str] = field(default_factory=list)
    # What is worth saying, and is no cause for alarm.
    notes: list[str] = field(default_factory=list)
    # Seconds by step.
    timings: dict[str, float] = field(default_factory=dict)
    # What the lake holds after a run that was audited.
    totals: dict[str, FeedCounts] = field(default_factory=dict)
    # Of the files that this run read, the parts that it did not, such as a workbook's sheets.
    unread_parts: list[FileNote] = field(default_factory=list)
    checks: list[CheckResult] = field(default_factory=list)

    @classmethod
    def of_intake(cls, settings: Settings, taken: Intake, timings: dict[str, float]) -> "RunReport":
        return cls(
            {name: FeedCounts() for name in settings.feeds},
            refused_files=taken.refused,
            skipped_files=taken.skipped,
            unknown_columns=dict(taken.manifest.unknown_columns) if taken.manifest else {},
            timings=timings,
            unread_parts=taken.unread,
        )

    def add_audit(self, audited: Audited) -> None:
        self.feeds |= audited.counts
        self.totals = audited.totals
        self.notes += audited.findings.notes
        self.alarms += audited.findings.alarms


def silent_feeds(lake: Lake, last_landed_at: Mapping[str, datetime], first_run_at: datetime | None = None) -> list[str]:
    """A feed that has never delivered is timed from the lake's first run."""
    expecting = [(name, feed.expect_every) for name, feed in lake.settings.feeds.items() if feed.expect_every]
    return [
        alarm(
            f"{name}: no rows have landed since {last:%Y-%m-%d %H:%M:%S} UTC, which is longer than its `expect_every`.",
            key=f"The feed {name} was silent",
        )
        for name, every in expecting
        if (last := last_landed_at.get(name) or lake.created_at or first_run_at) and datetime.now(UTC) - last > every
    ]


def alarms(report: RunReport, lake: Lake, ledger: Ledger) -> list[str]:
    most = lake.settings.max_reject_share
    # A reason may quote a line of the file.
    refused = [
        alarm(
            f"Refused {path}: {reason}",
            key=f"{path} was refused",
            layer="bronze",
            message=f"Refused {path}, so its rows are in no figure.",
        )
        for path, reason in map(astuple, report.refused_files)
    ]
    refused += [
        alarm(f"Read only part of {path}: {reason}", message=f"Read only part of {path}.")
        for path, reason in map(astuple, report.unread_parts)
    ]
    rejecting = [
        f"{feed}: {counts.failed / counts.landed:.0%} of the new rows were rejected, "
        f"which is more than `max_reject_share` ({most:.0%})."
        for feed, counts in report.feeds.items()
        if counts.failed > most * counts.landed
    ]
    return [*refused, *rejecting, *silent_feeds(lake, ledger.last_landed_at)]
