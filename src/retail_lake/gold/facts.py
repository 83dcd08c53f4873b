"""What the facts share: how their groups are found, and what a lake's settings add to them."""

from collections.abc import Sequence
from dataclasses import replace

from retail_lake.config.kinds import ADDED_TO_GOLD
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.graph.building import Build
from retail_lake.lakehouse.scratch import Found, Staged
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.tables.declaration import Int, Table
from retail_lake.silver.extras import with_carried_names, with_own_names

PARTITIONS: dict[str, tuple[str, ...]] = {"none": (), "month": ("month_key",), "day": ("date_key",)}


def rows_of(build: Build, name: str, groups: Staged, group_id: str, at: str) -> Found:
    """`groups` holds their `feed`, their `group_id` and every time that they have had, which spares most files."""
    ids = "SELECT DISTINCT feed AS _feed, group_id AS _id FROM touched"
    return build.search.find(
        f"SELECT held.* FROM held JOIN ({ids}) AS ids ON feed = _feed AND {group_id} = _id "
        f"WHERE {Ranges.covering(groups.batches(at)).sql(at)}",
        held=build.stored(name),
        touched=groups,
    )


def as_stored(fact: Table, partition_by: str, extras: Sequence[str]) -> Table:
    """With the lake's partitions, and the user's extra columns under their own names."""
    source, transform, by_month = fact.restates, fact.transform, partition_by == "month"
    if not (source and transform):
        return fact

    def stored(**inputs: DataFrame) -> DataFrame:
        rows = transform(**inputs | {source: with_carried_names(inputs[source], extras)})
        rows = rows.withColumn("month_key", F.expr("CAST(date_key DIV 100 AS INT)")) if by_month else rows
        return with_own_names(rows, extras)

    theirs = ADDED_TO_GOLD.keys() & map(str.lower, extras)
    columns = {f"_{name}" if name in theirs else name: column for name, column in fact.columns.items()}
    columns |= {"month_key": Int("The month, as yyyymm.")} if by_month else {}
    return replace(fact, partition_by=PARTITIONS[partition_by], columns=columns, transform=stored)
