"""Judging every row of the touched groups, and making silver's tables match."""

from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from operator import or_
from threading import Lock

from retail_lake.lakehouse.frames.joins import union
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.graph.building import Build
from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.scratch import Found, Staged
from retail_lake.lakehouse.spark import Column, DataFrame, F
from retail_lake.lakehouse.steps import both
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.silver import mending, orders, outcomes, partners
from retail_lake.silver.erased import as_nobodys
from retail_lake.silver.extras import carried, with_own_names
from retail_lake.silver.identity import verdicts
from retail_lake.silver.parsing import needs_parsing_for_its_groups, roles_with_values
from retail_lake.silver.records import SilverTable
from retail_lake.silver.touched import Finder, Touched
from retail_lake.state.erasures import has_erased
from retail_lake.state.work import Work

# Above this, one more action costs less than shuffling every row to find the few that are contested.
MANY_ROWS = 250_000


@dataclass(frozen=True)
class Judge:
    finder: Finder
    build: Build
    only_finds: bool = False
    # By table, its touched groups, and their rows with a verdict each.
    _judged: dict[str, tuple[Touched, DataFrame]] = field(default_factory=dict)
    _one_at_a_time: Lock = field(default_factory=Lock)

    def update(self, table: Table) -> None:
        if isinstance(table, SilverTable):
            self._judge(table)
        elif table.name in outcomes.HOLDS and self._judged:
            self.build.steps.run(table.name, partial(self._set_aside, table))

    def _judge(self, table: SilverTable) -> None:
        steps, finder, restated, feeds = self.build.steps, self.finder, None, self.finder.feeds_of(table)
        if any(feed.partners or needs_parsing_for_its_groups(table, feed) for feed in feeds):
            finder, restated = steps.run(f"find groups of {table.bare_name}", partial(self._with_partners, table))
        if not finder.may_touch(table):
            return
        groups = steps.run(f"parse {table.bare_name}", partial(finder.touched, table))
        values = partners.with_published_values(self.build, table, feeds[0], groups.staged) if restated else None
        self.build.touched[table.bare_name] = values or groups.staged
        if not self.only_finds:
            steps.run(table.name, partial(self._accept, groups))

    def _with_partners(self, table: SilverTable) -> tuple[Finder, Staged | None]:
        feeds = self.finder.feeds_of(table)
        restated = partners.restated(self.build, table, feeds) if self.finder.groups else None
        return self.finder.for_table(table, partners.lookups(self.build, feeds), restated), restated

    def _accept(self, groups: Touched) -> None:
        work, merger = self.finder.work, self.build.merger
        rows, held = both(partial(_with_verdicts, groups, work, merger), partial(self._held, groups.table, [groups]))
        merger.match(groups.table, _accepted(rows, groups, work), held)
        self._judged[groups.table.name] = groups, rows

    @cached_property
    def _not_accepted(self) -> Found:
        return self.build.search.shared(union(outcomes.set_aside(rows, of.table) for of, rows in self._judged.values()))

    def _set_aside(self, table: Table) -> None:
        with self._one_at_a_time:
            rows = self._not_accepted
        own = f"SELECT {', '.join(table.columns)} FROM set_aside WHERE {outcomes.HOLDS[table.name]}"
        held = self._held(table, [of for of, _ in self._judged.values()])
        self.build.merger.match(table, self.build.search.find(own, set_aside=rows), held)

    def _held(self, table: Table, touched: list[Touched]) -> Found | None:
        """None if the table is made whole."""
        if table.name not in self.build.published:
            return None
        parsed = {f"parsed_{groups.table.bare_name}": groups.staged for groups in touched}
        rows = " UNION ALL ".join(f"SELECT feed AS _feed, source_row AS _row FROM {name}" for name in parsed)
        nearby = Ranges.covering(batch for staged in parsed.values() for batch in staged.batches("source_row"))
        return self.build.search.find(
            f"SELECT held.* FROM held JOIN ({rows}) AS judged ON feed = _feed AND source_row = _row",
            held=self.build.stored(table.bare_name).within("source_row", nearby),
            **parsed,
        )


def _is_withdrawn(groups: Touched, work: Work) -> Column:
    retired = [delivery for feed in groups.feeds for delivery in work.retired(feed.name)]
    rows = {feed.name: cut for feed in groups.feeds if (cut := work.retired_rows(feed.name))}
    is_cut = [(F.col("feed") == feed) & F.col("source_row").isin(cut) for feed, cut in rows.items()]
    return reduce(or_, is_cut, F.col("delivery").isin(retired) if retired else F.lit(False))


def _with_verdicts(groups: Touched, work: Work, merger: Merger) -> DataFrame:
    is_withdrawn = _is_withdrawn(groups, work)
    ahead = (lambda rows: merger.scratch.stage(rows).rows) if groups.staged.count > MANY_ROWS else None
    extras = [*map(carried, groups.extras)]
    found = verdicts(groups.rows.where(~is_withdrawn), groups.table, groups.feeds, extras, ahead)
    if groups.in_their_place is not None:
        lost, later = groups.rows.where("_lost_in IS NOT NULL"), groups.in_their_place.where(~is_withdrawn)
        found = outcomes.with_resent(found, mending.mended(lost, later, groups.table))
    return outcomes.judged(groups.rows, merger.scratch.stage(found).rows, is_withdrawn)


def _accepted(judged: DataFrame, groups: Touched, work: Work) -> DataFrame:
    rows, present = outcomes.accepted(judged, groups.table, groups.extras), work.ledger.present_columns
    if has_erased(work.ledger):
        rows = as_nobodys(rows, groups.table, [*map(carried, groups.extras)])
    if feeds := [
        f.name for f in groups.feeds if orders.needs_settling(f, roles_with_values(f, present.get(f.name, ())))
    ]:
        rows = orders.settled(rows, feeds, [*map(carried, groups.extras)])
    rows = rows.drop("place")
    rows = rows.withColumnsRenamed({**groups.table.stored_as}) if groups.table.stored_as else rows
    return with_own_names(rows, groups.extras, groups.table.name)
