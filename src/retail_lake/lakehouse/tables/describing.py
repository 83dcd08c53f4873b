"""Telling a catalog what the declarations say: gold's keys, which columns are personal, and how tables are clustered.

It asks what the catalog has, and adds what is missing. So it also puts back what replacing a table has dropped.
"""

from collections.abc import Callable, Collection, Iterator
from itertools import chain

from retail_lake.lakehouse.errors import one_line
from retail_lake.lakehouse.sql import literal, quoted
from retail_lake.lakehouse.steps import at_once
from retail_lake.lakehouse.tables.access import refusal
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.declaration import Table

TAG = "personal_data"
IsPersonal = Callable[[Table, str], bool]
# By table, clauses of ALTER TABLE.
Changes = dict[str, list[str]]


def cluster(tables: CatalogTables, declared: Collection[Table]) -> None:
    """A clustering that a table has already may be the user's, and stays."""
    for table in declared:
        if table.cluster_by and not tables.detail(table.name)["clusteringColumns"]:
            tables.cluster(table.name, table.cluster_by)


def add_keys_and_tags(tables: CatalogTables, declared: Collection[Table], is_personal: IsPersonal) -> list[str]:
    """Only Unity Catalog has them. No figure depends on them, so what it refuses is returned and not raised."""
    from pyspark.errors import PySparkException

    def alter(name: str, clauses: list[str]) -> list[str]:
        try:
            for clause in clauses:
                tables.spark.sql(f"ALTER TABLE {tables.sql_name(name)} {clause}")
        except PySparkException as error:
            return [f"{name} lacks some of its keys or tags. {refusal(error) or one_line(error)}"]
        return []

    if not tables.information_schema:
        return []
    notes: list[str] = []
    try:
        for wave in _missing(tables, declared, is_personal):
            notes += chain.from_iterable(at_once(alter, wave, wave.values()))
    except PySparkException as error:
        notes.append(f"The catalog does not say which keys and tags it has. {refusal(error) or one_line(error)}")
    return notes


def _missing(tables: CatalogTables, declared: Collection[Table], is_personal: IsPersonal) -> Iterator[Changes]:
    """Tags, then primary keys, and then the foreign keys that need those."""
    layers = {tables.schema(table.layer).lower(): table.layer for table in declared}

    def listed(view: str, schema: str, value: str, where: str = "true") -> set[tuple[str, str]]:
        query = (
            f"SELECT {schema}, table_name, {value} FROM {tables.information_schema}.{view} "
            f"WHERE {schema} IN ({', '.join(map(literal, layers))}) AND {where}"
        )
        return {(f"{layers[row[0]]}/{row[1]}", row[2]) for row in tables.spark.sql(query).collect()}

    tagged = listed("column_tags", "schema_name", "lower(column_name)", f"tag_name = '{TAG}'")
    columns = sorted(listed("columns", "table_schema", "column_name"))
    yield {
        table.name: [
            f"ALTER COLUMN {quoted(column)} SET TAGS ('{TAG}' = 'true')"
            for name, column in columns
            if name == table.name and (name, column.lower()) not in tagged and is_personal(table, column)
        ]
        for table in declared
    }
    # A table has one primary key, whatever the user has called it.
    named = "IF(constraint_type = 'PRIMARY KEY', '', constraint_name)"
    held = listed("table_constraints", "table_schema", named)
    gold = {table.bare_name: table for table in declared if table.layer == "gold"}
    yield {
        table.name: [
            *(f"ALTER COLUMN {quoted(column)} SET NOT NULL" for column in table.key),
            f"ADD CONSTRAINT {quoted(f'{name}_pk')} PRIMARY KEY ({', '.join(map(quoted, table.key))})",
        ]
        for name, table in gold.items()
        if (table.name, "") not in held
    }
    yield {
        table.name: [
            f"ADD CONSTRAINT {quoted(f'{name}_{column}_fk')} FOREIGN KEY ({quoted(column)}) "
            f"REFERENCES {tables.sql_name(gold[other].name)} ({quoted(gold[other].key[0])})"
            for column, other in table.refers_to.items()
            if (table.name, f"{name}_{column}_fk") not in held
        ]
        for name, table in gold.items()
    }
