"""Queries on Spark, for tables that only it can reach."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from typing import Any

import pyarrow as pa
import sqlglot
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from sqlglot import exp
from sqlglot.dialects.spark import Spark
from sqlglot.optimizer.scope import traverse_scope

from retail_lake.lakehouse.errors import LakeError, naming_expiry
from retail_lake.lakehouse.readers.duckdb_reader import DuckDBReader
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.access import refusal
from retail_lake.lakehouse.tables.declaration import Table, bare_name, dotted
from retail_lake.lakehouse.tables.store import Tables

# Each is held whole until DuckDB has taken it.
COPIES_AT_A_TIME = 6


def _with_spark_meaning(node: exp.Expression) -> exp.Expression:
    """Where sqlglot's own translation would give another answer, or none."""
    if isinstance(node, exp.PercentileCont) and node.expression:
        return exp.Anonymous(this="percentile", expressions=[node.this, node.expression])
    if isinstance(node, exp.DataType) and node.is_type("int128"):
        return exp.DataType.build("DECIMAL(38, 0)")
    return node


def _constant(value: Any) -> Any:
    """Spark 4.2 binds no parameter once Delta's parser is in front of its own, so a value becomes a typed constant.

    Text goes as bytes, which neither a quote nor Spark's `${variable}` can break out of.
    """
    if isinstance(value, str):
        return exp.cast(exp.Unhex(this=exp.Literal.string(value.encode().hex())), "text")
    return exp.convert(value)


def for_spark(sql: str, relations: Mapping[str, str], parameters: Mapping[str, Any] | None = None) -> str:
    """A query in DuckDB's dialect as Spark SQL, with each table that `relations` names replaced by its Spark query."""
    statement = sqlglot.parse_one(sql, read="duckdb").transform(_with_spark_meaning)
    for placeholder in list(statement.find_all(exp.Placeholder)):
        if parameters and placeholder.name in parameters:
            placeholder.replace(_constant(parameters[placeholder.name]))
    tables = [
        table
        for scope in traverse_scope(statement)
        for table in scope.tables
        if table.db or table.name.lower() not in map(str.lower, scope.cte_sources)
    ]
    for table in tables:
        if relation := relations.get(".".join(part.name for part in table.parts).lower()):
            alias = table.args.get("alias") or exp.TableAlias(this=table.this)
            table.replace(exp.Subquery(this=exp.Var(this=relation), alias=alias))
    # Not `statement.sql()`, which moves nested CTEs to the top for Hive's sake, where their names can clash.
    return Spark().generator(comments=False).sql(statement)


def by_either_name(selects: Mapping[str, str]) -> dict[str, str]:
    return {alias: select for name, select in selects.items() for alias in (dotted(name), bare_name(name))}


class SparkReader(Reader):
    def __init__(self, tables: Tables, versions: Mapping[str, int]) -> None:
        self._tables = tables
        self._relations = by_either_name(tables.selects(versions))

    def query(self, sql: str, parameters: Mapping[str, Any] | None = None) -> pa.Table:
        return self._fetch(lambda spark: spark.sql(for_spark(sql, self._relations, parameters)))

    def _fetch(self, rows: Callable[[SparkSession], DataFrame]) -> pa.Table:
        try:
            with naming_expiry():
                result = self._tables.ask(lambda spark: rows(spark).toArrow())
        except (PySparkException, sqlglot.errors.SqlglotError) as error:
            raise LakeError(refusal(error) or str(error).strip().splitlines()[0]) from error
        fields = [f.with_type(pa.timestamp("us")) if pa.types.is_timestamp(f.type) else f for f in result.schema]
        return result.cast(pa.schema(fields))

    def append_to(self, tables: Tables, table: Table, sql: str, parameters: Mapping[str, Any] | None = None) -> None:
        with naming_expiry():
            tables.write(table, tables.spark.sql(for_spark(sql, self._relations, parameters)), "append")

    def nearby(self, tables: Iterable[str], is_read: Callable[[str, str], bool]) -> Reader:
        def narrowed(name: str, spark: SparkSession) -> DataFrame:
            rows = spark.sql(self._relations[dotted(name)])
            # With no column at all, its rows could not be counted.
            return rows.select(*map(quoted, [*filter(partial(is_read, name), rows.columns)] or rows.columns[:1]))

        # Not `at_once`, which would hold all the copies until the last had come.
        with ThreadPoolExecutor(COPIES_AT_A_TIME) as pool:
            return DuckDBReader.of_copies(pool.map(lambda name: (name, self._fetch(partial(narrowed, name))), tables))

    def define(self, name: str, sql: str) -> None:
        self._relations = {**self._relations, name: for_spark(sql, self._relations)}

    def holding(self, name: str, sql: str, parameters: Mapping[str, Any] | None = None) -> Reader:
        # Serverless compute has no cache, so here the query runs wherever it is named.
        wider = copy(self)
        wider._relations = {**self._relations, name: for_spark(sql, self._relations, parameters)}
        return wider
