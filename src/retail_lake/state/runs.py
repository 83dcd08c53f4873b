"""`ops/runs`: a row a run. The row of a successful run is what publishes it."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Literal

import pyarrow as pa

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.tables.store import Tables

RUNS = "ops/runs"
Layer = Literal["bronze", "silver", "gold"]
Status = Literal["published", "partial", "failed", "interrupted"]

JSON_COLUMNS = ("versions", "counts", "timings", "refused_files", "rules")
SCHEMA = pa.schema(
    {
        "run_id": pa.int64(),
        "command": pa.string(),
        "status": pa.string(),
        "layer": pa.string(),
        "engine": pa.string(),
        "started_at": pa.timestamp("us", "UTC"),
        "finished_at": pa.timestamp("us", "UTC"),
        "through_load": pa.int64(),
        "error": pa.string(),
        **dict.fromkeys(JSON_COLUMNS, pa.string()),
    }
)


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


@dataclass(frozen=True)
class RunLog:
    """Rows are decoded as they are asked for, since a lake that runs every minute has very many."""

    rows: list[dict[str, Any]]

    @classmethod
    def read(cls, tables: Tables) -> "RunLog":
        return cls(sorted(tables.read_small(RUNS), key=lambda row: -row["run_id"]))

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
    row = row | {"rules": row.get("rules") or "{}"}  # The first release recorded none.
    return Run(**{name: json.loads(row[name]) if name in JSON_COLUMNS else row[name] for name in SCHEMA.names})


def record(tables: Tables, run: Run) -> None:
    row = {name: json.dumps(value) if name in JSON_COLUMNS else value for name, value in asdict(run).items()}
    tables.append_small(RUNS, pa.Table.from_pylist([row], SCHEMA))
