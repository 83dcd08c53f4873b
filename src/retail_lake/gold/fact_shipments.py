"""Shipments. A parcel that no single order fits has the Unknown customer until one does."""

from collections.abc import Sequence

from retail_lake.gold import columns
from retail_lake.gold.columns import UNKNOWN, UNKNOWN_KEY, date_key, extra_columns, key_or_unknown
from retail_lake.gold.dim_customer import on_the_wrong_version, with_stale_keys
from retail_lake.gold.facts import rows_of
from retail_lake.gold.orders import only_earlier_order
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.keys import fact_key
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.lakehouse.steps import at_once
from retail_lake.lakehouse.tables.declaration import Int, Text, Timestamp
from retail_lake.silver.shipments import SHIPMENTS

ORDER = ["order_feed", "invoice_id"]


def _first_lines(sales_facts: DataFrame, shipments: DataFrame, more: Sequence[str]) -> DataFrame:
    """For each order with a shipped invoice's number: its first line, a known customer's if it has one."""
    ours = "_order_key" if "_order_key" in sales_facts.columns else "order_key"  # The user's own column comes first.
    lines = sales_facts.where("NOT is_return").selectExpr(
        *("feed AS order_feed", "invoice_id", f"{ours} AS order_key", "sold_at", "customer_key", "person_key"),
        *("city AS _city", "country AS _country", *more),
    )
    order = Window.partitionBy("order_key")
    first = order.orderBy(F.col("customer_key") == UNKNOWN_KEY, "sold_at", "customer_key", "_country", "_city", *more)
    shipped = among(lines, shipments, *ORDER).distinct()
    ranked = shipped.withColumns({"_rank": F.row_number().over(first), "_ordered_at": F.min("sold_at").over(order)})
    return ranked.where("_rank = 1")


def _parcels(build: Build) -> Staged | None:
    """Those that changed, and those whose order did."""
    selects, touched = (
        [],
        {f"touched_{name}": rows for name, rows in build.touched.copy().items() if name in ("sales", "shipments")},
    )
    if "shipments" in build.touched:
        selects.append("SELECT feed, group_id, shipped_at FROM touched_shipments")
    if "sales" in build.touched and build.graph["shipments"].reads:  # Else no carrier has sent a row.
        orders = "SELECT DISTINCT feed AS _feed, invoice_id AS _id FROM touched_sales"
        selects.append(
            f"SELECT feed, {SHIPMENTS.group} AS group_id, shipped_at "
            f"FROM shipments JOIN ({orders}) AS orders ON order_feed = _feed AND invoice_id = _id"
        )
    sql = " UNION ALL ".join(selects)
    return build.search.stage(sql, shipments=build.stored("shipments"), **touched) if selects else None


def _touched(build: Build) -> Groups | None:
    parcels, has_list = _parcels(build), "customers" in build.graph["dim_customer"].reads
    if not (parcels or has_list):
        return None
    shipments, held = at_once(
        lambda name: rows_of(build, name, parcels, SHIPMENTS.group, "shipped_at"), ("shipments", "fact_shipments")
    )
    ours = "_order_key" if "_order_key" in build.graph["fact_sales"].columns else "order_key"
    ours += ", store_key" * ("dim_store" in build.graph["fact_shipments"].reads)
    # Of any feed, since the transform picks its own. Joined on one column, the scan takes half as long.
    orders = "SELECT DISTINCT invoice_id AS _id FROM shipments"
    lines = build.search.find(
        f"SELECT feed, invoice_id, {ours}, is_return, sold_at, customer_key, person_key, city, country "
        f"FROM lines JOIN ({orders}) AS orders ON invoice_id = _id",
        lines=build.stored("fact_sales"),
        shipments=shipments,
    )
    groups = with_stale_keys(build, "fact_shipments", Groups(held, {"shipments": shipments, "fact_sales": lines}), held)
    return groups if parcels or groups.amended is not None else None


@table(
    key="shipment_key",
    touched=_touched,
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
    may_read={"dim_store": columns.STORE_KEY},
    refers_to={f"{name}_key": f"dim_{name}" for name in ("customer", "date", "store")},
    restates="shipments",
    never=on_the_wrong_version("fact_shipments"),
)
def fact_shipments(shipments: DataFrame, fact_sales: DataFrame, dim_store: DataFrame | None = None) -> DataFrame:
    """One row per parcel, delivered or not. What the carrier leaves blank is taken from the order."""
    of_its_store = [] if dim_store is None else [*columns.STORE_KEY]
    parcel, orders = F.col("shipment_id"), _first_lines(fact_sales, shipments, of_its_store)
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
        *map(key_or_unknown, of_its_store),
        *extra_columns(shipments),
    )
