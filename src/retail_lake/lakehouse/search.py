"""Finding a few rows in a long history, with a query in DuckDB's dialect.

Where the engine and the tables are both on this machine, DuckDB stages the answer in milliseconds, and the engine sees
only that. Anywhere else the query becomes a part of the engine's plan, so that no history passes through the driver.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from retail_lake.lakehouse.errors import naming_expiry
from retail_lake.lakehouse.frames.ranges import DELTALAKES_TIME, Ranges
from retail_lake.lakehouse.readers.duckdb_reader import connect, in_one_line
from retail_lake.lakehouse.readers.table_files import TableFiles, from_files, identifier, text
from retail_lake.lakehouse.scratch import Found, Planned, Scratch, Staged
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.data_files import require_files
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.store import Tables


@dataclass(frozen=True)
class Stored:
    """A table, by default at its newest version."""

    name: str
    version: int | None = None
    # A version whose files may be passed over, since its rows are of no interest.
    sparing: int | None = None
    # A column, and the ranges of it to which the rows are kept.
    bounds: tuple[str, Ranges] | None = None

    def within(self, column: str, ranges: Ranges) -> "Stored":
        """Only these rows. A file that the log shows to have none of them is not opened."""
        return replace(self, bounds=(column, ranges))

    def where(self, time_type: str = "TIMESTAMP") -> str:
        return self.bounds[1].sql(self.bounds[0], time_type) if self.bounds else "true"


Relation = Stored | Found


@dataclass(frozen=True)
class Search:
    tables: Tables
    scratch: Scratch
    _open: dict[tuple[str, int | None], tuple[TableFiles, list[str]]] = field(default_factory=dict)
    # By the whole query. It names its files, which never change.
    _found: dict[str, Staged] = field(default_factory=dict)
    # The engine's query for the rows in some folders of the scratch space.
    _views: dict[tuple[Folder, ...], str] = field(default_factory=dict)

    @cached_property
    def at_hand(self) -> FolderTables | None:
        return self.tables if isinstance(self.tables, FolderTables) and self.tables.is_at_hand else None

    @cached_property
    def _database(self) -> duckdb.DuckDBPyConnection:
        return connect().execute("SET GLOBAL parquet_metadata_cache = true")

    def shared(self, rows: DataFrame) -> Found:
        """The engine's rows, as a query can name them."""
        return self.scratch.stage(rows) if self.at_hand else Planned(rows.sparkSession, self._select(rows))

    def find(self, sql: str, /, **relations: Relation) -> Found:
        """The query calls each of `relations` by its keyword, and has no WITH of its own."""
        if not self.at_hand:
            return self._by_engine(sql, relations)
        if (query := f"{self._named(self.at_hand, relations)} {sql}") not in self._found:
            (folder := self.scratch.new_folder()).create()
            self._in_process(f"COPY ({query}) TO {text(folder.path('0.parquet'))}")
            self._found[query] = Staged(self.tables.spark, (folder,))
        return self._found[query]

    def stage(self, sql: str, /, **relations: Relation) -> Staged:
        return self.scratch.stage(self.find(sql, **relations))

    def rows(self, sql: str, /, **relations: Relation) -> list[dict[str, Any]]:
        """For an answer that is small."""
        if self.at_hand:
            return self._in_process(f"{self._named(self.at_hand, relations)} {sql}")
        return list(self._by_engine(sql, relations).rows.toArrow().to_pylist())

    def _by_engine(self, sql: str, relations: dict[str, Relation]) -> Planned:
        from retail_lake.lakehouse.readers.spark_reader import for_spark

        with naming_expiry():
            return Planned(self.tables.spark, for_spark(sql, {n: self._select(rows) for n, rows in relations.items()}))

    def _select(self, rows: Relation | DataFrame) -> str:
        """In the engine's SQL. Over Spark Connect each view is two requests, so only what has no name is given one."""
        match rows:
            case Planned():
                return rows.sql
            case Staged():
                if rows.folders not in self._views:
                    self._views[rows.folders] = self._select(rows.rows)
                return self._views[rows.folders]
            case Stored() if isinstance(self.tables, CatalogTables):
                version = self.tables.shown(rows.name, rows.version)
                return f"{self.tables.select(rows.name, version)} WHERE {rows.where()}"
            case Stored():
                return f"{self._select(self.tables.read(rows.name, rows.version))} WHERE {rows.where()}"
        return f"SELECT * FROM {self.scratch.view(rows)}"

    def _named(self, tables: FolderTables, relations: dict[str, Relation]) -> str:
        def select(rows: Relation) -> str:
            if not isinstance(rows, Stored):
                return from_files(self.scratch.stage(rows).paths)
            held, files = self._opened(tables, rows.name, rows.version)
            if rows.bounds:
                files = tables.data_files(rows.name, held.table, rows.where(DELTALAKES_TIME))
            if rows.sparing is not None:
                files = sorted({*files} - {*self._opened(tables, rows.name, rows.sparing)[1]})
            require_files(tables.files / rows.name, held.table, files)
            return f"FROM ({held.rows_in(files)}) WHERE {rows.where()}"

        return "WITH " + ", ".join(
            f"{identifier(name)} AS NOT MATERIALIZED ({select(rows)})" for name, rows in relations.items()
        )

    def _opened(self, tables: FolderTables, name: str, version: int | None) -> tuple[TableFiles, list[str]]:
        key = name, tables.version(name) if version is None else version
        if key not in self._open:
            self._open[key] = TableFiles(table := tables.snapshot(*key)), tables.data_files(name, table)
        return self._open[key]

    def is_intact(self, name: str, version: int) -> bool:
        """Whether the table is at hand, and each of its files has the size that its log states."""
        if not self.at_hand:
            return False
        held, files = self._opened(self.at_hand, name, version)
        sizes = sorted(Path(file).stat().st_size for file in files if Path(file).exists())
        return sizes == sorted(held.table.get_add_actions()["size_bytes"].to_pylist())

    def _in_process(self, sql: str) -> list[dict[str, Any]]:
        """Not through a relation, whose query DuckDB would plan twice."""
        with self._database.cursor() as cursor, in_one_line():
            names = [name for name, *_ in cursor.execute(sql).description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
