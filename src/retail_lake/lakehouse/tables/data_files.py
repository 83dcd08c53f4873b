"""Having an engine read a table's Parquet files itself, as `deltalake` lists them."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from retail_lake.lakehouse.errors import LakeError, VersionExpired
from retail_lake.lakehouse.frames.joins import union
from retail_lake.lakehouse.paths import for_engine
from retail_lake.lakehouse.sql import literal, quoted
from retail_lake.lakehouse.storage import Folder, is_remote
from retail_lake.lakehouse.tables.log import Log
from retail_lake.lakehouse.tables.store import no_rows

if TYPE_CHECKING:
    from deltalake import DeltaTable
    from pyspark.sql import DataFrame, SparkSession


def _gone(folder: Folder, table: DeltaTable, file: str) -> LakeError:
    """VACUUM takes an older version's files. One that the newest lacks is damage, and must stop a run."""
    kind = LakeError if table.version() == Log(folder).newest() else VersionExpired
    return kind(f"{file} is gone, so version {table.version()} of its table cannot be read.")


def require_files(folder: Folder, table: DeltaTable, files: Sequence[str]) -> None:
    """Of a local table."""
    if lost := [file for file in files if not Path(file).exists()]:
        raise _gone(folder, table, lost[0])


def files_of(table: DeltaTable) -> dict[str, tuple[object, ...]]:
    """By each file's path in the log, its values of the partition columns."""
    actions, partitions = table.get_add_actions(flatten=True), table.metadata().partition_columns
    columns = [actions[name].to_pylist() for name in ("path", *(f"partition.{column}" for column in partitions))]
    return {path: tuple(values) for path, *values in zip(*columns, strict=True)}


def _form(folder: Folder, file: str) -> object:
    """`deltalake` gives text another form when it rewrites a file. Within a list or struct, Sail cannot mix them."""
    import pyarrow.parquet as pq

    return tuple(pq.read_schema(folder.path(file), filesystem=folder.filesystem).types)


def rows_in(spark: SparkSession, folder: Folder, table: DeltaTable, but_for: Collection[str] = ()) -> DataFrame:
    """Of a table with none of Delta's later features, which is in `folder`."""
    from pyspark.sql.types import StructField, StructType

    # Without the fields' metadata, some of which Sail writes and cannot read.
    fields = StructType.fromJson(json.loads(table.schema().to_json()))
    schema = StructType([StructField(field.name, field.dataType) for field in fields])
    is_flat = all(field.type.type not in ("array", "struct", "map") for field in table.schema().fields)
    alike: dict[tuple[tuple[object, ...], object], list[str]] = {}
    for path, values in sorted(files_of(table).items()):
        if path not in but_for:
            if not folder.exists(file := unquote(path)):  # Sail would read a lost file as empty.
                raise _gone(folder, table, (folder / file).uri)
            uri = for_engine(spark, (folder / (path if is_remote(folder.uri) else file)).uri)
            alike.setdefault((values, is_flat or _form(folder, file)), []).append(uri)

    def read(uris: list[str], partition: Mapping[str, object]) -> DataFrame:
        rows = spark.read.schema(schema).parquet(*uris)
        constants = {
            name: f"CAST({'NULL' if value is None else literal(str(value))} AS {schema[name].dataType.simpleString()})"
            for name, value in partition.items()
        }
        columns = [f"{constants.get(name, quoted(name))} AS {quoted(name)}" for name in schema.names]
        return rows.selectExpr(*columns) if partition else rows

    partitions = table.metadata().partition_columns
    parts = [read(uris, dict(zip(partitions, values, strict=True))) for (values, _), uris in alike.items()]
    return union(parts) if parts else no_rows(spark, schema)
