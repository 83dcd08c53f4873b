"""Results that several steps share. Serverless Spark has no `cache`, so they are kept as Parquet files."""

import json
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import Schema
from pyarrow.fs import FileSystem

from retail_lake.lakehouse.engines import local_sail
from retail_lake.lakehouse.errors import LakeError, naming_expiry
from retail_lake.lakehouse.lock import require_lease
from retail_lake.lakehouse.paths import for_engine
from retail_lake.lakehouse.spark import DataFrame, SparkSession
from retail_lake.lakehouse.steps import at_once
from retail_lake.lakehouse.storage import Folder

# Where Spark notes a file's columns. Its INT96 timestamps would otherwise look as if they had no zone.
SPARKS_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"


def _without_views(field: pa.Field) -> pa.Field:
    """Sail holds text in a form that PySpark has no name for."""
    kind = field.type
    if pa.types.is_struct(kind):
        return field.with_type(pa.struct(map(_without_views, kind)))
    if pa.types.is_map(kind):
        return field.with_type(pa.map_(_without_views(kind.key_field), _without_views(kind.item_field)))
    if pa.types.is_nested(kind):
        return field.with_type(pa.list_(_without_views(kind.value_field)))
    return field.with_type({pa.string_view(): pa.string(), pa.binary_view(): pa.binary()}.get(kind, kind))


@dataclass(frozen=True)
class Staged:
    """Computed rows, in one file or more. Their columns, size and single values cost no call to the engine."""

    spark: SparkSession
    # All on one file system.
    folders: tuple[Folder, ...]

    @property
    def _filesystem(self) -> FileSystem:
        return self.folders[0].filesystem

    @cached_property
    def paths(self) -> list[str]:
        files = [(folder, name) for folder in self.folders for name in sorted(folder.files())]
        return [folder.path(name) for folder, name in files if name.endswith(".parquet") and name[0] not in "._"]

    @cached_property
    def _schema(self) -> pa.Schema:
        return pq.read_schema(self.paths[0], filesystem=self._filesystem)

    @property
    def columns(self) -> list[str]:
        return list(self._schema.names)

    @cached_property
    def rows(self) -> DataFrame:
        from pyspark.sql.pandas.types import from_arrow_schema
        from pyspark.sql.types import StructField, StructType

        if noted := (self._schema.metadata or {}).get(SPARKS_SCHEMA):
            fields = StructType.fromJson(json.loads(noted))
        else:
            plain = pa.schema(map(_without_views, self._schema))
            fields = from_arrow_schema(plain, prefer_timestamp_ntz=True)
        schema = StructType([StructField(field.name, field.dataType) for field in fields])
        return self.spark.read.schema(schema).parquet(*[for_engine(self.spark, folder.uri) for folder in self.folders])

    @cached_property
    def count(self) -> int:
        return sum(pq.read_metadata(path, filesystem=self._filesystem).num_rows for path in self.paths)

    @property
    def may_have_rows(self) -> bool:
        return self.count > 0

    def record_batches(self, columns: list[str]) -> Iterator[pa.RecordBatch]:
        for path in self.paths:
            with pq.ParquetFile(path, filesystem=self._filesystem, coerce_int96_timestamp_unit="us") as file:
                yield from file.iter_batches(columns=columns)

    def batches(self, column: str, **having: str) -> Iterator[pa.Array]:
        """Of the rows that have those values."""
        for batch in self.record_batches([column, *having]):
            for name, value in having.items():
                batch = batch.filter(pc.equal(batch[name].cast(pa.string()), value))
            yield batch[column]

    def distinct(self, column: str) -> set[object]:
        return {value for batch in self.batches(column) for value in batch.unique().to_pylist()}


@dataclass(frozen=True)
class Planned:
    """A query in the engine's own SQL, which it works out wherever the rows are used."""

    spark: SparkSession
    sql: str
    may_have_rows = True

    @property
    def rows(self) -> DataFrame:
        """Not cached: in Python 3.11 that locks all instances, and so queries would wait for one another."""
        with naming_expiry():
            return self.spark.sql(self.sql)


Found = Staged | Planned


class Scratch:
    """Emptied on the way in as well as out, so what a killed run left does not pile up."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._views: dict[str, SparkSession] = {}

    def __enter__(self) -> "Scratch":
        self._folder.remove()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        require_lease(self._folder)  # Otherwise what is there may be another writer's.
        self._folder.remove()
        if not failure:  # Otherwise the session may be what failed.
            at_once(lambda name: self._views.pop(name).catalog.dropTempView(name), [*self._views])

    def new_folder(self) -> Folder:
        return self._folder / uuid.uuid4().hex

    def stage(self, rows: DataFrame | Found) -> Staged:
        if isinstance(rows, Staged):
            return rows
        frame, folder = rows.rows if isinstance(rows, Planned) else rows, self.new_folder()
        frame.write.option("compression", "snappy").parquet(for_engine(frame.sparkSession, folder.uri))
        if not (staged := Staged(frame.sparkSession, (folder,))).paths:  # An engine may write no file for no rows.
            # A mount may also be slow to show what another machine wrote, and no rows would then delete their groups.
            if not local_sail.is_ours(frame.sparkSession) and not frame.isEmpty():
                raise LakeError(f"The engine wrote rows to {folder.uri}, which lists as empty from here. Run again.")
            schema = pa.schema(Schema.from_json(frame.schema.json()).to_arrow())
            return self.holding(frame.sparkSession, schema.empty_table())
        return staged

    def stage_union(self, frames: Iterable[DataFrame]) -> Staged:
        """Of frames with the same columns and types. One query is planned on one core, so each is its own."""
        parts = at_once(self.stage, frames)
        return Staged(parts[0].spark, tuple(folder for part in parts for folder in part.folders))

    def holding(self, spark: SparkSession, rows: pa.Table) -> Staged:
        pq.write_table(rows, content := pa.BufferOutputStream())
        (folder := self.new_folder()).write("0.parquet", content.getvalue().to_pybytes())
        return Staged(spark, (folder,))

    def view(self, rows: DataFrame) -> str:
        """A name for them in the engine's SQL."""
        rows.createOrReplaceTempView(name := f"scratch_{uuid.uuid4().hex}")
        self._views[name] = rows.sparkSession
        return name
