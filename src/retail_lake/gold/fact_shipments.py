"""Shipments: one row per parcel. One that no single order fits has the Unknown customer until one does."""

from collections.abc import Sequence

from retail_lake.gold.columns import UNKNOWN, UNKNOWN_KEY, date_key, key_or_unknown
from retail_lake.gold.orders import only_earlier_order
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.keys import fact_key
from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.lakehouse.sql import quoted

ORDER = ["order_feed", "invoice_id"]


def _first_lines(sales_facts: DataFrame, shipments: DataFrame) -> DataFrame:
    """For each order with a shipped invoice's number: its first line, a known customer's if it has one."""
    lines = sales_facts.where("NOT is_return").selectExpr(
        *("feed AS order_feed", "invoice_id", "order_key", "sold_at", "customer_key", "person_key"),
        *("city AS _city", "country AS _country"),
    )
    order = Window.partitionBy("order_key")
    first = order.orderBy(F.col("customer_key") == UNKNOWN_KEY, "sold_at", "customer_key", "_country", "_city")
    shipped = among(lines, shipments, *ORDER).distinct()
    ranked = shipped.withColumns({"_rank": F.row_number().over(first), "_ordered_at": F.min("sold_at").over(order)})
    return ranked.where("_rank = 1")


def fact_shipments(shipments: DataFrame, sales_facts: DataFrame, extras: Sequence[str] = ()) -> DataFrame:
    """What the carrier leaves blank is taken from the order."""
    parcel, orders = F.col("shipment_id"), _first_lines(sales_facts, shipments)
    links = only_earlier_order(shipments, orders, ORDER, "shipped_at")
    return shipments.join(links, [*ORDER, "shipped_at"], "left").select(
        fact_key(F.col("feed"), parcel, F.when(parcel.isNull(), F.col("invoice_id"))).alias("shipment_key"),
        *("feed", "shipment_id", *ORDER),
        *map(key_or_unknown, ("customer_key", "person_key")),
        date_key("shipped_at"),
        "sold_at",
        F.coalesce("ordered_at", "sold_at").alias("ordered_at"),
        *("shipped_at", "delivered_at"),
        F.expr("CAST(datediff(CAST(delivered_at AS DATE), CAST(shipped_at AS DATE)) AS INT) AS delivery_days"),
        F.coalesce("city", "_city", F.lit(UNKNOWN)).alias("city"),
        F.coalesce("country", "_country", F.lit(UNKNOWN)).alias("country"),
        "order_key",
        *map(quoted, extras),
    )
