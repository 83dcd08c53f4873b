"""Tables under a folder."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from retail_lake.lakehouse.paths import for_deltalake, for_engine
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.storage import is_remote
from retail_lake.lakehouse.tables.store import MAX_ROWS_PER_FILE, Mode, Tables, new_table_properties, stream_writer

if TYPE_CHECKING:
    import pyarrow as pa
    from deltalake import DeltaTable
    from pyspark.sql import DataFrame
    from pyspark.sql.streaming.query import StreamingQuery
    from pyspark.sql.types import StructField

# Above this Spark lists files with a job too.
MOST_PLAIN_FILES = 32


class FolderTables(Tables):
    """Tables at `<folder>/<layer>/<table>`. Versions and small tables are reached without Spark."""

    def uri(self, name: str) -> str:
        return (self.files / name).uri

    def open(self, name: str, version: int | None = None) -> DeltaTable:
        from deltalake import DeltaTable

        uri, options = for_deltalake(self.uri(name))
        return DeltaTable(uri, version=version, storage_options=options)

    def data_files(self, name: str, table: DeltaTable) -> list[str]:
        """The paths of the files of a local table, as `open` gave it."""
        uri, options = for_deltalake(self.uri(name))
        return [self.uri(name) + file.removeprefix(uri) for file in table.file_uris()] if options else table.file_uris()

    def _for_engine(self, name: str) -> str:
        return for_engine(self.spark, self.uri(name))

    def sql_name(self, name: str) -> str:
        return f"delta.{quoted(self._for_engine(name))}"

    def version(self, name: str) -> int | None:
        log = (self.files / name / "_delta_log").files()
        return max((int(file[:20]) for file in log if re.fullmatch(r"\d{20}\.json", file)), default=None)

    def read(self, name: str, version: int | None = None) -> DataFrame:
        if (rows := self._as_plain_files(name, version)) is not None:
            return rows
        reader = self.spark.read.format("delta")
        return (reader if version is None else reader.option("versionAsOf", version)).load(self._for_engine(name))

    def _as_plain_files(self, name: str, version: int | None) -> DataFrame | None:
        """Delta runs Spark jobs to list a version's files, which on a small local table cost more than the scan."""
        from pyspark.sql.types import StructField, StructType

        if is_remote(self.files.uri):
            return None
        table = self.open(name, version)
        is_plain = table.protocol().min_reader_version == 1 and not table.metadata().partition_columns
        files = self.data_files(name, table) if is_plain else []
        if not 0 < len(files) <= MOST_PLAIN_FILES:
            return None
        # Without the fields' metadata, some of which Sail writes and cannot read.
        fields = StructType.fromJson(json.loads(table.schema().to_json()))
        reader = self.spark.read.schema(StructType([StructField(f.name, f.dataType) for f in fields]))
        return reader.parquet(*[for_engine(self.spark, file) for file in files])

    def start_stream(self, name: str, rows: DataFrame, checkpoint: str, statistics: Sequence[str]) -> StreamingQuery:
        from deltalake import DeltaTable, Schema

        if self.version(name) is None:
            schema = Schema.from_json(rows.schema.json())
            uri, options = for_deltalake(self.uri(name))
            DeltaTable.create(uri, schema, configuration=new_table_properties(statistics), storage_options=options)
        return stream_writer(rows, checkpoint).start(self._for_engine(name))

    def _save(
        self, name: str, rows: DataFrame, mode: Mode, partition_by: Sequence[str], properties: Mapping[str, str]
    ) -> None:
        schema_option = "mergeSchema" if mode == "append" else "overwriteSchema"
        options = {**properties, schema_option: "true", "maxRecordsPerFile": str(MAX_ROWS_PER_FILE)}
        writer = rows.write.format("delta").mode(mode).options(**options)
        (writer.partitionBy(*partition_by) if partition_by else writer).save(self._for_engine(name))

    def add_columns(self, name: str, fields: Sequence[StructField]) -> None:
        from deltalake import Field

        self.open(name).alter.add_columns([Field.from_json(field.json()) for field in fields])

    def read_small(self, name: str) -> list[dict[str, Any]]:
        if self.version(name) is None:
            return []
        from deltalake import QueryBuilder

        rows = QueryBuilder().register("small", self.open(name)).execute("SELECT * FROM small").read_all()
        columns = [rows[column].to_pylist() for column in rows.column_names]
        return [dict(zip(rows.column_names, values, strict=True)) for values in zip(*columns, strict=True)]

    def append_small(self, name: str, rows: pa.Table) -> None:
        from deltalake import write_deltalake

        uri, options = for_deltalake(self.uri(name))
        write_deltalake(uri, rows, mode="append", schema_mode="merge", storage_options=options)
