"""Tables under a folder."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from retail_lake.lakehouse.engines import local_sail
from retail_lake.lakehouse.errors import LakeError, VersionExpired, one_line
from retail_lake.lakehouse.frames.joins import union
from retail_lake.lakehouse.paths import for_deltalake, for_engine
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.storage import is_remote
from retail_lake.lakehouse.tables.declaration import Table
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
    from pyspark.sql import DataFrame
    from pyspark.sql.streaming.query import StreamingQuery
    from pyspark.sql.types import StructField

# Above this Spark lists files with a job too.
MOST_FILES = 32


def require_files(table: DeltaTable, files: Sequence[str]) -> None:
    if lost := [file for file in files if not Path(file).exists()]:
        raise VersionExpired(f"{lost[0]} is gone, so version {table.version()} of its table cannot be read.")


def _by_form(table: DeltaTable, files: list[str]) -> list[list[str]]:
    """`deltalake` gives text another form when it rewrites a file. Within a list or struct, Sail cannot mix them."""
    import pyarrow.parquet as pq

    is_flat = all(field.type.type not in ("array", "struct", "map") for field in table.schema().fields)
    alike: dict[object, list[str]] = {}
    for file in files:
        alike.setdefault(is_flat or tuple(pq.read_schema(file).types), []).append(file)
    return [*alike.values()]


class FolderTables(Tables):
    """Tables at `<folder>/<layer>/<table>`. Versions and small tables are reached without Spark."""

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
        from deltalake import DeltaTable

        uri, options = for_deltalake(self.uri(name))
        return DeltaTable(uri, version=version, storage_options=options)

    def data_files(self, name: str, table: DeltaTable, where: str | None = None) -> list[str]:
        """The paths of the files of a local table, as `open` gave it, but for those that can have no row `where`."""
        (uri, options), files = for_deltalake(self.uri(name)), table.file_uris(file_pruning_predicate=where)
        return [self.uri(name) + file.removeprefix(uri) for file in files] if options else files

    def _for_engine(self, name: str) -> str:
        return for_engine(self.spark, self.uri(name))

    def sql_name(self, name: str) -> str:
        return f"delta.{quoted(self._for_engine(name))}"

    def version(self, name: str) -> int | None:
        log = (self.files / name / "_delta_log").names()
        return max((int(file[:20]) for file in log if re.fullmatch(r"\d{20}\.json", file)), default=None)

    def read(self, name: str, version: int | None = None) -> DataFrame:
        # Delta runs Spark jobs to list a version's files, which on a small local table cost more than the scan.
        if (table := self._if_plain(name, version)) and 0 < len(files := self.data_files(name, table)) <= MOST_FILES:
            return self._read_files(table, files)
        reader = self.spark.read.format("delta")
        return (reader if version is None else reader.option("versionAsOf", version)).load(self._for_engine(name))

    def differing(self, name: str, version: int) -> tuple[DataFrame, DataFrame]:
        """A file that both versions have need not be read."""
        old, new = self._if_plain(name, version), self._if_plain(name, None)
        if not (old and new):
            return super().differing(name, version)
        before, after = {*self.data_files(name, old)}, {*self.data_files(name, new)}
        return self._read_files(old, sorted(before - after)), self._read_files(new, sorted(after - before))

    def _if_plain(self, name: str, version: int | None) -> DeltaTable | None:
        """A local table whose Parquet files are its rows, with nothing to add or leave out."""
        table = None if is_remote(self.files.uri) else self.open(name, version)
        is_plain = table and table.protocol().min_reader_version == 1 and not table.metadata().partition_columns
        return table if is_plain else None

    def _read_files(self, table: DeltaTable, files: list[str]) -> DataFrame:
        from pyspark.sql.types import StructField, StructType

        require_files(table, files)  # Sail would read a lost file as empty.
        # Without the fields' metadata, some of which Sail writes and cannot read.
        fields = StructType.fromJson(json.loads(table.schema().to_json()))
        schema = StructType([StructField(field.name, field.dataType) for field in fields])
        parts = [
            self.spark.read.schema(schema).parquet(*[for_engine(self.spark, file) for file in alike])
            for alike in _by_form(table, files)
        ]
        return union(parts) if files else no_rows(self.spark, schema)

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
        writer = rows.write.format("delta").mode(mode).options(**options)
        (writer.partitionBy(*table.partition_by) if table.partition_by else writer).save(self._for_engine(table.name))

    def add_columns(self, name: str, fields: Sequence[StructField]) -> None:
        from deltalake import Field

        self.open(name).alter.add_columns([Field.from_json(field.json()) for field in fields])

    def query_small(self, name: str, sql: str) -> list[dict[str, Any]]:
        if self.version(name) is None:
            return []
        from deltalake import QueryBuilder

        query = QueryBuilder().register("small", self.open(name))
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

        uri, options = for_deltalake(self.uri(table.name))
        write_deltalake(uri, rows, mode="append", schema_mode="merge", storage_options=options)
