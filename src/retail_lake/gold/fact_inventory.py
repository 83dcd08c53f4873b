"""Stock movements: one row per warehouse log entry."""

from collections.abc import Sequence

from retail_lake.gold.columns import date_key, or_unknown, product_key
from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver.values.numbers import NUMBER

KEY = ["feed", "log_id"]


def count_changes(movements: DataFrame) -> DataFrame:
    """For each COUNT, the change that takes its product's balance in its warehouse to what was counted.

    `movements` must be all of those products'. A count comes after the other movements of its instant.
    """
    in_turn = Window.partitionBy("product_id", "warehouse_code").orderBy(
        "moved_at", F.col("counted").isNotNull(), "counted", *KEY
    )
    moved = F.sum("quantity_change").over(in_turn.rowsBetween(Window.unboundedPreceding, Window.currentRow))
    counts = movements.withColumn("_found", F.col("counted") - F.coalesce(moved, F.lit(0))).where("counted IS NOT NULL")
    change = F.col("_found") - F.coalesce(F.lag("_found").over(in_turn), F.lit(0))
    return counts.select(*KEY, change.cast(NUMBER).alias("_change"))


def fact_inventory(movements: DataFrame, extras: Sequence[str] = (), changes: DataFrame | None = None) -> DataFrame:
    """`changes` are those of the counts among `movements`, if there are any."""
    if changes is not None:
        movements = movements.join(changes, KEY, "left").withColumn(
            "quantity_change", F.coalesce("_change", "quantity_change")
        )
    return movements.select(
        *("feed", "log_id", "moved_at", date_key("moved_at"), product_key()),
        *(or_unknown("warehouse_code"), "movement_type", "quantity_change", "counted", or_unknown("supplier")),
        *map(quoted, extras),
    )
