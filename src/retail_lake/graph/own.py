"""The user's own tables, checked against ours and each other before anything is written."""

import re
from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from retail_lake.config import Settings, refuse_unknown
from retail_lake.graph.declared import gold_of_any_lake, our_tables, tables_of_a_lake
from retail_lake.lakehouse.graph.loading import OwnTable, load
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.silver.values.exchange import Exchange
from retail_lake.state.closings import OF_CLOSINGS
from retail_lake.state.runs import RUNS
from retail_lake.state.work import Work


def _by_name(found: list[OwnTable], taken: set[str]) -> dict[str, OwnTable]:
    tables: dict[str, OwnTable] = {}
    for own in found:
        name = own.table.bare_name
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise own.wrong(f"`{name}` becomes a table's name, so use only lower-case letters, digits and _")
        if name in taken or name.startswith("bronze_"):
            raise own.wrong(f"the name `{name}` is taken by one of Retail Lake's tables; choose another")
        if (other := tables.setdefault(name, own)).table is not own.table:
            raise own.wrong(f"the name `{name}` is taken by {other.file}, line {other.line}; choose another")
    return tables


def own_tables(settings: Settings) -> dict[str, OwnTable]:
    """By bare name. A wrong one is a SettingsError with its file and line."""
    if not settings.tables:
        return {}
    ours = [table.bare_name for table in our_tables(settings.feeds.values(), settings.feeds)]
    tables = _by_name(
        load(Path(settings.tables)), {*ours, *(table.bare_name for table in (*gold_of_any_lake(), RUNS, *OF_CLOSINGS))}
    )
    for name, own in tables.items():
        if not own.table.reads:
            raise own.wrong(f"`{name}` reads no table; give it an argument named for one, such as fact_sales")
        try:
            refuse_unknown("table", own.table.reads, [*ours, *tables])
        except ValueError as error:
            raise own.wrong(f"`{name}` reads an {error}") from None
    try:
        TopologicalSorter({name: own.table.reads for name, own in tables.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise tables[cycle[0]].wrong(f"tables cannot read each other in a cycle: {' reads '.join(cycle)}") from None
    return tables


def whole_graph(
    settings: Settings, work: Work, own: Mapping[str, OwnTable], exchange: Exchange | None = None
) -> dict[str, Table]:
    """Our tables and the user's, by bare name."""
    return tables_of_a_lake(settings, work.ledger, exchange) | {name: mine.table for name, mine in own.items()}


def with_own_tables(work: Work, own: Mapping[str, OwnTable]) -> Work:
    """Adds to the work that the inbox holds."""
    now = {
        mine.table.name: {"reads": [*mine.table.reads], "grain": mine.table.grain, "source": mine.source}
        for mine in own.values()
    }
    redefined = {name for name in {*now, *work.own_tables} if now.get(name) != work.own_tables.get(name)}
    return replace(work, own_tables=now, redefined=frozenset(redefined))
