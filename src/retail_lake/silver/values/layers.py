"""Reading many columns in a few projections.

Spark copies a whole row for each projection that it cannot fuse, so all columns take their first step together,
then their second. The steps are SQL, which reaches the engine in one call where a Column takes dozens.
"""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.notation.text import Rewrite

_TEXT_OR_PLACEHOLDER = re.compile(r"'(?:[^'\\]|\\.)*'|@")

# SQL by column name. In names, and in SQL outside quotes, `@` stands for the column that is being read.
Step = Mapping[str, str]


@dataclass(frozen=True)
class Reading:
    columns: Sequence[str]
    steps: Sequence[Step]
    # What the steps come to for a column that is always null. Most of a small run is planning, and this needs none.
    when_absent: Step = field(default_factory=dict)

    def steps_for(self, is_given: bool) -> Sequence[Step]:
        return self.steps if is_given else [self.when_absent]


def with_sql(rows: DataFrame, **columns: str) -> DataFrame:
    # Spark Connect fails on a projection of no columns.
    return rows.withColumns({name: F.expr(sql) for name, sql in columns.items()}) if columns else rows


def _for_column(step: Step, column: str) -> Step:
    def filled(sql: str) -> str:
        return _TEXT_OR_PLACEHOLDER.sub(lambda found: column if found[0] == "@" else found[0], sql)

    return {filled(name): filled(sql) for name, sql in step.items()}


def read_all(rows: DataFrame, *readings: Reading, given: Container[str] | None = None) -> DataFrame:
    """`given` are the columns that can have values, if not all can."""
    each_columns_steps = [
        [_for_column(step, column) for step in reading.steps_for(given is None or column in given)]
        for reading in readings
        for column in reading.columns
    ]
    for steps in zip_longest(*each_columns_steps, fillvalue={}):
        rows = with_sql(rows, **{name: sql for step in steps for name, sql in step.items()})
    return rows


def rewritten(value: str, *rewrites: Rewrite) -> str:
    """Regular expressions applied in turn. Each uses the last one's result once, so the SQL stays small."""
    for pattern, replacement in rewrites:
        value = f"regexp_replace({value}, {literal(pattern)}, {literal(replacement)})"
    return value
