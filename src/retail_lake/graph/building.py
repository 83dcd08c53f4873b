"""Building a lake's tables for the work in hand."""

import os
from collections.abc import Mapping
from functools import partial

from retail_lake.bronze import tables as bronze
from retail_lake.bronze.erasure.rewriting import rewrite_bronze
from retail_lake.graph.own import whole_graph
from retail_lake.lakehouse.graph.building import Build
from retail_lake.lakehouse.graph.guarding import update_own
from retail_lake.lakehouse.graph.loading import OwnTable
from retail_lake.lakehouse.graph.walking import walk
from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.silver.groups import TouchedGroups
from retail_lake.silver.judging import Judge
from retail_lake.silver.touched import Finder
from retail_lake.silver.values.exchange import Exchange
from retail_lake.state.erasures import unfinished
from retail_lake.state.lake import Lake
from retail_lake.state.runs import Layer
from retail_lake.state.work import Work, feeds_of


def build(
    lake: Lake, work: Work, own: Mapping[str, OwnTable], merger: Merger, steps: Steps, layers: tuple[Layer, ...]
) -> Mapping[str, Staged]:
    """Returns, by silver table, every row that its touched groups have ever had."""
    exchange = Exchange(lake.settings.currency, work.rates, work.rates_changed_since)
    graph = whole_graph(lake.settings, work, own, exchange)
    published = {} if work.is_everything else work.published_versions
    run = Build(graph, merger, steps, {name: at for name, at in published.items() if name not in work.redefined})
    if any(
        feed.kind == "products" and feed.currency in exchange.changed_since for feed in lake.settings.feeds.values()
    ):
        run.updated.add("products")  # Its costs have another worth.
    if "bronze" in layers:
        landed = [table for table in graph.values() if table.layer == "bronze"]
        walk(landed, partial(bronze.update, lake, work, steps), steps.at_a_time)
    if layers == ("bronze",):
        return {}
    if "silver" in layers and unfinished(work.ledger):
        steps.run("erase", partial(rewrite_bronze, lake, work, merger))
    # Gold alone still needs to know what silver's groups were.
    find = partial(TouchedGroups.find, merger.search, work, feeds_of(lake.settings, work.ledger))
    groups = None if work.is_everything else steps.run("find groups", find)
    judge = Judge(Finder(lake, work, merger.search, groups), run, only_finds="silver" not in layers)

    def update_gold(table: Table) -> None:
        if table.bare_name not in own:
            return run.update(table)
        unborn = [feed for feed in lake.settings.feeds.values() if feed.name not in work.ledger.rows]
        empty = {name: feed for feed in unborn if (name := bronze.table(feed.name).bare_name) in table.reads}
        return update_own(run, own[table.bare_name], {n: bronze.rows(lake, work, feed) for n, feed in empty.items()})

    tables = [table for table in graph.values() if table.layer in {"silver", "gold"} & {*layers, "silver"}]
    # Where the engine plans on our own cores, any more would only slow the tables that others wait for.
    at_a_time = min(steps.at_a_time, os.cpu_count() or 1) if merger.search.at_hand else steps.at_a_time
    walk(tables, lambda table: judge.update(table) if table.layer == "silver" else update_gold(table), at_a_time)
    return run.touched
