"""Queries in DuckDB, on the files that `deltalake` lists for each table's version."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Any

import duckdb
import pyarrow as pa

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.readers.table_files import TableFiles, identifier
from retail_lake.lakehouse.storage import is_remote
from retail_lake.lakehouse.tables.declaration import bare_name
from retail_lake.lakehouse.tables.folder import FolderTables

SETTINGS: dict[str, Any] = {"autoinstall_known_extensions": False, "python_enable_replacements": False}


def connect() -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(config=SETTINGS)
    database.execute("SET GLOBAL TimeZone = 'UTC'")
    return database


@contextmanager
def in_one_line() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise LakeError(" ".join(str(error).split("\n\nLINE")[0].split())) from error


class DuckDBReader(Reader):
    """Queries may run side by side."""

    def __init__(self) -> None:
        self._database = connect()
        self._datasets: dict[str, Any] = {}

    @classmethod
    def of_files(cls, tables: FolderTables, versions: Mapping[str, int]) -> "DuckDBReader":
        reader = cls()
        for name, version in versions.items():
            reader._add(name, reader._select(tables, name, version))
        return reader

    @classmethod
    def of_copies(cls, copies: Iterable[tuple[str, pa.Table]]) -> "DuckDBReader":
        reader = cls()
        for name, rows in copies:
            reader._database.from_arrow(rows).create(own_name := f"copy_of_{name.replace('/', '_')}")
            reader._add(name, f"FROM {identifier(own_name)}")
        return reader

    def _add(self, name: str, select: str) -> None:
        layer, table = map(identifier, name.split("/"))
        self._database.execute(
            f"CREATE SCHEMA IF NOT EXISTS {layer}; CREATE VIEW {layer}.{table} AS {select}; "
            f"CREATE VIEW {identifier(bare_name(name))} AS FROM {layer}.{table}"
        )

    def _select(self, tables: FolderTables, name: str, version: int) -> str:
        files = TableFiles(table := tables.open(name, version))
        if is_remote(tables.uri(name).removeprefix("file://")):
            self._datasets[name] = table.to_pyarrow_dataset()
            self._database.register(name, self._datasets[name])
            rows = f"FROM {identifier(name)}"
        else:
            rows = files.rows_in(tables.data_files(name, table))
        columns = [
            f"make_timestamp(epoch_us({column})) AS {column}"
            if kind == "TIMESTAMPTZ"
            else f"{column}::{kind} AS {column}"
            for column, kind in files.types.items()
        ]
        return f"SELECT {', '.join(columns)} FROM ({rows})"

    def query(self, sql: str, parameters: Mapping[str, Any] | None = None) -> pa.Table:
        with self._database.cursor() as cursor, in_one_line():
            for name, dataset in self._datasets.items():
                cursor.register(name, dataset)
            result = cursor.sql(sql, params=parameters)
            return pa.table({}) if result is None else result.to_arrow_table()

    def define(self, name: str, sql: str) -> None:
        self.query(f"CREATE VIEW {identifier(name)} AS {sql}")

    def holding(self, name: str, sql: str, parameters: Mapping[str, Any] | None = None) -> Reader:
        wider = copy(self)
        wider._datasets = {**self._datasets, name: self.query(sql, parameters)}
        return wider
