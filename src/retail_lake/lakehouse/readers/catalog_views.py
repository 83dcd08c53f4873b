"""Views in a catalog, for SQL editors and BI tools.

Each table has a view `published_<table>` of one version, and all other views read those. So a new run changes only a
few short views, and a table whose versions are hidden changes only its own.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain

from pyspark.errors import AnalysisException
from sqlglot.errors import SqlglotError

from retail_lake.lakehouse.errors import SettingsError, one_line
from retail_lake.lakehouse.readers.spark_reader import by_either_name, for_spark
from retail_lake.lakehouse.sql import literal
from retail_lake.lakehouse.steps import at_once
from retail_lake.lakehouse.tables.access import explaining_refusals
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.declaration import bare_name

# A digest of each view's definition, as it was last made.
MADE = "_views.json"


def published(table: str) -> str:
    """In the table's own schema, so that it shows nobody what they could not read."""
    return table.replace("/", "/published_")


@contextmanager
def _naming(view: str) -> Iterator[None]:
    """Not all that DuckDB runs has a translation."""
    try:
        with explaining_refusals():
            yield
    except (AnalysisException, SqlglotError) as error:
        raise SettingsError(f"Spark cannot make the view `{view.partition('/')[2]}`: {one_line(error)}") from error


def define_views(
    tables: CatalogTables, views: Mapping[str, str], versions: Mapping[str, int], comments: Mapping[str, str]
) -> None:
    """Make the catalog's views show those `versions`. `views` are queries in DuckDB's dialect, by `layer/view`.

    A view may select from those before it, which are written out in it so that all can be made side by side.
    One that an earlier call made, and this lacks, is dropped.
    """
    of_tables = {published(name): select for name, select in tables.selects(versions).items()}
    for name in of_tables.keys() & {*views, *versions}:
        raise SettingsError(f"The name `{bare_name(name)}` is kept for the view of a published table. Choose another.")
    queries = dict(of_tables)
    relations = by_either_name({name: tables.select(published(name)) for name in versions})
    for name, sql in views.items():
        with _naming(name):
            queries[name] = relations[bare_name(name)] = for_spark(sql, relations)
    # A run that was killed as it wrote the file may have left it empty.
    made = json.loads((tables.files.exists(MADE) and tables.files.read(MADE)) or "{}")
    wanted = {name: hashlib.sha256(f"{sql} {comments.get(name)}".encode()).hexdigest() for name, sql in queries.items()}
    present = {*chain(*at_once(partial(_views_in, tables), {name.split("/")[0] for name in queries}))}
    due = [name for name in queries if name not in present or made.get(name) != wanted[name]]

    def make(name: str) -> None:
        with _naming(name):
            _make(tables, name, queries[name], comments.get(name), is_there=name in present)

    if due:  # Until all are made, nobody knows what these hold.
        tables.files.write(MADE, json.dumps(made | dict.fromkeys(due)).encode())
    at_once(make, [name for name in due if name in of_tables])
    at_once(make, [name for name in due if name in views])
    for name in made.keys() - queries.keys():
        tables.spark.sql(f"DROP VIEW IF EXISTS {tables.sql_name(name)}")
    if due or made != wanted:
        tables.files.write(MADE, json.dumps(wanted).encode())


def _make(tables: CatalogTables, name: str, query: str, comment: str | None, *, is_there: bool) -> None:
    """A view that is altered keeps its grants. One that is replaced would lose them."""
    view = tables.sql_name(name)
    if not is_there:
        tables.spark.sql(f"CREATE VIEW {view} {f'COMMENT {literal(comment)}' if comment else ''} AS {query}")
        return
    tables.spark.sql(f"ALTER VIEW {view} AS {query}")
    if comment and tables.information_schema:
        tables.spark.sql(f"COMMENT ON TABLE {view} IS {literal(comment)}")
    elif comment:  # Open-source Spark refuses that of a view.
        tables.spark.sql(f"ALTER VIEW {view} SET TBLPROPERTIES ('comment' = {literal(comment)})")


def _views_in(tables: CatalogTables, layer: str) -> list[str]:
    tables.create_schema(layer)
    # Not SHOW VIEWS, which Databricks allows only in the session's current catalog.
    rows = tables.spark.sql(f"SHOW TABLES IN {tables.schema_name(layer)}").collect()
    return [f"{layer}/{row['tableName']}" for row in rows if not row["isTemporary"]]
