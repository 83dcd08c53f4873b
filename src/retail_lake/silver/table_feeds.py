"""Feeds of the kind `table`: a silver table each, with the columns that the settings name."""

from collections.abc import Collection
from functools import partial

from retail_lake.config import Feed
from retail_lake.config.table_feeds import OwnColumn
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Field, Text
from retail_lake.silver.extras import carried
from retail_lake.silver.records import KEY, OF_ANY_ROW, Lookups, Sameness, SilverTable, checked, key_of
from retail_lake.silver.values.layers import read_all, with_sql
from retail_lake.silver.values.text import is_damaged
from retail_lake.silver.values.typed import STORED, as_text, typed

# By type, the reason for each fault.
_REASONS = {
    "number": {"invalid": "invalid_value", "ambiguous": "ambiguous_number", "too_large": "value_too_large"},
    **{kind: {"invalid": "invalid_date", "ambiguous": "ambiguous_date"} for kind in ("date", "timestamp")},
    "boolean": {"invalid": "invalid_value"},
}


def stored_name(column: OwnColumn) -> str:
    return carried(column.name) if column.name.lower() in OF_ANY_ROW else column.name


def _rules(feed: Feed) -> list[Rule]:
    tests: dict[str, list[str]] = {"column_not_kept": ["_was_not_kept"], "missing_key": []}
    for column in feed.own_columns.values():
        if column.is_key:
            has_no_text = "true" if column.type == "text" else f"{column.role}_fault IS NULL"
            tests["missing_key"].append(f"{column.role} IS NULL AND {has_no_text}")
        if column.is_key and column.type == "text":
            tests.setdefault("damaged_id", []).append(is_damaged(column.role))
        for fault, reason in _REASONS.get(column.type, {}).items():
            tests.setdefault(reason, []).append(f"{column.role} IS NULL AND {column.role}_fault <=> '{fault}'")
    return [Rule(reason, F.expr(" OR ".join(any_of))) for reason, any_of in tests.items()]


def parse(rows: DataFrame, feed: Feed, _: Lookups, given: Collection[str]) -> DataFrame:
    """A value that is not of its type rejects its row, since a blank for it could change a joined line's money."""
    columns = feed.own_columns.values()
    needed = [role for (role,) in feed.shape.required]
    rows = with_sql(rows, _was_not_kept=" OR ".join(f"{role} IS NULL" for role in needed))
    rows = read_all(rows, *(typed(feed, column.type, [column.role], is_key=column.is_key) for column in columns))
    key = key_of(*(as_text(column.role, column.type) for column in columns if column.is_key))
    return checked(with_sql(rows, **{KEY: key}), feed, _rules(feed))


def _as_partner(feed: Feed, rows: DataFrame) -> DataFrame:
    texts = {column.role: as_text(quoted(stored_name(column)), column.type) for column in feed.own_columns.values()}
    return rows.selectExpr(KEY, *(f"{sql} AS {role}" for role, sql in texts.items()))


def table_of(feed: Feed) -> SilverTable:
    columns = feed.own_columns.values()
    return SilverTable(
        f"silver/{feed.name}",
        kinds=("table",),
        parse=parse,
        grain=f"One row per {' and '.join(feed.key)}.",
        columns={
            **{stored_name(column): Field(STORED[column.type], f"The file's {column.header}.") for column in columns},
            KEY: Text("The key as one text."),
            **OF_ANY_ROW,
        },
        stored_as={column.role: stored_name(column) for column in columns},
        sameness=Sameness(facts=tuple(column.role for column in columns), is_a_list=True),
        group=KEY,
        as_partner=partial(_as_partner, feed),
    )
