"""Orders: a feed's invoice within its scope, and the order that a return or a parcel belongs to."""

from collections.abc import Sequence

from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.keys import fact_key
from retail_lake.lakehouse.spark import Column, DataFrame, F, Window


def order_key() -> Column:
    return fact_key(F.col("feed"), F.col("invoice_id"), F.col("_scope"))


def only_earlier_order(events: DataFrame, orders: DataFrame, on: Sequence[str], at: str) -> DataFrame:
    """For each `on` and `at` of `events`, the one earlier order that fits; no row if none or several do.

    `orders` has a row for each, with the columns `on`, its time as `_ordered_at`, and whatever else is wanted of it.
    """
    # A bare date reads as midnight, and may mean any time of that day.
    is_earlier = F.expr(f"_ordered_at <= {at} OR date_trunc('DAY', _ordered_at) = {at}")
    fitting = events.select(*on, at).distinct().join(orders, list(on), "inner").where(is_earlier)
    rivals = F.count("*").over(Window.partitionBy(*on, at))
    return fitting.withColumn("_rivals", rivals).where("_rivals = 1").drop("_rivals", "_ordered_at")


def with_order_key(sales: DataFrame) -> DataFrame:
    """A return's invoice takes the key of the order that it names, in its own store if numbers are the store's."""
    on, names_an_order = ["feed", "order_id", "_store"], F.col("order_id") != F.col("invoice_id")
    lines = sales.withColumn("_store", F.expr("IF(_scope = '', '', upper(coalesce(store, '')))"))
    returns = lines.where(names_an_order)
    sold = among(lines.where(~F.col("is_return")), returns, *on).withColumn("order_key", order_key())
    orders = sold.groupBy(*on, "order_key").agg(F.min("sold_at").alias("_ordered_at"))
    links = only_earlier_order(returns, orders, on, "sold_at")
    linked = lines.join(links, [*on, "sold_at"], "left")
    return linked.withColumn("order_key", F.when(names_an_order, F.col("order_key")).otherwise(order_key()))
