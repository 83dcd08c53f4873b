"""Our tables, as their modules declare them and as one lake has them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from retail_lake.bronze import tables as bronze
from retail_lake.config import Settings
from retail_lake.config.kinds import KindName
from retail_lake.gold.facts import as_stored
from retail_lake.intake import Ledger
from retail_lake.lakehouse.graph.declaring import tables_of
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.silver.extras import extras_of
from retail_lake.silver.outcomes import DUPLICATES, REJECTS
from retail_lake.silver.records import SilverTable, silver_tables
from retail_lake.state.work import feeds_of


def gold_tables() -> tuple[Table, ...]:
    return tables_of("retail_lake.gold")


def our_tables(feeds: Iterable[str] = ()) -> list[Table]:
    """With the bronze tables of `feeds`."""
    sources = tuple(table.bare_name for table in silver_tables())
    set_aside = [replace(table, reads=sources) for table in (REJECTS, DUPLICATES)]
    return [*map(bronze.table, feeds), *silver_tables(), *set_aside, *gold_tables()]


def _reading_their_feeds(silver: SilverTable, kinds: Mapping[str, KindName]) -> Table:
    feeds = [feed for feed, kind in kinds.items() if kind in silver.kinds]
    return replace(silver, reads=tuple(bronze.table(feed).bare_name for feed in feeds))


def as_rows_flow(kinds: Mapping[str, KindName]) -> list[Table]:
    """For a drawing, given each feed's kind. Rows are set aside with silver's, but they come from bronze."""
    landed = [*map(bronze.table, kinds)]
    set_aside = [replace(table, reads=tuple(one.bare_name for one in landed)) for table in (REJECTS, DUPLICATES)]
    return [*landed, *(_reading_their_feeds(table, kinds) for table in silver_tables()), *set_aside, *gold_tables()]


def tables_of_a_lake(settings: Settings, ledger: Ledger) -> dict[str, Table]:
    """By bare name. A feed has a bronze table once it has rows, and silver reads only those."""
    feeds = [feed for feed in feeds_of(settings, ledger) if feed.name in ledger.rows]
    landed = {f.name: bronze.table(f.name, [*f.source.columns, *ledger.extra_columns.get(f.name, ())]) for f in feeds}
    tables = {table.bare_name: table for table in (*landed.values(), *our_tables())}
    for silver in silver_tables():
        own = [feed for feed in feeds if feed.kind in silver.kinds]
        tables[silver.bare_name] = _reading_their_feeds(silver, {feed.name: feed.kind for feed in own})
        for fact in (table for table in gold_tables() if table.restates == silver.bare_name):
            tables[fact.bare_name] = as_stored(fact, settings.partition_by, extras_of(own, ledger))
    return tables
