"""Finding the groups that a run's work touches, and all of their bronze rows.

Only the rows that start it have their ids read. The published tables say which earlier rows are in those groups.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from retail_lake.bronze import tables as bronze
from retail_lake.config import Feed
from retail_lake.lakehouse.frames.joins import union
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.search import Relation, Search, Stored
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.steps import at_once
from retail_lake.silver.declared import silver_tables
from retail_lake.silver.extras import extras_of
from retail_lake.silver.outcomes import DUPLICATES, REJECTS
from retail_lake.silver.parsing import groups_of, needs_parsing_for_its_groups
from retail_lake.silver.records import SilverTable
from retail_lake.silver.revisits import revisits
from retail_lake.state.work import Work

# SQL, and what its names stand for.
Query = tuple[str, dict[str, Relation]]


def present_columns(work: Work, feed: Feed) -> list[str]:
    return work.ledger.present_columns.get(feed.name) or [*feed.source.columns][:1]


def _numbered(feed: Feed, numbers: Staged) -> Query:
    """For the bronze rows that `numbers` lists."""
    own = f"SELECT DISTINCT _row AS _number FROM numbers WHERE feed = '{feed.name}'"
    nearby = bronze.stored(feed.name).within("_row", Ranges.covering(numbers.batches("_row", feed=feed.name)))
    return f"SELECT nearby.* FROM nearby JOIN ({own}) AS own ON _row = _number", {"nearby": nearby, "numbers": numbers}


def _bronze_rows(search: Search, work: Work, feed: Feed, *queries: Query) -> DataFrame:
    relations = {name: rows for _, named in queries for name, rows in named.items()}
    return bronze.as_read(search.find(" UNION ALL ".join(sql for sql, _ in queries), **relations).rows, work, feed)


def _starting_rows(work: Work, feed: Feed, again: Staged | None) -> Iterator[Query]:
    """For the rows that are new, withdrawn or to be judged again. A row may be in more than one."""
    if work.new_rows(feed.name):
        yield "SELECT * FROM fresh", {"fresh": bronze.unpublished(feed.name, work)}
    retired = {"_delivery": work.retired(feed.name, only_new=True), "_row": work.retired_rows(feed.name, only_new=True)}
    if tests := [f"{name} IN ({', '.join(map(str, ids))})" for name, ids in retired.items() if ids]:
        yield f"SELECT * FROM landed WHERE {' OR '.join(tests)}", {"landed": bronze.stored(feed.name)}
    if again and feed.name in again.distinct("feed"):
        yield _numbered(feed, again)


@dataclass(frozen=True)
class TouchedGroups:
    search: Search
    work: Work
    feeds: frozenset[str]
    # The `feed`, `_row` and `_group` of the rows that touch them.
    starts: Staged | None
    # The published rows that are to be judged again.
    again: Staged | None = None

    @classmethod
    def find(cls, search: Search, work: Work, feeds: Sequence[Feed]) -> "TouchedGroups":
        again = revisits(search, work)
        starting = [
            (table, feed, queries)
            for table in silver_tables(feeds)
            for feed in filter(table.is_of, feeds)
            if not needs_parsing_for_its_groups(table, feed) and (queries := [*_starting_rows(work, feed, again)])
        ]

        def groups(table: SilverTable, feed: Feed, queries: list[Query]) -> DataFrame:
            extras = extras_of(filter(table.is_of, feeds), work.ledger)
            return groups_of(_bronze_rows(search, work, feed, *queries), feed, present_columns(work, feed), extras)

        staged = search.scratch.stage(union(at_once(lambda one: groups(*one), starting))) if starting else None
        return cls(search, work, frozenset(feed.name for _, feed, _ in starting), staged, again)

    def of_table(
        self,
        table: SilverTable,
        feeds: Sequence[Feed],
        restated: Staged | None,
        parse: Callable[[DataFrame, Feed], DataFrame],
    ) -> "TouchedGroups":
        """With those that can be known only once the table's partners are up to date."""
        unread = [feed for feed in feeds if needs_parsing_for_its_groups(table, feed)]
        again, frames = self._together("feed, _row", self.again, restated) if unread else None, []
        for feed in unread:
            if queries := [*_starting_rows(self.work, feed, again)]:
                rows = _bronze_rows(self.search, self.work, feed, *queries)
                frames.append(parse(rows, feed).selectExpr("feed", "source_row AS _row", "_group"))
        if not (frames or restated):
            return self
        parsed = self.search.scratch.stage(union(frames)) if frames else None
        starts = self._together("feed, _row, _group", self.starts, restated, parsed)
        more = {str(name) for found in (restated, parsed) if found for name in found.distinct("feed")}
        return replace(self, feeds=self.feeds | more, starts=starts)

    def _together(self, columns: str, *parts: Staged | None) -> Staged | None:
        named = {f"part{place}": part for place, part in enumerate(parts) if part}
        if len(named) < 2:
            return next(iter(named.values()), None)
        return self.search.stage(" UNION ALL ".join(f"SELECT {columns} FROM {name}" for name in named), **named)

    def rows(self, table: SilverTable, feeds: Sequence[Feed]) -> dict[str, DataFrame]:
        """Of some of the `feeds`, which belong to one table."""
        assert self.starts, "no feed is touched"
        of_these = f"FROM starts WHERE feed IN ({', '.join(repr(feed.name) for feed in feeds)})"
        groups = f"(SELECT DISTINCT feed AS _feed, _group AS _id {of_these}) AS touched"
        versions = self.work.published_versions
        outcomes = {table.name: table.group, REJECTS.name: "_group", DUPLICATES.name: "_group"}
        outcomes = {held: group for held, group in outcomes.items() if held in versions}
        earlier = [
            f"SELECT feed, source_row FROM held{place} JOIN {groups} ON feed = _feed AND {group} = _id"
            for place, group in enumerate(outcomes.values())
        ]
        published = {f"held{place}": Stored(held, versions[held]) for place, held in enumerate(outcomes)}
        sql = " UNION ALL ".join([f"SELECT feed, _row {of_these}", *earlier])
        numbers = self.search.stage(sql, starts=self.starts, **published)
        return dict(at_once(lambda f: (f.name, _bronze_rows(self.search, self.work, f, _numbered(f, numbers))), feeds))
