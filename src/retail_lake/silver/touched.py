"""Finding the groups that a run's work touches, and parsing all of their bronze rows.

Bronze never loses a row, so these rows name every customer, product and date that the groups have ever had.
That is what lets any step be repeated after a crash.
"""

from dataclasses import dataclass
from functools import cached_property, reduce

from retail_lake.bronze import tables as bronze
from retail_lake.config import Feed
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.scratch import Scratch, Staged
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.silver.extras import extras_of
from retail_lake.silver.mending import MAY_HAVE_LOST_ITS_KEY
from retail_lake.silver.parsing import group_ids, parsed
from retail_lake.silver.records import Lookups, SilverTable
from retail_lake.silver.revisits import revisits
from retail_lake.silver.values.exchange import Exchange
from retail_lake.silver.values.places import countries
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work, feeds_of


def union(frames: list[DataFrame]) -> DataFrame:
    return reduce(lambda left, right: left.unionByName(right), frames)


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

    def ranges(self, column: str) -> Ranges:
        return Ranges.covering(self.staged.batches(column))


@dataclass(frozen=True)
class Finder:
    lake: Lake
    work: Work
    scratch: Scratch

    def feeds_of(self, table: SilverTable) -> list[Feed]:
        return [feed for feed in feeds_of(self.lake.settings, self.work.ledger) if feed.kind in table.kinds]

    def may_touch(self, table: SilverTable) -> bool:
        is_new = table.name not in self.work.published_versions
        return self.work.is_everything or is_new or any(map(self._may_touch, self.feeds_of(table)))

    def touched(self, table: SilverTable) -> Touched:
        feeds = self.feeds_of(table)
        extras = extras_of(feeds, self.work.ledger)
        if self.work.is_everything:
            rows = {f.name: bronze.rows(self.lake, self.work, f) for f in feeds if f.name in self.work.ledger.rows}
        else:
            rows = self._rows_of_touched_groups([feed for feed in feeds if self._may_touch(feed)])
        # With no rows at all, the table still needs its columns.
        rows = rows or {feeds[0].name: bronze.rows(self.lake, self.work, feeds[0]).limit(0)}
        feeds = [feed for feed in feeds if feed.name in rows]
        found = union([parsed(rows[f.name], table, f, self._lookups, self._present(f), extras) for f in feeds])
        staged = self.scratch.stage(
            found.withColumn("_lost_in", F.expr(f"IF({MAY_HAVE_LOST_ITS_KEY}, delivery, NULL)"))
        )
        return Touched(table, feeds, extras, staged, self._in_their_place(staged, table, feeds))

    def _in_their_place(self, staged: Staged, table: SilverTable, feeds: list[Feed]) -> DataFrame | None:
        deliveries, lost_in = self.work.ledger.deliveries, staged.distinct("_lost_in")
        lines = staged.rows.where("_lost_in IS NOT NULL").selectExpr("file AS _file", "line AS _line")
        frames = []
        for feed in feeds:
            own = sorted(id_ for id_, delivery in deliveries.items() if delivery.source == feed.name)
            if first := next((id_ for id_ in own[:-1] if id_ in lost_in), None):
                later = bronze.rows(self.lake, self.work, feed).where(f"_delivery > {first:d}")
                rows = among(later, lines, "_file", "_line")
                frames.append(parsed(rows, table, feed, self._lookups, self._present(feed)))
        return union(frames) if frames else None

    @cached_property
    def _lookups(self) -> Lookups:
        exchange = Exchange(self.lake.settings.currency, self.work.rates)
        return Lookups(countries(self.lake.tables.spark), exchange, self.work.is_simulated)

    def _present(self, feed: Feed) -> list[str]:
        return self.work.ledger.present_columns.get(feed.name) or [*feed.source.columns][:1]

    def _may_touch(self, feed: Feed) -> bool:
        work = self.work
        retired = work.retired(feed.name, only_new=True) or work.retired_rows(feed.name, only_new=True)
        return bool(work.new_rows(feed.name) or retired or self._revisited(feed))

    def _revisited(self, feed: Feed) -> dict[str, str]:
        """By silver table, a condition on the published rows that must be judged again, if it picks any."""
        return self._revisits.get(feed.name, {})

    @cached_property
    def _revisits(self) -> dict[str, dict[str, str]]:
        return revisits(self.lake.tables, self.work)

    def _rows_of_touched_groups(self, feeds: list[Feed]) -> dict[str, DataFrame]:
        """History is scanned for its ids alone. Whole rows are read only from the files that hold a touched one."""
        rows = {}
        for feed in feeds:
            history = bronze.rows(self.lake, self.work, feed)
            if feed.redelivery == "period":  # A delivery may take out any row of its days, whatever its invoice.
                rows[feed.name] = history
                continue
            ids = group_ids(history, feed, self._present(feed))
            numbers = self.scratch.stage(ids.join(self._groups(ids, feed), "group_id", "left_semi").select("_row"))
            nearby = history.where(Ranges.covering(numbers.batches("_row")).sql("_row"))
            rows[feed.name] = nearby.join(numbers.rows, "_row", "left_semi")
        return rows

    def _groups(self, ids: DataFrame, feed: Feed) -> DataFrame:
        is_touched = F.col("_load_id") > self.work.published_load
        if retired := self.work.retired(feed.name, only_new=True):
            is_touched |= F.col("_delivery").isin(retired)
        if cut := self.work.retired_rows(feed.name, only_new=True):
            is_touched |= F.col("_row").isin(cut)
        seeds = [ids.where(is_touched)]
        for name, condition in self._revisited(feed).items():
            published = self.lake.tables.read(name, self.work.published_versions[name])
            again = published.where(condition).where(F.col("feed") == feed.name).selectExpr("source_row AS _row")
            seeds.append(ids.join(again, "_row", "left_semi"))
        return union([seed.select("group_id") for seed in seeds]).distinct()
