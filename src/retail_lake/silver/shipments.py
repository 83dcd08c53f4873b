"""Shipments."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.tables.declaration import Text, Timestamp
from retail_lake.silver.records import (
    OF_A_TIMED_ROW,
    Lookups,
    Sameness,
    SilverTable,
    checked,
    has_fault,
    is_a_groups_total,
    is_in_the_future,
    is_unreadable,
)
from retail_lake.silver.values.layers import read_all
from retail_lake.silver.values.places import COUNTRY, cities, with_known_country
from retail_lake.silver.values.text import ids, is_damaged
from retail_lake.silver.values.times import times

OPTIONAL = ("ordered_at", "delivered_at")


def rules() -> list[Rule]:
    # A delivery given as a bare date may be on the day of shipping.
    is_bare_day_of_shipping = F.expr("delivered_at = date_trunc('DAY', shipped_at)")
    return [
        Rule("missing_invoice", F.col("invoice_id").isNull()),
        Rule("damaged_id", F.expr(is_damaged("invoice_id", "shipment_id"))),
        Rule("invalid_date", is_unreadable("shipped_at")),
        Rule("ambiguous_date", has_fault("ambiguous", "shipped_at", "delivered_at")),
        Rule("future_date", is_in_the_future("shipped_at", "delivered_at")),
        Rule("delivered_before_shipped", (F.col("delivered_at") < F.col("shipped_at")) & ~is_bare_day_of_shipping),
    ]


def parse(shipments: DataFrame, feed: Feed, lookups: Lookups, given: Collection[str]) -> DataFrame:
    shipments = read_all(
        with_known_country(shipments, lookups.countries) if "country" in given else shipments,
        ids("invoice_id", "shipment_id"),
        times(feed, "shipped_at", *OPTIONAL),
        cities("city"),
        COUNTRY,
        given=given,
    )
    is_total = is_a_groups_total("coalesce(invoice_id, shipment_id)", lacking="shipped_at")
    return checked(shipments, feed, rules(), OPTIONAL, is_total).withColumn("order_feed", F.lit(feed.orders_from))


SHIPMENTS = SilverTable(
    "silver/shipments",
    kinds=("shipments",),
    parse=parse,
    grain="One row per accepted parcel, or per invoice where the carrier gives no parcel id.",
    columns={
        "shipment_id": Text("The carrier's id for the parcel."),
        "order_feed": Text("The sales feed that has the invoice."),
        "invoice_id": Text("The invoice, as written."),
        "ordered_at": Timestamp("The time of the order."),
        "shipped_at": Timestamp("When the parcel left."),
        "delivered_at": Timestamp("When it was delivered; null until then."),
        "city": Text("The city of the delivery."),
        "country": Text("The country of the delivery."),
        **OF_A_TIMED_ROW,
    },
    sameness=Sameness(
        facts=("shipment_id", "invoice_id", "shipped_at", "city"),
        line="IF(shipment_id IS NULL, 'invoice', 'parcel')",
        progress="IF(delivered_at IS NULL, 0, 1)",
        steady={"invoice": "invoice_id"},
    ),
    group="coalesce(shipment_id, invoice_id)",
    times=("shipped_at", "delivered_at"),
)
