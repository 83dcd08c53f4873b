"""Type 2 history by event time. It is worked out from all of an entity's events, so their arrival order is nothing."""

from collections.abc import Sequence

from retail_lake.lakehouse.spark import DataFrame, F, Window


def timeline(events: DataFrame, entity: str, at: str, tracked: Sequence[str]) -> DataFrame:
    """The tracked values in force at each instant of an entity, and `valid_from`, since when.

    At one instant the greatest values win. A null is no change. `tracked` runs from wide to narrow
    (country, city): a narrow value is forgotten when a wider one changes. Other columns must follow from the entity.

    Most entities never change. Each of those has one row, for its first instant, with `has_changed` false.
    """
    differs = [f"NOT (min({c}) <=> max({c})) OR count({c}) NOT IN (0, count(*))" for c in tracked]
    firsts = events.groupBy(entity).agg(
        *[F.min(column).alias(column) for column in events.columns if column != entity],
        F.min(at).alias("valid_from"),
        F.expr(" OR ".join(differs)).alias("has_changed"),
    )
    changing = events.join(firsts.where("has_changed").select(entity), entity, "left_semi")
    instants = _instants(changing, entity, at, tracked).withColumn("has_changed", F.lit(True))
    return firsts.where("NOT has_changed").unionByName(instants)


def with_value_in_force(rows: DataFrame, instants: DataFrame, entity: str, at: str, column: str) -> DataFrame:
    """Add a timeline's `column` to rows that are among its events; it is null for an entity that it lacks."""
    always = instants.where("NOT has_changed").select(entity, F.col(column).alias("_always"))
    then = instants.where("has_changed").select(entity, at, column)
    joined = rows.join(always, entity, "left").join(then, [entity, at], "left")
    return joined.withColumn(column, F.coalesce(column, "_always")).drop("_always")


def _instants(events: DataFrame, entity: str, at: str, tracked: Sequence[str]) -> DataFrame:
    """Windows only: a range join from events to versions is quadratic in one entity's rows."""
    in_order = Window.partitionBy(entity).orderBy(at, *tracked)
    so_far = in_order.rowsBetween(Window.unboundedPreceding, Window.currentRow)
    rows = (
        events.withColumn("_is_last", ~F.lead(at).over(in_order).eqNullSafe(F.col(at)))
        .where("_is_last")
        .withColumn("valid_from", F.min(at).over(so_far))
    )
    for column in tracked:
        # Only what was said since the last change of a wider value still holds.
        said_at = F.max(F.when(F.col(column).isNotNull(), F.col(at))).over(so_far)
        carried = F.when(said_at >= F.col("valid_from"), F.last(column, ignorenulls=True).over(so_far))
        value = F.col(f"_{column}")
        rows = (
            rows.withColumn(f"_{column}", carried)
            .withColumn("_changed_at", F.when(~F.lag(value).over(in_order).eqNullSafe(value), F.col(at)))
            .withColumn("valid_from", F.greatest("valid_from", F.max("_changed_at").over(so_far)))
        )
    kept = [F.col(f"_{column}").alias(column) if column in tracked else F.col(column) for column in events.columns]
    return rows.select(*kept, "valid_from")


def versions(instants: DataFrame, entity: str, at: str) -> DataFrame:
    """The rows of a timeline that start a version, with `valid_to` (exclusive, null while current) and `is_current`."""
    return (
        instants.where(F.col(at) == F.col("valid_from"))
        .withColumn("valid_to", F.lead("valid_from").over(Window.partitionBy(entity).orderBy("valid_from")))
        .withColumn("is_current", F.col("valid_to").isNull())
        .drop(at)
    )
