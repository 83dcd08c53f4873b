"""Streaming whole loads from an inbox folder into a Delta table, each exactly once."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.lock import require_lease
from retail_lake.lakehouse.paths import for_engine
from retail_lake.lakehouse.session import Engine
from retail_lake.lakehouse.spark import F, from_arrow_schema
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.store import Tables

log = logging.getLogger(__name__)

# The file source would otherwise pass over a file that is a week older than the newest.
FOR_EVER = "36500d"


@dataclass(frozen=True)
class Loads:
    """Parquet files in `folder`, whose rows have a `_load_id`; `rows` counts the loads to ingest, by that id."""

    folder: Folder
    schema: pa.Schema
    rows: Mapping[int, int]
    # From a file's name to its load.
    load_of: Callable[[str], int | None]


def ingest(tables: Tables, table: Table, loads: Loads, engine: Engine = "spark") -> None:
    """The table, not the checkpoint, says what has been taken: a lost checkpoint doubles nothing."""
    from pyspark.errors import PySparkException

    require_lease(tables.files)
    name, checkpoint = table.name, tables.files / "_checkpoints" / table.name
    held = rows_held(tables, name, loads)
    if loads.rows.keys() - held.keys() and engine == "spark" and checkpoint.exists():
        try:
            _stream(tables, table, loads, held, checkpoint)
        except PySparkException as error:
            # If the checkpoint was not the cause, the stream below fails in the same way.
            log.warning("Streaming to %s failed; trying a new checkpoint. %s", name, str(error).splitlines()[0])
        held = rows_held(tables, name, loads)
    if loads.rows.keys() - held.keys():
        if engine == "sail":
            _append(tables, table, loads, held)
        else:
            checkpoint.remove()  # If there is one, it has seen files that the table lacks.
            _stream(tables, table, loads, held, checkpoint)
        held = rows_held(tables, name, loads)
    if wrong := [load for load, rows in loads.rows.items() if held.get(load) != rows]:
        raise LakeError(
            f"{name} has {held.get(wrong[0], 0):,} rows of load {wrong[0]}, but its manifest lists "
            f"{loads.rows[wrong[0]]:,}. Restore the load's files in {loads.folder.uri}, or the table, from a backup."
        )


def rows_held(tables: Tables, name: str, loads: Loads) -> dict[int, int]:
    counts = f"SELECT _load_id, count(*) AS held FROM {{table}} WHERE _load_id >= {min(loads.rows):d} GROUP BY _load_id"
    return {row["_load_id"]: row["held"] for row in tables.query_small(name, counts)}


def _stream(tables: Tables, table: Table, loads: Loads, held: Mapping[int, int], checkpoint: Folder) -> None:
    rows = (
        tables.spark.readStream.schema(from_arrow_schema(loads.schema))
        .option("maxFileAge", FOR_EVER)
        .parquet(for_engine(tables.spark, loads.folder.uri))
        .where(F.col("_load_id").isin(sorted(loads.rows.keys() - held.keys())))
    )
    tables.start_stream(table, rows, for_engine(tables.spark, checkpoint.uri)).awaitTermination()


def _append(tables: Tables, table: Table, loads: Loads, held: Mapping[int, int]) -> None:
    """Sail has no streaming sink. One commit takes all the loads that are missing."""
    missing = loads.rows.keys() - held.keys()
    files = [(loads.folder / file).uri for file in sorted(loads.folder.files()) if loads.load_of(file) in missing]
    if files:
        reader = tables.spark.read.schema(from_arrow_schema(loads.schema))
        rows = reader.parquet(*[for_engine(tables.spark, file) for file in files])
        tables.write(table, rows, "append")
