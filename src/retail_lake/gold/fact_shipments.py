"""Shipments. A parcel that no single order fits has the Unknown customer until one does."""

from retail_lake.gold import columns
from retail_lake.gold.columns import UNKNOWN, UNKNOWN_KEY, date_key, extra_columns, key_or_unknown
from retail_lake.gold.dim_customer import on_the_wrong_version, rekey
from retail_lake.gold.facts import rows_of
from retail_lake.gold.orders import only_earlier_order
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.keys import fact_key
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.lakehouse.tables.declaration import Int, Text, Timestamp
from retail_lake.silver.shipments import SHIPMENTS
from retail_lake.silver.touched import union

ORDER = ["order_feed", "invoice_id"]
PARCEL = "coalesce(shipment_id, invoice_id)"


def _first_lines(sales_facts: DataFrame, shipments: DataFrame) -> DataFrame:
    """For each order with a shipped invoice's number: its first line, a known customer's if it has one."""
    ours = "_order_key" if "_order_key" in sales_facts.columns else "order_key"  # The user's own column comes first.
    lines = sales_facts.where("NOT is_return").selectExpr(
        *("feed AS order_feed", "invoice_id", f"{ours} AS order_key", "sold_at", "customer_key", "person_key"),
        *("city AS _city", "country AS _country"),
    )
    order = Window.partitionBy("order_key")
    first = order.orderBy(F.col("customer_key") == UNKNOWN_KEY, "sold_at", "customer_key", "_country", "_city")
    shipped = among(lines, shipments, *ORDER).distinct()
    ranked = shipped.withColumns({"_rank": F.row_number().over(first), "_ordered_at": F.min("sold_at").over(order)})
    return ranked.where("_rank = 1")


def _touched(build: Build) -> Groups | None:
    """The parcels that changed, and those whose order did."""
    parcels = [build.touched["shipments"].rows] if "shipments" in build.touched else []
    if "sales" in build.touched and build.graph["shipments"].reads:  # Else no carrier has sent a row.
        orders = build.touched["sales"].rows.selectExpr("feed AS order_feed", "invoice_id")
        parcels.append(among(build.read("shipments"), orders, *ORDER).withColumn("group_id", F.expr(PARCEL)))
    if not parcels:
        return None
    staged = build.stage(union([rows.select("feed", "group_id", "shipped_at") for rows in parcels]))
    pick = rows_of(staged, PARCEL, "shipped_at")
    return Groups(pick, {"shipments": pick})


@table(
    key="shipment_key",
    touched=_touched,
    afterwards=rekey,
    ordered_by="shipped_at",
    in_step=("date_key",),
    columns={
        "shipment_key": Text("Identifies the parcel, and is the same after a rebuild."),
        **SHIPMENTS.fields("feed", "shipment_id", *ORDER),
        **columns.CUSTOMER_KEYS,
        "date_key": Int("The day of shipping in dim_date, as yyyymmdd."),
        "sold_at": Timestamp("The time of the order's first line."),
        **SHIPMENTS.fields("ordered_at", "shipped_at", "delivered_at"),
        "delivery_days": Int("Calendar days from shipping to delivery."),
        **SHIPMENTS.fields("city", "country"),
        "order_key": columns.ORDER_KEY,
    },
    refers_to={"customer_key": "dim_customer", "date_key": "dim_date"},
    restates="shipments",
    never=on_the_wrong_version("fact_shipments"),
)
def fact_shipments(shipments: DataFrame, fact_sales: DataFrame) -> DataFrame:
    """One row per parcel, delivered or not. What the carrier leaves blank is taken from the order."""
    parcel, orders = F.col("shipment_id"), _first_lines(fact_sales, shipments)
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
        *extra_columns(shipments),
    )
