"""Following a database through its snapshots: a table with the newest version of every row that it has ever had."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.paths import for_engine
from retail_lake.lakehouse.snapshots import LINEAGE, Schemas, Snapshot, with_lineage
from retail_lake.lakehouse.spark import DataFrame, F, Window, from_arrow_schema
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.store import Tables

LOG_SCHEMA = pa.schema(
    {
        "run_id": pa.string(),
        "source_table": pa.string(),
        "row_count": pa.int64(),
        "ingest_date": pa.date32(),
        "exported_at": pa.timestamp("us", "UTC"),
        "finished_at": pa.timestamp("us", "UTC"),
    }
)


def mirrored(seen: DataFrame, held: DataFrame | None, key: str, newest_run: str) -> DataFrame:
    """The newest version of each key in `seen`, the rows of some snapshots, or else in `held`, an earlier result.

    A key that the newest run lacks `is_deleted`. A row that has not changed keeps its lineage, and so is not rewritten.
    """
    rows = seen.withColumn("_seen_in", F.col("_run_id"))
    if held is not None:
        rows = rows.unionByName(held.withColumn("_seen_in", F.lit("")), allowMissingColumns=True)
    values = [column for column in seen.columns if column not in LINEAGE]
    versions = rows.groupBy(*values).agg(
        *[F.min(column).alias(column) for column in LINEAGE], F.max("_seen_in").alias("_seen_in")
    )
    newest_first = Window.partitionBy(key).orderBy(F.desc("_seen_in"), *values)
    return (
        versions.withColumn("_rank", F.row_number().over(newest_first))
        .where("_rank = 1")
        .select(*values, (F.col("_seen_in") != newest_run).alias("is_deleted"), *LINEAGE)
    )


@dataclass(frozen=True)
class Mirror:
    merger: Merger
    landing: Folder
    schemas: Schemas

    def follow(self, table: str, target: Table, snapshots: Sequence[Snapshot]) -> None:
        """Brings `target`, whose key is one column, up to the last of `snapshots`. It can be repeated."""
        tables, [key] = self.merger.tables, target.key
        schema = from_arrow_schema(with_lineage(self.schemas[table]))
        names = [name for snapshot in snapshots for name in snapshot.files[table]]
        files = [f"{for_engine(tables.spark, self.landing.uri).rstrip('/')}/{name}" for name in names]
        seen = tables.spark.read.schema(schema).parquet(*files).select(*schema.names)
        held = tables.read(target.name) if tables.exists(target.name) else None
        match_whole(self.merger, target, mirrored(seen, held, key, snapshots[-1].run_id))


@dataclass(frozen=True)
class SnapshotLog:
    """A table with a row for each table of each snapshot that has been read."""

    tables: Tables
    name: str

    def taken(self) -> dict[str, dict[str, int]]:
        """By run and table, the rows that were exported."""
        runs: dict[str, dict[str, int]] = {}
        for row in self.tables.read_small(self.name):
            runs.setdefault(row["run_id"], {})[row["source_table"]] = row["row_count"]
        return runs

    def add(self, snapshots: Sequence[Snapshot]) -> None:
        rows = [
            {
                **snapshot.model_dump(include={"run_id", "exported_at", "finished_at"}),
                **{"source_table": table, "row_count": count, "ingest_date": snapshot.exported_at.date()},
            }
            for snapshot in snapshots
            for table, count in snapshot.rows.items()
        ]
        if rows:
            self.tables.append_small(Table(self.name), pa.Table.from_pylist(rows, LOG_SCHEMA))


def match_whole(merger: Merger, target: Table, wanted: DataFrame) -> None:
    """Makes the table, or else merges into it only the rows that differ."""
    is_new = not merger.tables.exists(target.name)
    merger.match(target, wanted, None if is_new else lambda held: held)
