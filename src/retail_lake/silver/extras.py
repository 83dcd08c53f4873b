"""The user's extra columns. They travel under a prefix, and lose it in each table where their own name is free."""

from collections.abc import Iterable, Sequence

from retail_lake.config import Feed
from retail_lake.config.kinds import ADDED_TO_GOLD
from retail_lake.intake import Ledger
from retail_lake.lakehouse.spark import DataFrame


def carried(name: str) -> str:
    return f"extra_{name}"


def extras_of(feeds: Iterable[Feed], ledger: Ledger) -> list[str]:
    """Names that differ only in case are one column."""
    names = sorted(name for feed in feeds for name in ledger.extra_columns.get(feed.name, ()))
    return list({name.lower(): name for name in names}.values())


def with_own_names(rows: DataFrame, extras: Sequence[str]) -> DataFrame:
    """A column of ours that is younger than users' extra columns gives way to one, and starts with `_`."""
    if not extras:
        return rows
    for name in ADDED_TO_GOLD.keys() & map(str.lower, extras) & set(rows.columns):
        rows = rows.withColumnRenamed(name, f"_{name}")
    taken = {column.lower() for column in rows.columns}
    return rows.withColumnsRenamed({carried(name): name for name in extras if name.lower() not in taken})


def with_carried_names(rows: DataFrame, extras: Sequence[str]) -> DataFrame:
    if not extras:
        return rows
    present = {column.lower(): column for column in rows.columns}
    renames = {present[name.lower()]: carried(name) for name in extras if carried(name).lower() not in present}
    return rows.withColumnsRenamed(renames)
