"""The state of a lake, as of its last published run."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from retail_lake.audit.counts import FeedCounts, count_rows
from retail_lake.audit.publication import published_reader
from retail_lake.audit.report import silent_feeds
from retail_lake.audit.store_watch import gaps_in
from retail_lake.kpis.catalogue import Shape, bronze_feeds
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.tables.declaration import dotted
from retail_lake.state.lake import Lake
from retail_lake.state.results import CheckResult, StoreGap
from retail_lake.state.runs import Run, RunLog
from retail_lake.state.standing import standing_of

RECENT_RUNS = 5


@dataclass(frozen=True)
class LakeStatus:
    feeds: dict[str, FeedCounts]
    # Rows by table.
    tables: dict[str, int] = field(default_factory=dict)
    last_landed_at: dict[str, datetime] = field(default_factory=dict)
    # By feed: rows that intake has taken and no run has published yet.
    waiting: dict[str, int] = field(default_factory=dict)
    published_at: datetime | None = None
    recent_runs: list[Run] = field(default_factory=list)
    # As of the last intake, each as `path` and `reason`.
    refused_files: list[dict[str, str]] = field(default_factory=list)
    # Feeds that have been silent for longer than their `expect_every`.
    alarms: list[str] = field(default_factory=list)
    skipped_files: list[dict[str, str]] = field(default_factory=list)
    partly_read_files: list[dict[str, str]] = field(default_factory=list)
    # As the last run to try them found them, which may be one that they stopped.
    checks: list[CheckResult] = field(default_factory=list)
    store_gaps: list[StoreGap] = field(default_factory=list)


def _last_in_bronze(reader: Reader, feeds: tuple[str, ...]) -> dict[str, datetime]:
    latest = [f"SELECT '{feed}' AS feed, max(_ingested_at) AS latest FROM bronze.{feed}" for feed in feeds]
    return {row["feed"]: row["latest"].replace(tzinfo=UTC) for row in reader.rows(" UNION ALL ".join(latest))}


def lake_status(lake: Lake) -> LakeStatus:
    # Imported here so that `sql` does not pay for loading sqlglot.
    from retail_lake.kpis.runner import Kpis

    log, ledger = RunLog.read(lake.tables), lake.inbox.ledger()
    feeds = {name: FeedCounts() for name in lake.settings.feeds}
    tables: dict[str, int] = {}
    gaps: list[StoreGap] = []
    last_landed_at = dict(ledger.last_landed_at)
    if published := log.published:
        reader = published_reader(lake, log)
        feeds |= count_rows(reader, published.versions)
        if ledger.load < published.through_load:  # A laptop that reads a catalog cannot see the inbox.
            last_landed_at = _last_in_bronze(reader, bronze_feeds(published.versions))
        counts = [f"SELECT '{name}' AS name, count(*) AS held FROM {dotted(name)}" for name in published.versions]
        found = {row["name"]: row["held"] for row in reader.rows(" UNION ALL ".join(counts))}
        tables = {name: found[name] for name in published.versions}
        gaps = gaps_in(Kpis(reader, lake.settings, Shape.of(published.versions, published.rules)))
    unpublished = {feed: rows - feeds.get(feed, FeedCounts()).landed for feed, rows in ledger.rows.items()}
    standing = standing_of(lake.tables.files, log)
    return LakeStatus(
        feeds,
        tables,
        last_landed_at,
        waiting={feed: rows for feed, rows in unpublished.items() if rows},
        published_at=published.finished_at if published else None,
        recent_runs=log.recent(RECENT_RUNS),
        refused_files=standing.files("refused"),
        skipped_files=standing.files("skipped"),
        partly_read_files=standing.files("partly_read"),
        checks=standing.checks,
        store_gaps=gaps,
        alarms=silent_feeds(lake, last_landed_at, log.rows[-1]["started_at"]) if published else [],
    )
