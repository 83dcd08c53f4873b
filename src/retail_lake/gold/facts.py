"""What the facts share: how their groups are found, and what a lake's settings add to them."""

from collections.abc import Sequence
from dataclasses import replace

from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.merge import Selection
from retail_lake.lakehouse.scratch import Found, Staged
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.tables.declaration import Int, Table
from retail_lake.silver.extras import giving_way, with_carried_names, with_own_names

PARTITIONS: dict[str, tuple[str, ...]] = {"none": (), "month": ("month_key",), "day": ("date_key",)}


def no_rows_of(build: Build, name: str) -> Found:
    return build.search.find("SELECT * FROM held WHERE false", held=build.stored(name))


def rows_of(build: Build, name: str, groups: Staged | None, group_id: str, at: str) -> Found:
    """`groups` holds their `feed`, their `group_id` and every time that they have had, which spares most files."""
    if not groups:
        return no_rows_of(build, name)
    ids = "SELECT DISTINCT feed AS _feed, group_id AS _id FROM touched"
    return build.search.find(
        f"SELECT held.* FROM held JOIN ({ids}) AS ids ON feed = _feed AND {group_id} = _id",
        held=build.stored(name).within(at, Ranges.covering(groups.batches(at))),
        touched=groups,
    )


def with_amended(build: Build, name: str, groups: Groups, stale: Staged, amend: Selection) -> Groups:
    """Adds the facts that `stale` has the `_stale` key and the `sold_at` of. They are in none of the groups."""
    if not stale.count:
        return groups
    assert isinstance(groups.held, Found), "the groups' own rows are found first"
    search, [key] = build.search, build.graph[name].key
    nearby = build.stored(name).within("sold_at", Ranges.covering(stale.batches("sold_at")))
    sql = f"SELECT facts.* FROM facts JOIN (SELECT _stale FROM stale) AS keys ON {key} = _stale"
    rows = search.stage(sql, facts=nearby, stale=stale)
    both = search.find("SELECT * FROM held UNION ALL SELECT * FROM stale", held=groups.held, stale=rows)
    amended = amend(rows.rows)
    return replace(
        groups, held=both, amended=amended if groups.amended is None else groups.amended.unionByName(amended)
    )


def as_stored(fact: Table, partition_by: str, extras: Sequence[str]) -> Table:
    """With the user's extra columns under their own names and, if it is a fact, with the lake's partitions."""
    partition_by = partition_by if fact.restates else "none"
    source, transform, by_month = fact.restates or fact.passes_on, fact.transform, partition_by == "month"
    if not (source and transform):
        return fact

    def stored(**inputs: DataFrame) -> DataFrame:
        rows = transform(**inputs | {source: with_carried_names(inputs[source], extras)})
        rows = rows.withColumn("month_key", F.expr("CAST(date_key DIV 100 AS INT)")) if by_month else rows
        return with_own_names(rows, extras, fact.name)

    theirs = giving_way(fact.name, extras)
    columns = {f"_{name}" if name in theirs else name: column for name, column in fact.columns.items()}
    columns |= {"month_key": Int("The month, as yyyymm.")} if by_month else {}
    return replace(fact, partition_by=PARTITIONS[partition_by], columns=columns, transform=stored)
