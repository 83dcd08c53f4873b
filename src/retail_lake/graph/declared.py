"""Our tables, as their modules declare them and as one lake has them."""

import inspect
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from retail_lake.bronze import tables as bronze
from retail_lake.config import Feed, Settings
from retail_lake.gold.dim_product_history import NAME as HISTORY
from retail_lake.gold.facts import as_stored
from retail_lake.intake import Ledger
from retail_lake.lakehouse.graph.declaring import tables_of
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.silver.declared import silver_tables
from retail_lake.silver.extras import extras_of
from retail_lake.silver.outcomes import DUPLICATES, REJECTS
from retail_lake.silver.parsing import roles_with_values
from retail_lake.silver.partners import partners_of
from retail_lake.silver.records import SilverTable
from retail_lake.silver.values.exchange import Exchange
from retail_lake.state.work import feeds_of


def gold_of_any_lake() -> tuple[Table, ...]:
    return tables_of("retail_lake.gold")


def facts_among(names: Collection[str]) -> list[Table]:
    return [table for table in gold_of_any_lake() if table.restates and table.name in names]


def gold_tables(feeds: Iterable[Feed] = (), unread: Collection[str] = ()) -> list[Table]:
    """Those whose inputs a lake with these feeds has. None reads one of `unread` unless it must."""
    silver = {table.bare_name for table in silver_tables(feeds) if table.kinds != ("table",)}
    known = silver | {table.bare_name for table in gold_of_any_lake()}
    tables = [table for table in gold_of_any_lake() if known >= {*table.reads}]
    return [table.reading({*silver, *(one.bare_name for one in tables)} - {*unread}) for table in tables]


def our_tables(feeds: Collection[Feed] = (), landed: Iterable[str] = ()) -> list[Table]:
    """Of a lake with these feeds, and the bronze tables of those that have `landed`."""
    silver = silver_tables(feeds)
    set_aside = [replace(table, reads=tuple(one.bare_name for one in silver)) for table in (REJECTS, DUPLICATES)]
    return [*map(bronze.table, landed), *silver, *set_aside, *gold_tables(feeds)]


def _with_its_inputs(silver: SilverTable, feeds: Collection[Feed], landed: Collection[str]) -> Table:
    own = [feed for feed in feeds if silver.is_of(feed)]
    of_bronze = [bronze.table(feed.name).bare_name for feed in own if feed.name in landed]
    return replace(silver, reads=(*of_bronze, *partners_of(own)))


def as_rows_flow(feeds: Collection[Feed], landed: Collection[str]) -> list[Table]:
    """For a drawing. Rows are set aside with silver's, but they come from bronze."""
    first = [*map(bronze.table, landed)]
    set_aside = [replace(table, reads=tuple(one.bare_name for one in first)) for table in (REJECTS, DUPLICATES)]
    silver = [_with_its_inputs(table, feeds, landed) for table in silver_tables(feeds)]
    return [*first, *silver, *set_aside, *gold_tables(feeds)]


def _given(table: Table, **values: object) -> Table:
    """Its functions get those of the values that they ask for."""
    for name in ("transform", "touched"):
        if (one := getattr(table, name)) and (asked := values.keys() & inspect.signature(one).parameters.keys()):
            table = replace(table, **{name: partial(one, **{key: values[key] for key in asked})})  # type: ignore[arg-type]
    return table


def have_costs(feeds: Iterable[Feed], ledger: Ledger) -> bool:
    """Whether one of them is a catalogue with a Cost."""
    catalogues = (feed for feed in feeds if feed.kind == "products")
    return any("unit_cost" in roles_with_values(feed, ledger.present_columns.get(feed.name, ())) for feed in catalogues)


def tables_of_a_lake(settings: Settings, ledger: Ledger, exchange: Exchange | None = None) -> dict[str, Table]:
    """By bare name. A feed has a bronze table once it has rows, and silver reads only those."""
    feeds = feeds_of(settings, ledger)
    landed = [feed for feed in feeds if feed.name in ledger.rows]
    first = [bronze.table(f.name, [*f.source.columns, *ledger.extra_columns.get(f.name, ())]) for f in landed]
    tables = {table.bare_name: table for table in (*first, *our_tables(feeds))}
    silver = {table.bare_name: table for table in silver_tables(feeds)}
    tables |= {name: _with_its_inputs(table, feeds, ledger.rows) for name, table in silver.items()}
    for table in gold_tables(feeds, unread=() if have_costs(landed, ledger) else (HISTORY,)):
        table = replace(table, cluster_by=("date_key",)) if settings.liquid_clustering and table.restates else table
        tables[table.bare_name] = table = _given(table, exchange=exchange, calendar=settings.calendar)
        if (source := table.restates or table.passes_on) in table.reads:
            extras = extras_of(filter(silver[source].is_of, landed), ledger)
            tables[table.bare_name] = as_stored(table, settings.partition_by, extras)
    return tables
