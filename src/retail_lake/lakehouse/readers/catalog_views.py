"""Views in a catalog, for SQL editors and BI tools. They read the newest version of each table."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from pyspark.errors import AnalysisException
from sqlglot.errors import SqlglotError

from retail_lake.lakehouse.errors import SettingsError, one_line
from retail_lake.lakehouse.readers.spark_reader import for_spark
from retail_lake.lakehouse.sql import literal
from retail_lake.lakehouse.tables.access import explaining_refusals
from retail_lake.lakehouse.tables.catalog import QUESTIONS_AT_A_TIME, CatalogTables
from retail_lake.lakehouse.tables.declaration import bare_name, dotted

# A digest of each view's definition, as it was last made.
MADE = "_views.json"


@contextmanager
def _naming(view: str) -> Iterator[None]:
    """Not all that DuckDB runs has a translation."""
    try:
        with explaining_refusals():
            yield
    except (AnalysisException, SqlglotError) as error:
        raise SettingsError(f"Spark cannot make the view `{bare_name(view)}`: {one_line(error)}") from error


def define_views(
    tables: CatalogTables, views: Mapping[str, str], over: Iterable[str], comments: Mapping[str, str] | None = None
) -> None:
    """Make the catalog's views those of `views`: queries in DuckDB's dialect over the tables `over`, by `layer/view`.

    A view may select from those before it, which are written out in it so that all can be made side by side.
    Only a view that is new, changed or missing is made, since replacing one loses the grants on it.
    One that an earlier call made, and `views` lacks, is dropped.
    """
    comments = comments or {}
    relations = {
        alias: f"SELECT * FROM {tables.sql_name(name)}" for name in over for alias in (dotted(name), bare_name(name))
    }
    queries = {}
    for name, sql in views.items():
        with _naming(name):
            queries[name] = relations[bare_name(name)] = for_spark(sql, relations)
    # A run that was killed as it wrote the file may have left it empty.
    made = json.loads((tables.files.exists(MADE) and tables.files.read(MADE)) or "{}")
    wanted = {name: hashlib.sha256(f"{sql} {comments.get(name)}".encode()).hexdigest() for name, sql in queries.items()}
    present = {name for layer in {name.split("/")[0] for name in views} for name in _views_in(tables, layer)}

    def create(name: str) -> None:
        comment = f"COMMENT {literal(comments[name])}" if name in comments else ""
        with _naming(name):
            tables.spark.sql(f"CREATE OR REPLACE VIEW {tables.sql_name(name)} {comment} AS {queries[name]}")

    with ThreadPoolExecutor(QUESTIONS_AT_A_TIME) as pool:
        list(pool.map(create, [name for name in views if name not in present or made.get(name) != wanted[name]]))
    for name in made.keys() - views.keys():
        tables.spark.sql(f"DROP VIEW IF EXISTS {tables.sql_name(name)}")
    if made != wanted:
        tables.files.write(MADE, json.dumps(wanted).encode())


def _views_in(tables: CatalogTables, layer: str) -> list[str]:
    tables.create_schema(layer)
    # Not SHOW VIEWS, which Databricks allows only in the session's current catalog.
    rows = tables.spark.sql(f"SHOW TABLES IN {tables.schema_name(layer)}").collect()
    return [f"{layer}/{row['tableName']}" for row in rows if not row["isTemporary"]]
