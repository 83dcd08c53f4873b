"""The tables that rows are looked up in, and the published rows that a change in one restates.

All is measured from the published versions. `Work.starts_over` covers the runs for which that is not enough.
"""

from collections.abc import Iterable, Sequence

from retail_lake.config import Feed
from retail_lake.lakehouse.graph.building import Build
from retail_lake.lakehouse.graph.changes import changed_rows
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.search import Relation, Stored
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.silver.entries import FOR_EVER
from retail_lake.silver.outcomes import DUPLICATES, REJECTS
from retail_lake.silver.parsing import group_id
from retail_lake.silver.records import KEY, PARTNERS, SilverTable


def partners_of(feeds: Iterable[Feed]) -> list[str]:
    return [*dict.fromkeys(name for feed in feeds for name in feed.partners)]


def _as_partner(build: Build, name: str, rows: DataFrame) -> DataFrame:
    table = build.graph[name]
    assert isinstance(table, SilverTable)
    assert table.as_partner, f"no row is looked up in {name}"
    return table.as_partner(rows)


def lookups(build: Build, feeds: Iterable[Feed]) -> dict[str, DataFrame]:
    return {name: _as_partner(build, name, build.read(name)) for name in partners_of(feeds)}


def _changed_keys(build: Build, name: str) -> Staged:
    """Each `_key` that now tells something else, and `_since` when. A list that is delivered again has none."""
    table = build.graph[name]
    assert isinstance(table, SilverTable)
    touched = f"SELECT held.* FROM held JOIN (SELECT DISTINCT _group AS _id FROM touched) AS ids ON {table.group} = _id"

    def told(version: int | None) -> DataFrame:
        found = build.search.find(touched, held=Stored(table.name, version), touched=build.touched[name])
        return _as_partner(build, name, found.rows).drop("valid_to")

    after = told(None)
    changed = changed_rows(told(build.published[table.name]), after) if table.name in build.published else after
    since = "valid_from" if "valid_from" in after.columns else FOR_EVER
    return build.stage(changed.groupBy(KEY).agg(F.expr(f"min({since})").alias("_since")))


def restated(build: Build, table: SilverTable, feeds: Sequence[Feed]) -> Staged | None:
    """The `feed`, `_row` and published `_group` of each row that was looked up by a key that has changed."""
    changes = {name: _changed_keys(build, name) for name in partners_of(feeds) if name in build.touched}
    relations: dict[str, Relation] = {f"_keys_of_{name}": keys for name, keys in changes.items() if keys.count}
    outcomes = {
        "_accepted": (table.name, table.group, table.occurred_at or "NULL"),
        "_rejected": (REJECTS.name, "_group", "occurred_at"),
        "_repeated": (DUPLICATES.name, "_group", "occurred_at"),
    }
    outcomes = {alias: found for alias, found in outcomes.items() if found[0] in build.published}
    selects = [
        f"""SELECT feed, source_row AS _row, {group} AS _group
        FROM {alias} JOIN (SELECT {KEY} AS _changed, _since FROM _keys_of_{name}) AS keys
            ON split_part({PARTNERS}, chr(30), {place}) = _changed
        WHERE feed = '{feed.name}' AND coalesce({at} >= _since, true)"""
        for feed in feeds
        for place, name in enumerate(feed.partners, start=1)
        for alias, (_, group, at) in outcomes.items()
        if f"_keys_of_{name}" in relations
    ]
    relations |= {alias: Stored(name, build.published[name]) for alias, (name, _, _) in outcomes.items()}
    found = build.search.stage(" UNION ALL ".join(selects), **relations) if selects else None
    return found if found and found.count else None


def with_published_values(build: Build, table: SilverTable, feed: Feed, parsed: Staged) -> Staged:
    """What gold needs to know of the touched rows: the keys and times that they have now, and those that they had."""
    if table.name not in build.published:
        return parsed
    keys = (name for name in ("invoice_id", "product_id", "person_key") if name in table.parsed_columns)
    values = ", ".join(["feed", *keys, *table.times])
    return build.search.stage(
        f"""SELECT {values}, group_id, _group FROM parsed
        UNION ALL SELECT {values}, {group_id(table, feed)}, {table.group}
        FROM held JOIN (SELECT feed AS _feed, source_row AS _row FROM parsed) AS judged
            ON feed = _feed AND source_row = _row""",
        parsed=parsed,
        held=Stored(table.name, build.published[table.name]),
    )
