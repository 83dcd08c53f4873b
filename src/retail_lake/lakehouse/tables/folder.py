"""Tables under a folder."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from retail_lake.lakehouse.engines import local_sail
from retail_lake.lakehouse.errors import LakeError, VersionExpired, one_line
from retail_lake.lakehouse.paths import for_deltalake, for_engine
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.storage import Folder, is_remote
from retail_lake.lakehouse.tables.data_files import files_of, rows_in
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.log import Log, after_the_commit_on
from retail_lake.lakehouse.tables.store import (
    MAX_ROWS_PER_FILE,
    TARGET_BYTES,
    Mode,
    Tables,
    new_table_properties,
    no_rows,
    stream_writer,
)

if TYPE_CHECKING:
    import pyarrow as pa
    from deltalake import DeltaTable
    from pyspark.sql import DataFrame, SparkSession
    from pyspark.sql.streaming.query import StreamingQuery
    from pyspark.sql.types import StructField

# Above this Spark lists files with a job too.
MOST_FILES = 32
# Enough for each table as it is before a run and after it.
SNAPSHOTS_KEPT = 64


def _open(table: Folder, version: int | None) -> DeltaTable:
    from deltalake import DeltaTable
    from deltalake.exceptions import DeltaError

    uri, options = for_deltalake(table.uri)
    try:
        return DeltaTable(uri, version=version, storage_options=options)
    except DeltaError as error:
        if version is not None and Log(table).starts_after(version):
            raise VersionExpired(VersionExpired.TOO_OLD) from error
        raise


def _nullable(rows: DataFrame) -> DataFrame:
    """Sail makes a column NOT NULL if the rows that it first writes cannot be null, and would refuse later ones."""
    return rows.union(no_rows(rows.sparkSession, rows.schema))


class FolderTables(Tables):
    """Tables at `<folder>/<layer>/<table>`. Versions and small tables are reached without Spark."""

    def __init__(self, files: Folder, session: Callable[[bool], SparkSession]) -> None:
        super().__init__(files, session)
        # Neither refers to `self`, so what they hold is freed as soon as a run ends.
        self.log = cache(lambda name: Log(files / name))
        self._snapshot = lru_cache(SNAPSHOTS_KEPT)(lambda name, version, _written_at: _open(files / name, version))

    def uri(self, name: str) -> str:
        return (self.files / name).uri

    @property
    def is_at_hand(self) -> bool:
        """Whether the rows are on this machine, and so is the engine if one has been started."""
        if is_remote(self.files.uri) or (spark := self._spark) is None:
            return not is_remote(self.files.uri)
        if ".connect." in type(spark).__module__:
            return local_sail.is_ours(spark)
        return re.fullmatch(r"local(\[.*])?", spark.sparkContext.master or "") is not None

    def open(self, name: str, version: int | None = None) -> DeltaTable:
        return _open(self.files / name, version)

    def snapshot(self, name: str, version: int | None = None) -> DeltaTable:
        """Only to be read, since it is shared. Opening a table lists its whole log."""
        version = self.version(name) if version is None else version
        written_at = None if version is None else self.log(name).written_at(version)
        return self._snapshot(name, version, written_at) if written_at else self.open(name, version)

    def data_files(self, name: str, table: DeltaTable, where: str | None = None) -> list[str]:
        """The paths of the files of a local table, as `open` gave it, but for those that can have no row `where`."""
        (uri, options), files = for_deltalake(self.uri(name)), table.file_uris(file_pruning_predicate=where)
        return [self.uri(name) + file.removeprefix(uri) for file in files] if options else files

    def _for_engine(self, name: str) -> str:
        return for_engine(self.spark, self.uri(name))

    def sql_name(self, name: str) -> str:
        return f"delta.{quoted(self._for_engine(name))}"

    def version(self, name: str) -> int | None:
        return self.log(name).newest()

    def read(self, name: str, version: int | None = None) -> DataFrame:
        # Delta runs Spark jobs to list a version's files, which on a small local table cost more than the scan.
        if (table := self._if_plain(name, version)) and len(table.file_uris()) <= MOST_FILES:
            return rows_in(self.spark, self.files / name, table)
        if version is None:
            return self.spark.read.format("delta").load(self._for_engine(name))
        # Sail 0.7 fails on most versions that are older than the table's last checkpoint.
        may_fail = local_sail.is_ours(self.spark) and self.log(name).has_a_checkpoint_after(version)
        if may_fail and (older := self.snapshot(name, version)).protocol().min_reader_version == 1:
            return rows_in(self.spark, self.files / name, older)
        return self.spark.read.format("delta").option("versionAsOf", version).load(self._for_engine(name))

    def differing(self, name: str, version: int) -> tuple[DataFrame, DataFrame]:
        """A file that both versions have need not be read."""
        old, new, folder = self._if_plain(name, version), self._if_plain(name, None), self.files / name
        if not (old and new):
            return super().differing(name, version)
        return rows_in(self.spark, folder, old, files_of(new)), rows_in(self.spark, folder, new, files_of(old))

    def _if_plain(self, name: str, version: int | None) -> DeltaTable | None:
        """A local table whose Parquet files are its rows, with nothing to add or leave out."""
        table = None if is_remote(self.files.uri) else self.snapshot(name, version)
        is_plain = table and table.protocol().min_reader_version == 1 and not table.metadata().partition_columns
        return table if is_plain else None

    def start_stream(self, table: Table, rows: DataFrame, checkpoint: str) -> StreamingQuery:
        from deltalake import DeltaTable, Schema

        name, properties = table.name, new_table_properties(table, rows)
        if self.version(name) is None:
            schema = Schema.from_json(rows.schema.json())
            uri, options = for_deltalake(self.uri(name))
            DeltaTable.create(uri, schema, configuration=properties, storage_options=options)
        return stream_writer(rows, checkpoint).start(self._for_engine(name))

    def _save(self, table: Table, rows: DataFrame, mode: Mode, properties: Mapping[str, str]) -> None:
        schema_option = "mergeSchema" if mode == "append" else "overwriteSchema"
        # Spark goes by the first, and Sail by the others. It writes faster in batches as large as those that it reads.
        sizes = {"maxRecordsPerFile": MAX_ROWS_PER_FILE, "targetFileSize": TARGET_BYTES, "writeBatchSize": 8192}
        options: dict[str, str | int] = {**properties, schema_option: "true", **sizes}
        writer = _nullable(rows).write.format("delta").mode(mode).options(**options)
        (writer.partitionBy(*table.partition_by) if table.partition_by else writer).save(self._for_engine(table.name))

    def add_columns(self, name: str, fields: Sequence[StructField]) -> None:
        from deltalake import Field

        self.open(name).alter.add_columns([Field.from_json(field.json()) for field in fields])

    def query_small(self, name: str, sql: str) -> list[dict[str, Any]]:
        if self.version(name) is None:
            return []
        from deltalake import QueryBuilder

        query = QueryBuilder().register("small", self.snapshot(name))
        try:
            rows = query.execute(sql.replace("{table}", "small")).read_all()
        except Exception as error:  # `deltalake` gives these no class of their own.
            raise LakeError(f"{name} cannot be read. {one_line(error).removeprefix('Exception: ')}") from error
        columns = [rows[column].to_pylist() for column in rows.column_names]
        return [dict(zip(rows.column_names, values, strict=True)) for values in zip(*columns, strict=True)]

    def replace_small(self, table: Table, rows: pa.Table) -> None:
        from deltalake import write_deltalake

        uri, options = for_deltalake(self.uri(table.name))
        write_deltalake(uri, rows, mode="overwrite", schema_mode="overwrite", storage_options=options)

    def append_small(self, table: Table, rows: pa.Table) -> None:
        from deltalake import write_deltalake

        (uri, options), hooks = for_deltalake(self.uri(table.name)), after_the_commit_on(self.version(table.name))
        write_deltalake(
            uri, rows, mode="append", schema_mode="merge", storage_options=options, post_commithook_properties=hooks
        )
