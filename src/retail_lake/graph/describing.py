"""What a catalog is told of a lake's tables, besides their rows and comments."""

from collections.abc import Mapping
from functools import cache

from retail_lake.bronze import tables as bronze
from retail_lake.bronze.erasure.columns import personal_columns
from retail_lake.graph.own import whole_graph
from retail_lake.intake.formats.headers import match_key
from retail_lake.lakehouse.graph.loading import OwnTable
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.describing import IsPersonal, add_keys_and_tags, cluster
from retail_lake.silver.extras import carried
from retail_lake.silver.records import SilverTable
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work, feeds_of

# Personal in a user's own table too.
IN_ANY_TABLE = ("customer_id", "cashier_id")


def _is_personal(lake: Lake, work: Work, graph: Mapping[str, Table]) -> IsPersonal:
    """Our columns say so themselves. Of the user's, the feeds that a table is made from say."""
    feeds = feeds_of(lake.settings, work.ledger)
    by_feed = cache(lambda: personal_columns(feeds, work.ledger))

    def is_personal(table: Table, column: str) -> bool:
        is_the_users = column not in (bronze.LINEAGE if table.layer == "bronze" else table.columns)
        if not is_the_users:
            return table.columns[column].is_personal
        source = graph.get(table.restates or table.passes_on or table.bare_name)
        own = [
            feed
            for feed in feeds
            if (source.is_of(feed) if isinstance(source, SilverTable) else table.name == bronze.table(feed.name).name)
        ]
        keys = {match_key(column), match_key(column.removeprefix(carried("")))}
        return column in IN_ANY_TABLE or any(keys & by_feed()[feed.name] for feed in own)

    return is_personal


def describe(lake: Lake, work: Work, own: Mapping[str, OwnTable], steps: Steps) -> list[str]:
    """Comes before the audit, since some of it is a commit. Returns notes on what the catalog refused."""
    if not isinstance(tables := lake.tables, CatalogTables):
        return []
    graph = whole_graph(lake.settings, work, own)

    def step() -> list[str]:
        cluster(tables, graph.values())
        return add_keys_and_tags(tables, graph.values(), _is_personal(lake, work, graph))

    return steps.run("describe", step)
