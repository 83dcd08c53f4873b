"""Stock movements."""

from retail_lake.gold.columns import DATE_KEY, PRODUCT_KEY, date_key, extra_columns, or_unknown, product_key
from retail_lake.gold.facts import rows_of
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.silver.inventory import INVENTORY
from retail_lake.silver.values.numbers import NUMBER

KEY = ["feed", "log_id"]
IS_A_COUNT = "counted IS NOT NULL"


def with_count_changes(movements: DataFrame) -> DataFrame:
    """Gives each COUNT the change that takes its product's balance in its warehouse to what was counted.

    A count comes after the other movements of its instant.
    """
    in_turn = Window.partitionBy("product_id", "warehouse_code").orderBy(
        "moved_at", F.expr(IS_A_COUNT), "counted", *KEY
    )
    moved = F.sum("quantity_change").over(in_turn.rowsBetween(Window.unboundedPreceding, Window.currentRow))
    of_counted_products = among(movements, movements.where(IS_A_COUNT), "product_id")
    counts = of_counted_products.withColumn("_found", F.col("counted") - F.coalesce(moved, F.lit(0))).where(IS_A_COUNT)
    change = F.col("_found") - F.coalesce(F.lag("_found").over(in_turn), F.lit(0))
    changed = movements.join(counts.select(*KEY, change.cast(NUMBER).alias("_change")), KEY, "left")
    return changed.withColumn("quantity_change", F.coalesce("_change", "quantity_change"))


def _touched(build: Build) -> Groups:
    entries, search = build.touched["inventory"], build.search
    if not build.ask(f"SELECT log_id FROM inventory WHERE {IS_A_COUNT} LIMIT 1", "inventory"):
        movements, held = (
            rows_of(build, name, entries, "log_id", "moved_at") for name in ("inventory", "fact_inventory")
        )
        return Groups(held, {"inventory": movements})
    # A movement changes what the later counts of its product had to correct.
    products = "SELECT DISTINCT product_id AS _id FROM entries"
    sql = f"SELECT inventory.* FROM inventory JOIN ({products}) AS products ON product_id = _id"
    movements = search.find(sql, inventory=build.stored("inventory"), entries=entries)
    with_counts = search.stage(
        "SELECT feed, group_id, moved_at FROM entries "
        f"UNION ALL SELECT feed, log_id, moved_at FROM movements WHERE {IS_A_COUNT}",
        entries=entries,
        movements=movements,
    )
    held = rows_of(build, "fact_inventory", with_counts, "log_id", "moved_at")
    ids = with_counts.rows.selectExpr("feed", "group_id AS log_id")
    return Groups(held, {"inventory": movements}, their_own=lambda rows: among(rows, ids, *KEY))


@table(
    key=KEY,
    by="log_id",
    touched=_touched,
    ordered_by="moved_at",
    in_step=("date_key",),
    columns={
        **INVENTORY.fields("feed", "log_id", "moved_at"),
        **{"date_key": DATE_KEY, "product_key": PRODUCT_KEY},
        **INVENTORY.fields("warehouse_code", "movement_type", "quantity_change", "counted", "supplier"),
    },
    refers_to={"product_key": "dim_product", "date_key": "dim_date"},
    restates="inventory",
    # Only gold knows the change that a stock count makes.
    sums={"quantity_change": "CASE WHEN counted IS NULL THEN quantity_change END", "counted": "counted"},
)
def fact_inventory(inventory: DataFrame) -> DataFrame:
    """One row per stock movement. The sum of quantity_change is the stock on hand."""
    return inventory.transform(with_count_changes).select(
        *("feed", "log_id", "moved_at", date_key("moved_at"), product_key()),
        *(or_unknown("warehouse_code"), "movement_type", "quantity_change", "counted", or_unknown("supplier")),
        *extra_columns(inventory),
    )
