"""Type 2 history by event time. It is worked out from all of an entity's events, so their arrival order is nothing."""

from collections.abc import Sequence

from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.lakehouse.sql import quoted


def _names(columns: str | Sequence[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else [*columns]


def _changes(events: DataFrame, key: list[str], tracked: list[str], nested: bool) -> DataFrame:
    """The events that start a version. Windows only: a range join is quadratic in one entity's rows."""
    at, in_order = F.col("_at"), Window.partitionBy(*map(quoted, key)).orderBy("_at", *map(quoted, tracked))
    so_far = in_order.rowsBetween(Window.unboundedPreceding, Window.currentRow)
    rows = (
        events.withColumn("_is_last", ~F.lead(at).over(in_order).eqNullSafe(at))
        .where("_is_last")
        .withColumn("valid_from", F.min(at).over(so_far))
    )
    values = {f"_value{place}": column for place, column in enumerate(tracked)}
    for name, column in values.items():
        said, value = F.col(quoted(column)), F.col(name)
        carried = F.last(said, ignorenulls=True).over(so_far)
        if nested:  # Only what was said since the last change of a wider value still holds.
            carried = F.when(F.max(F.when(said.isNotNull(), at)).over(so_far) >= F.col("valid_from"), carried)
        rows = (
            rows.withColumn(name, carried)
            .withColumn("_changed_at", F.when(~F.lag(value).over(in_order).eqNullSafe(value), at))
            .withColumn("valid_from", F.greatest("valid_from", F.max("_changed_at").over(so_far)))
        )
    kept = [F.col(name).alias(column) for name, column in values.items()]
    return rows.where("_at = valid_from").select(*map(quoted, key), *kept, "valid_from")


def scd2(
    events: DataFrame, key: str | Sequence[str], at: str, tracked: str | Sequence[str], *, nested: bool = False
) -> DataFrame:
    """A row for each version of each `key`: the `tracked` values, `valid_from`, `valid_to` and `is_current`.

    `valid_to` is exclusive, and null while current. A null value is no change, and at one instant the greatest values
    win. With `nested`, `tracked` runs from wide to narrow (country, city), and a narrow value is forgotten when a wider
    one changes. An event with no key or no time is passed over.
    """
    key, tracked = _names(key), _names(tracked)
    entity, values = [*map(quoted, key)], [*map(quoted, tracked)]
    events = events.select(*entity, *values, F.col(quoted(at)).alias("_at"))
    events = events.where(" AND ".join(f"{column} IS NOT NULL" for column in (*entity, "_at")))
    # Most entities never change, and those are never sorted.
    differs = [f"NOT (min({value}) <=> max({value})) OR count({value}) NOT IN (0, count(*))" for value in values]
    firsts = events.groupBy(*entity).agg(
        *[F.min(quoted(column)).alias(column) for column in tracked],
        F.min("_at").alias("valid_from"),
        F.expr(" OR ".join(differs)).alias("_has_changed"),
    )
    changing = events.join(firsts.where("_has_changed").select(*entity), key, "left_semi")
    until_the_next = F.lead("valid_from").over(Window.partitionBy(*entity).orderBy("valid_from"))
    changed = _changes(changing, key, tracked, nested).withColumn("valid_to", until_the_next)
    return (
        firsts.where("NOT _has_changed")
        .drop("_has_changed")
        .unionByName(changed, allowMissingColumns=True)
        .withColumn("is_current", F.col("valid_to").isNull())
    )


def with_version_in_force(rows: DataFrame, versions: DataFrame, key: str | Sequence[str], at: str) -> DataFrame:
    """Adds to each row those columns of `versions` that it lacks, from the version of its `key` at the time `at`.

    They are null where none was in force. `versions` has `valid_from` and `valid_to`, as `scd2` gives them.
    """
    key, own = _names(key), {column.lower() for column in rows.columns}
    added = [column for column in versions.columns if column.lower() not in own]
    starts = versions.select(*map(quoted, key), F.col("valid_from").alias("_at"), F.col("valid_from").alias("_start"))
    starts = starts.where("_start IS NOT NULL")
    both = rows.withColumn("_at", F.col(quoted(at))).unionByName(starts, allowMissingColumns=True)
    # The frame takes in all of a row's instant. On one core, Sail cannot sort by a column that half a union lacks.
    latest = F.max("_start").over(Window.partitionBy(*map(quoted, key)).orderBy("_at"))
    found = versions.select(*map(quoted, [*key, *added]), *map(F.expr, ["valid_from AS _from", "valid_to AS _to"]))
    is_in_force = F.expr("_to IS NULL OR _at < _to")
    return (
        both.withColumn("_from", latest)
        .where("_start IS NULL")
        .join(found, [*key, "_from"], "left")
        .select(*map(quoted, rows.columns), *[F.when(is_in_force, F.col(quoted(name))).alias(name) for name in added])
    )
