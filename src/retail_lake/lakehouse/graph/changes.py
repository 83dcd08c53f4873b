"""Finding a table's touched groups by comparing published versions with the newest. That outlives a crash."""

import logging
from collections.abc import Sequence

from retail_lake.lakehouse.errors import one_line
from retail_lake.lakehouse.frames.joins import union
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.merge import Selection
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.store import UNTOLD

log = logging.getLogger(__name__)


def has_column(rows: DataFrame, column: str) -> bool:
    return column.lower() in map(str.lower, rows.columns)


def changed_rows(before: DataFrame, after: DataFrame) -> DataFrame:
    """The rows that one has more often than the other. Sail's `exceptAll` does not count them."""
    both = before.withColumn("_sign", F.lit(-1)).unionByName(after.withColumn("_sign", F.lit(1)))
    return both.groupBy(*map(quoted, after.columns)).agg(F.sum("_sign").alias("_more")).where("_more != 0")


def _with_values(values: Staged, column: str) -> Selection:
    return lambda rows: rows.join(values.rows, F.col(quoted(column)).eqNullSafe(F.col("_group")), "left_semi")


def _changed_values(build: Build, column: str, names: Sequence[str]) -> Staged | None:
    """None if a change cannot be traced to some values of the column."""
    changes = []
    for name in names:
        before, after = build.merger.tables.differing(name, build.published[name])
        if sorted(before.dtypes) != sorted(after.dtypes) or not has_column(after, column):
            return None
        changes.append(changed_rows(before, after).select(F.col(quoted(column)).alias("_group")))
    return build.stage(union(changes).distinct())


def changed_groups(build: Build, table: Table) -> Groups | None:
    """None if nothing has changed. The table's own changes count too, since a run that died may have made some."""
    stored = [name for name in table.reads if name in build.graph]
    names = [table.name, *(build.graph[name].name for name in stored)]
    newest = build.merger.tables.versions(names)
    changed = [name for name in names if newest.get(name) != build.published.get(name) or newest.get(name) == UNTOLD]
    if table.name in build.published and not changed:
        return None
    if not table.by or table.name not in build.published or not newest.keys() & build.published.keys() >= {*changed}:
        return Groups()
    try:
        values = _changed_values(build, table.by, changed)
    except Exception as error:  # Each engine has its own errors for a version that has expired or been vacuumed.
        log.warning("%s is worked out whole, since what changed cannot be found: %s", table.name, one_line(error))
        return Groups()
    if values is None:
        return Groups()
    pick = _with_values(values, table.by)
    grouped = [name for name in stored if has_column(build.read(name), table.by)]
    return Groups(pick, dict.fromkeys(grouped, pick), their_own=pick) if values.count else None
