"""`ops/runs`: a row a run. The row of a successful run is what publishes it."""

import json
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import pyarrow as pa

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.lock import require_lease
from retail_lake.lakehouse.tables.declaration import Long, Table, Text, Timestamp
from retail_lake.lakehouse.tables.store import Tables

Layer = Literal["bronze", "silver", "gold"]
Status = Literal["published", "partial", "failed", "interrupted"]

RECENT = 100
OLD_AFTER = timedelta(days=2)

# By name, what each `reads`, its `grain`, and a digest of its `source`.
OwnTables = dict[str, dict[str, Any]]

JSON_COLUMNS = {
    "versions": "The version of each table that the run left.",
    "counts": "By feed, what became of the run's rows.",
    "timings": "Seconds by step.",
    "refused_files": "The files that intake refused, and why.",
    "rules": "The version of the rules, and any column of ours that goes by another name.",
    "own_tables": "The user's own tables: what each reads, and a digest of its source.",
    "alarms": "What the run said needs attention.",
    "notes": "What else the run remarked on.",
    "tally": "All the rows that the run left, counted by feed, outcome and reason.",
    "checks": "What each of the user's checks of the result found.",
}
# The first release recorded none of these.
LATER_COLUMNS = {"rules": "{}", "own_tables": "{}", "alarms": "[]", "notes": "[]", "tally": "[]", "checks": "[]"}
RUNS = Table(
    "ops/runs",
    key=("run_id",),
    grain="One row per run that had work to do. The last published row names the table versions that belong together.",
    columns={
        "run_id": Long("Counts up from 1."),
        "command": Text("What was asked for, such as run or rebuild."),
        "status": Text("published, partial, failed or interrupted."),
        "layer": Text("The last layer that the run set out to build."),
        "engine": Text("spark or sail."),
        **dict.fromkeys(("started_at", "finished_at"), Timestamp("In UTC.")),
        "through_load": Long("The last intake that the run covers."),
        "error": Text("Why the run failed."),
        **{name: Text(f"JSON. {comment}") for name, comment in JSON_COLUMNS.items()},
    },
)
_ARROW = {"BIGINT": pa.int64(), "VARCHAR": pa.string(), "TIMESTAMP": pa.timestamp("us", "UTC")}


def schema_of(table: Table) -> pa.Schema:
    return pa.schema({name: _ARROW[column.type] for name, column in table.columns.items()})


SCHEMA = schema_of(RUNS)


@dataclass(frozen=True)
class Run:
    run_id: int
    command: str
    status: Status
    # The last layer that the run set out to build.
    layer: Layer
    engine: str
    started_at: datetime
    finished_at: datetime
    through_load: int
    error: str | None = None
    versions: dict[str, int] = field(default_factory=dict)
    counts: dict[str, Any] = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)
    refused_files: list[dict[str, str]] = field(default_factory=list)
    # The version of the rules that the tables follow, and those of our columns that go by another name.
    rules: dict[str, str] = field(default_factory=dict)
    own_tables: OwnTables = field(default_factory=dict)
    alarms: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tally: list[dict[str, Any]] = field(default_factory=list)
    checks: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class RunLog:
    """The recent runs, the first, the last published and the last old one. A lake that runs every minute has many."""

    rows: list[dict[str, Any]]

    @classmethod
    def read(cls, tables: Tables) -> "RunLog":
        is_old = f"started_at < TIMESTAMP '{datetime.now(UTC) - OLD_AFTER:%Y-%m-%d %H:%M:%S.%f}'"
        published = "SELECT max(run_id) FROM {table} WHERE status = 'published'"
        wanted = (
            f"run_id = 1 OR run_id > (SELECT max(run_id) FROM {{table}}) - {RECENT:d} "
            f"OR run_id = ({published}) OR run_id = ({published} AND {is_old})"
        )
        return cls(sorted(tables.read_small(RUNS.name, wanted), key=lambda row: -row["run_id"]))

    @property
    def next_id(self) -> int:
        return int(self.rows[0]["run_id"]) + 1 if self.rows else 1

    @property
    def published(self) -> Run | None:
        return next((_decoded(row) for row in self.rows if row["status"] == "published"), None)

    def published_before(self, time: datetime) -> Run | None:
        return RunLog([row for row in self.rows if row["started_at"] < time]).published

    def last_published(self, lake: str) -> Run:
        if (published := self.published) is None:
            raise LakeError(f"No run has been published in {lake}. Run `retail-lake run` first.")
        return published

    def recent(self, count: int) -> list[Run]:
        return [_decoded(row) for row in self.rows[:count]]

    def has_built(self, layer: Layer, load: int) -> bool:
        """Whether a run of that layer alone has taken it through `load`."""
        return any((row["status"], row["layer"], row["through_load"]) == ("partial", layer, load) for row in self.rows)


def _decoded(row: dict[str, Any]) -> Run:
    row = row | {name: row.get(name) or empty for name, empty in LATER_COLUMNS.items()}
    return Run(**{name: json.loads(row[name]) if name in JSON_COLUMNS else row[name] for name in SCHEMA.names})


def publish_again(tables: Tables, log: RunLog, run: Run, command: str, versions: dict[str, int], *notes: str) -> RunLog:
    """For versions that have the same rows as the run's, or that it need not audit. Returns the log as it then is."""
    now = datetime.now(UTC)
    row = replace(run, run_id=log.next_id, command=command, versions=run.versions | versions, counts={}, timings={})
    record(tables, replace(row, started_at=now, finished_at=now, alarms=[], notes=[*notes]))
    return RunLog.read(tables)


def record(tables: Tables, run: Run) -> None:
    row = {name: json.dumps(value) if name in JSON_COLUMNS else value for name, value in asdict(run).items()}
    require_lease(tables.files, afresh=True)
    tables.append_small(RUNS, pa.Table.from_pylist([row], SCHEMA))
