"""Judging every row of the touched groups, and making silver's tables match."""

from dataclasses import dataclass, field
from functools import partial, reduce
from operator import or_

from retail_lake.lakehouse.graph.building import Build
from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.spark import Column, DataFrame, F
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.silver import mending, orders, outcomes
from retail_lake.silver.extras import carried, with_own_names
from retail_lake.silver.identity import verdicts
from retail_lake.silver.parsing import roles_with_values
from retail_lake.silver.records import ROW, SilverTable
from retail_lake.silver.touched import Finder, Touched, union
from retail_lake.state.work import Work

OUTCOMES = {outcomes.REJECTS.name: outcomes.rejects, outcomes.DUPLICATES.name: outcomes.duplicates}


@dataclass(frozen=True)
class Judge:
    finder: Finder
    build: Build
    only_finds: bool = False
    # By table, its touched groups, and their rows with a verdict each.
    _judged: dict[str, tuple[Touched, DataFrame]] = field(default_factory=dict)

    def update(self, table: Table) -> None:
        steps = self.build.steps
        if isinstance(table, SilverTable) and self.finder.may_touch(table):
            groups = steps.run(f"parse {table.bare_name}", partial(self.finder.touched, table))
            self.build.touched[table.bare_name] = groups.staged
            if not self.only_finds:
                steps.run(table.name, partial(self._accept, groups))
        elif table.name in OUTCOMES and self._judged:
            steps.run(table.name, partial(self._set_aside, table))

    def _accept(self, groups: Touched) -> None:
        rows = _with_verdicts(groups, self.finder.work, self.build.merger)
        self._match(groups.table, _accepted(rows, groups, self.finder.work), [groups])
        self._judged[groups.table.name] = groups, rows

    def _set_aside(self, table: Table) -> None:
        wanted = union([OUTCOMES[table.name](rows, groups.table) for groups, rows in self._judged.values()])
        self._match(table, wanted, [groups for groups, _ in self._judged.values()])

    def _match(self, table: Table, wanted: DataFrame, touched: list[Touched]) -> None:
        is_whole = table.name not in self.build.published
        self.build.merger.match(table, wanted, None if is_whole else partial(_rows_of, touched))


def _is_withdrawn(groups: Touched, work: Work) -> Column:
    retired = [delivery for feed in groups.feeds for delivery in work.retired(feed.name)]
    rows = {feed.name: cut for feed in groups.feeds if (cut := work.retired_rows(feed.name))}
    is_cut = [(F.col("feed") == feed) & F.col("source_row").isin(cut) for feed, cut in rows.items()]
    return reduce(or_, is_cut, F.col("delivery").isin(retired) if retired else F.lit(False))


def _with_verdicts(groups: Touched, work: Work, merger: Merger) -> DataFrame:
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
