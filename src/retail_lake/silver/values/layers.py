"""Reading many columns in a few projections.

Spark copies a whole row for each projection that it cannot fuse, so all columns take their first step together,
then their second. The steps are SQL, which reaches the engine in one call where a Column takes dozens.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from retail_lake.lakehouse.sql import literal
from retail_lake.notation.text import Rewrite

# A list of steps, each giving SQL by column name.
Reading = Sequence[Mapping[str, str]]

_TEXT_OR_PLACEHOLDER = re.compile(r"'(?:[^'\\]|\\.)*'|@")


def for_each(columns: Iterable[str], *steps: Mapping[str, str]) -> Reading:
    """In names, and in SQL outside quotes, `@` stands for each column."""

    def filled(sql: str, column: str) -> str:
        return _TEXT_OR_PLACEHOLDER.sub(lambda found: column if found[0] == "@" else found[0], sql)

    columns = list(columns)
    return [{filled(name, c): filled(sql, c) for c in columns for name, sql in step.items()} for step in steps]


def with_sql(rows: DataFrame, **columns: str) -> DataFrame:
    # Spark Connect fails on a projection of no columns.
    return rows.withColumns({name: F.expr(sql) for name, sql in columns.items()}) if columns else rows


def read_all(rows: DataFrame, *readings: Reading) -> DataFrame:
    for steps in zip_longest(*readings, fillvalue={}):
        rows = with_sql(rows, **{name: sql for step in steps for name, sql in step.items()})
    return rows


def rewritten(value: str, *rewrites: Rewrite) -> str:
    """Regular expressions applied in turn. Each uses the last one's result once, so the SQL stays small."""
    for pattern, replacement in rewrites:
        value = f"regexp_replace({value}, {literal(pattern)}, {literal(replacement)})"
    return value
