"""Which silver tables a lake has."""

from collections.abc import Collection, Iterable

from retail_lake.config import Feed
from retail_lake.config.kinds import KINDS
from retail_lake.lakehouse.graph.declaring import tables_of
from retail_lake.silver.outcomes import HOLDS
from retail_lake.silver.records import SilverTable
from retail_lake.silver.table_feeds import table_of


def silver_tables(feeds: Iterable[Feed] = ()) -> list[SilverTable]:
    """Those that every lake has, and those that these feeds add."""
    feeds = [*feeds]
    kinds = {*KINDS, *(feed.kind for feed in feeds)}
    ours = [table for table in of_every_kind() if table.kinds[0] in kinds]
    return [*ours, *(table_of(feed) for feed in feeds if feed.kind == "table")]


def table_for(feed: Feed) -> SilverTable:
    return next(table for table in silver_tables([feed]) if table.is_of(feed))


def of_every_kind() -> list[SilverTable]:
    return [table for table in tables_of("retail_lake.silver") if isinstance(table, SilverTable)]


def lines_in(names: Collection[str]) -> dict[str, str]:
    """For each of these tables that holds accepted rows, by bare name: SQL for whether a row is a line of a file."""
    usual = {table.name: table.is_a_line for table in silver_tables()}
    held = sorted(name for name in names if name.startswith("silver/") and name not in HOLDS)
    return {name.removeprefix("silver/"): usual.get(name, "true") for name in held}
