"""SQL over fixed versions of tables: by DuckDB where their files can be reached, else by Spark.

A table `layer/table` is `layer.table` in a query, or goes by its bare name.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa

    from retail_lake.lakehouse.tables.declaration import Table
    from retail_lake.lakehouse.tables.store import Tables


class Reader(ABC):
    @abstractmethod
    def query(self, sql: str, parameters: Mapping[str, Any] | None = None) -> pa.Table:
        """Run a query in DuckDB's dialect, with `$name` parameters. Times come back without a zone."""

    @abstractmethod
    def define(self, name: str, sql: str) -> None:
        """Add a view, which lasts as long as the reader."""

    @abstractmethod
    def holding(self, name: str, sql: str, parameters: Mapping[str, Any] | None = None) -> Reader:
        """A reader that also has a query's result as a table, worked out only once where the engine allows."""

    def append_to(self, tables: Tables, table: Table, sql: str, parameters: Mapping[str, Any] | None = None) -> None:
        """Adds a query's rows to a table, in one commit."""
        tables.append_small(table, self.query(sql, parameters))

    def nearby(self, tables: Iterable[str], is_read: Callable[[str, str], bool]) -> Reader:
        """For many queries on small tables that are far away: a copy, of each column for which `is_read(table, it)`."""
        return self

    def rows(self, sql: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        return list(self.query(sql, parameters).to_pylist())
