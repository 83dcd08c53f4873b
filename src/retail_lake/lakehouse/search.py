"""Finding a few rows in a long history, with a query in DuckDB's dialect.

Where the engine and the tables are both on this machine, DuckDB stages the answer in milliseconds, and the engine sees
only that. Anywhere else the query becomes a part of the engine's plan, so that no history passes through the driver.
"""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
from deltalake import DeltaTable

from retail_lake.lakehouse.readers.duckdb_reader import connect, from_files, identifier, in_one_line, rows_in, text
from retail_lake.lakehouse.scratch import Found, Planned, Scratch, Staged
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.tables.folder import FolderTables, require_files
from retail_lake.lakehouse.tables.store import Tables


@dataclass(frozen=True)
class Stored:
    """A table, by default at its newest version."""

    name: str
    version: int | None = None
    # A version whose files may be passed over, since its rows are of no interest.
    sparing: int | None = None


Relation = Stored | Found


@dataclass(frozen=True)
class Search:
    tables: Tables
    scratch: Scratch
    _open: dict[tuple[str, int | None], tuple[DeltaTable, list[str]]] = field(default_factory=dict)

    @cached_property
    def at_hand(self) -> FolderTables | None:
        return self.tables if isinstance(self.tables, FolderTables) and self.tables.is_at_hand else None

    @cached_property
    def _database(self) -> duckdb.DuckDBPyConnection:
        return connect()

    def shared(self, rows: DataFrame) -> Found:
        """The engine's rows, as a query can name them."""
        return self.scratch.stage(rows) if self.at_hand else Planned(rows)

    def find(self, sql: str, /, **relations: Relation) -> Found:
        """The query calls each of `relations` by its keyword, and has no WITH of its own."""
        if not self.at_hand:
            return Planned(self._by_engine(sql, relations))
        (folder := self.scratch.new_folder()).create()
        self._in_process(f"COPY ({self._named(self.at_hand, relations)} {sql}) TO {text(folder.path('0.parquet'))}")
        return Staged(self.tables.spark, folder)

    def stage(self, sql: str, /, **relations: Relation) -> Staged:
        return self.scratch.stage(self.find(sql, **relations))

    def rows(self, sql: str, /, **relations: Relation) -> list[dict[str, Any]]:
        """For an answer that is small."""
        if self.at_hand:
            return self._in_process(f"{self._named(self.at_hand, relations)} {sql}")
        return list(self._by_engine(sql, relations).toArrow().to_pylist())

    def _by_engine(self, sql: str, relations: dict[str, Relation]) -> DataFrame:
        from retail_lake.lakehouse.readers.spark_reader import for_spark, naming_expiry

        def select(rows: Relation) -> str:
            frame = self.tables.read(rows.name, rows.version) if isinstance(rows, Stored) else rows.rows
            return f"SELECT * FROM {self.scratch.view(frame)}"

        with naming_expiry():
            return self.tables.spark.sql(for_spark(sql, {name: select(rows) for name, rows in relations.items()}))

    def _named(self, tables: FolderTables, relations: dict[str, Relation]) -> str:
        def select(rows: Relation) -> str:
            if not isinstance(rows, Stored):
                return from_files(self.scratch.stage(rows).paths)
            table, files = self._opened(tables, rows.name, rows.version)
            if rows.sparing is not None:
                files = sorted({*files} - {*self._opened(tables, rows.name, rows.sparing)[1]})
            require_files(table, files)
            return rows_in(table, files)

        return "WITH " + ", ".join(
            f"{identifier(name)} AS NOT MATERIALIZED ({select(rows)})" for name, rows in relations.items()
        )

    def _opened(self, tables: FolderTables, name: str, version: int | None) -> tuple[DeltaTable, list[str]]:
        key = name, tables.version(name) if version is None else version
        if key not in self._open:
            self._open[key] = (table := tables.open(*key)), tables.data_files(name, table)
        return self._open[key]

    def is_intact(self, name: str, version: int) -> bool:
        """Whether the table is at hand, and each of its files has the size that its log states."""
        if not self.at_hand:
            return False
        table, files = self._opened(self.at_hand, name, version)
        sizes = sorted(Path(file).stat().st_size for file in files if Path(file).exists())
        return sizes == sorted(table.get_add_actions()["size_bytes"].to_pylist())

    def _in_process(self, sql: str) -> list[dict[str, Any]]:
        with self._database.cursor() as cursor, in_one_line():
            result = cursor.sql(sql)
            return [] if result is None else list(result.to_arrow_table().to_pylist())
