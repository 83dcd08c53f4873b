"""The user's extra columns. They travel under a prefix, and lose it in each table where their own name is free."""

from collections.abc import Iterable, Sequence

from retail_lake.config import Feed
from retail_lake.config.kinds import ADDED_TO_GOLD
from retail_lake.intake import Ledger
from retail_lake.lakehouse.spark import Column, DataFrame, F


def carried(name: str) -> str:
    return f"extra_{name}"


def extras_of(feeds: Iterable[Feed], ledger: Ledger) -> list[str]:
    """Names that differ only in case are one column."""
    names = sorted(
        name
        for feed in feeds
        for name in ledger.extra_columns.get(feed.name, ())
        # A table's extra column may have been given a type since.
        if name.lower() not in (column.name.lower() for column in feed.own_columns.values())
    )
    return list({name.lower(): name for name in names}.values())


def giving_way(table: str, extras: Sequence[str]) -> set[str]:
    """A column of ours that is younger than users' extra columns gives way to one, and starts with `_`."""
    return {name for name in map(str.lower, extras) if table in ADDED_TO_GOLD.get(name, ())}


def our_name(rows: DataFrame, name: str) -> str:
    """What a stored table calls a column that may have given way."""
    return f"_{name}" if f"_{name}" in rows.columns else name


def our_column(rows: DataFrame, name: str) -> Column:
    return F.col(our_name(rows, name)).alias(name)


def with_own_names(rows: DataFrame, extras: Sequence[str], table: str) -> DataFrame:
    if not extras:
        return rows
    for name in giving_way(table, extras) & set(rows.columns):
        rows = rows.withColumnRenamed(name, f"_{name}")
    taken = {column.lower() for column in rows.columns}
    return rows.withColumnsRenamed({carried(name): name for name in extras if name.lower() not in taken})


def with_carried_names(rows: DataFrame, extras: Sequence[str]) -> DataFrame:
    if not extras:
        return rows
    present = {column.lower(): column for column in rows.columns}
    renames = {present[name.lower()]: carried(name) for name in extras if carried(name).lower() not in present}
    return rows.withColumnsRenamed(renames)
