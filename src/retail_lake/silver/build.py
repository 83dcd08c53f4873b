"""The silver step: judge every row of the touched groups, and make the tables match."""

from collections.abc import Mapping
from functools import partial, reduce
from operator import or_

from retail_lake.lakehouse.merge import Merger, Target
from retail_lake.lakehouse.spark import Column, DataFrame, F
from retail_lake.lakehouse.steps import Steps
from retail_lake.silver import inventory, mending, orders, outcomes, products, sales, shipments
from retail_lake.silver.extras import carried, with_own_names
from retail_lake.silver.identity import verdicts
from retail_lake.silver.parsing import roles_with_values
from retail_lake.silver.records import ROW
from retail_lake.silver.revisits import DUPLICATES, REJECTS
from retail_lake.silver.touched import Finder, Touched, union
from retail_lake.state.work import Work

TABLES = (sales.TABLE, inventory.TABLE, shipments.TABLE, products.TABLE)


def find_touched(finder: Finder, steps: Steps) -> dict[str, Touched]:
    """By silver table; one that nothing touches is left out."""
    tables = {f"parse {table.name.split('/')[1]}": table for table in TABLES if finder.may_touch(table)}
    found = steps.side_by_side({step: partial(finder.touched, table) for step, table in tables.items()})
    return {touched.table.name: touched for touched in found.values()}


def build(touched: Mapping[str, Touched], work: Work, merger: Merger, steps: Steps) -> None:
    def match(name: str, wanted: DataFrame, groups: list[Touched]) -> None:
        table = groups[0].table
        key, at = (table.key, table.occurred_at) if name == table.name else (ROW, "occurred_at")
        part = None if work.is_everything else partial(_rows_of, groups)
        merger.match(Target(name, key, ordered_by="source_row", in_step=("load_id", *filter(None, [at]))), wanted, part)

    def own_table(groups: Touched) -> DataFrame:
        rows = _judged(groups, work, merger)
        match(groups.table.name, _accepted(rows, groups, work), [groups])
        return rows

    judged = steps.side_by_side({name: partial(own_table, groups) for name, groups in touched.items()})
    if judged:
        set_aside = {
            name: union([outcome(rows, touched[table].table) for table, rows in judged.items()])
            for name, outcome in ((REJECTS, outcomes.rejects), (DUPLICATES, outcomes.duplicates))
        }
        steps.side_by_side({name: partial(match, name, rows, [*touched.values()]) for name, rows in set_aside.items()})


def _is_withdrawn(groups: Touched, work: Work) -> Column:
    retired = [delivery for feed in groups.feeds for delivery in work.retired(feed.name)]
    rows = {feed.name: cut for feed in groups.feeds if (cut := work.retired_rows(feed.name))}
    is_cut = [(F.col("feed") == feed) & F.col("source_row").isin(cut) for feed, cut in rows.items()]
    return reduce(or_, is_cut, F.col("delivery").isin(retired) if retired else F.lit(False))


def _judged(groups: Touched, work: Work, merger: Merger) -> DataFrame:
    is_withdrawn = _is_withdrawn(groups, work)
    found = verdicts(groups.rows.where(~is_withdrawn), groups.table, groups.feeds, [*map(carried, groups.extras)])
    if groups.in_their_place is not None:
        lost, later = groups.rows.where("_lost_in IS NOT NULL"), groups.in_their_place.where(~is_withdrawn)
        found = outcomes.with_resent(found, mending.mended(lost, later, groups.table))
    return outcomes.judged(groups.rows, merger.scratch.stage(found).rows, is_withdrawn)


def _accepted(judged: DataFrame, groups: Touched, work: Work) -> DataFrame:
    rows, present = outcomes.accepted(judged, groups.table, groups.extras), work.ledger.present_columns
    if feeds := [
        f.name for f in groups.feeds if orders.needs_settling(f, roles_with_values(f, present.get(f.name, ())))
    ]:
        rows = orders.settled(rows, feeds, [*map(carried, groups.extras)])
    return with_own_names(rows.drop("place"), groups.extras)


def _rows_of(touched: list[Touched], held: DataFrame) -> DataFrame:
    nearby = reduce(or_, [F.expr(groups.ranges("source_row").sql("source_row")) for groups in touched])
    return held.where(nearby).join(union([groups.rows.select(*ROW) for groups in touched]), list(ROW), "left_semi")
