"""Parsing all the bronze rows of the groups that a run's work touches.

Bronze never loses a row, so these rows name every customer, product and date that the groups have ever had.
That is what lets any step be repeated after a crash.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from retail_lake.bronze import tables as bronze
from retail_lake.config import Feed
from retail_lake.lakehouse.frames.joins import union
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.search import Search
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.silver.extras import extras_of
from retail_lake.silver.groups import TouchedGroups, present_columns
from retail_lake.silver.mending import MAY_HAVE_LOST_ITS_KEY
from retail_lake.silver.parsing import parsed
from retail_lake.silver.records import Lookups, SilverTable
from retail_lake.silver.values.exchange import Exchange
from retail_lake.silver.values.places import countries
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work, feeds_of


@dataclass(frozen=True)
class Touched:
    """The parsed rows of a table's touched groups."""

    table: SilverTable
    feeds: list[Feed]
    extras: list[str]
    staged: Staged
    # The parsed rows that later came to stand on the lines of rejects with no key, if there can be any.
    in_their_place: DataFrame | None

    @property
    def rows(self) -> DataFrame:
        return self.staged.rows


@dataclass(frozen=True)
class Finder:
    lake: Lake
    work: Work
    search: Search
    # None if all are touched.
    groups: TouchedGroups | None
    partners: Mapping[str, DataFrame] = field(default_factory=dict)

    def feeds_of(self, table: SilverTable) -> list[Feed]:
        return [feed for feed in feeds_of(self.lake.settings, self.work.ledger) if table.is_of(feed)]

    def for_table(self, table: SilverTable, partners: Mapping[str, DataFrame], restated: Staged | None) -> "Finder":
        """Once its partners are up to date."""
        finder, feeds = replace(self, partners=partners), self.feeds_of(table)
        if not self.groups:
            return finder
        extras = extras_of(feeds, self.work.ledger)
        groups = self.groups.of_table(
            table, feeds, restated, lambda rows, feed: finder._parsed(rows, table, feed, extras)
        )
        return replace(finder, groups=groups)

    def may_touch(self, table: SilverTable) -> bool:
        is_new = table.name not in self.work.published_versions
        return not self.groups or is_new or any(feed.name in self.groups.feeds for feed in self.feeds_of(table))

    def touched(self, table: SilverTable) -> Touched:
        feeds = self.feeds_of(table)
        extras = extras_of(feeds, self.work.ledger)
        # With no rows at all, the table still needs its columns.
        rows = self._bronze_rows(table) or {feeds[0].name: bronze.rows(self.lake, self.work, feeds[0]).limit(0)}
        feeds = [feed for feed in feeds if feed.name in rows]
        lost_in = F.expr(f"IF({MAY_HAVE_LOST_ITS_KEY}, delivery, NULL)")
        found = (self._parsed(rows[feed.name], table, feed, extras).withColumn("_lost_in", lost_in) for feed in feeds)
        staged = self.search.scratch.stage_union(found)
        return Touched(table, feeds, extras, staged, self._in_their_place(staged, table, feeds))

    def _bronze_rows(self, table: SilverTable) -> dict[str, DataFrame]:
        names = self.groups.feeds if self.groups else self.work.ledger.rows
        feeds, found = [feed for feed in self.feeds_of(table) if feed.name in names], {}
        # A period's delivery may take out any row of its days, whatever its invoice.
        if self.groups and (by_group := [feed for feed in feeds if feed.redelivery != "period"]):
            found = self.groups.rows(table, by_group)
        return found | {f.name: bronze.rows(self.lake, self.work, f) for f in feeds if f.name not in found}

    def _in_their_place(self, staged: Staged, table: SilverTable, feeds: list[Feed]) -> DataFrame | None:
        deliveries, lost_in, frames = self.work.ledger.deliveries, staged.distinct("_lost_in"), []
        for feed in feeds:
            own = sorted(id_ for id_, delivery in deliveries.items() if delivery.source == feed.name)
            if not (first := next((id_ for id_ in own[:-1] if id_ in lost_in), None)):
                continue
            lines = f"""SELECT file AS _in, line AS _on, min(delivery) AS _first, max(delivery) AS _last FROM parsed
                WHERE _lost_in IS NOT NULL AND feed = '{feed.name}' GROUP BY file, line"""
            later = self.search.find(
                f"""SELECT landed.* FROM landed JOIN ({lines}) AS lost ON _file = _in AND _line = _on
                WHERE _delivery > {first:d} AND (_delivery != _first OR _delivery != _last)""",
                landed=bronze.stored(feed.name),
                parsed=staged,
            )
            if later.may_have_rows:
                frames.append(self._parsed(bronze.as_read(later.rows, self.work, feed), table, feed, []))
        return union(frames) if frames else None

    def _parsed(self, rows: DataFrame, table: SilverTable, feed: Feed, extras: list[str]) -> DataFrame:
        return parsed(rows, table, feed, self._lookups, present_columns(self.work, feed), extras)

    @cached_property
    def _lookups(self) -> Lookups:
        settings, places = self.lake.settings, countries(self.lake.tables.spark)
        exchange = Exchange(settings.currency, self.work.rates)
        return Lookups(places, exchange, self.work.is_simulated, self.partners, settings.calendar)
