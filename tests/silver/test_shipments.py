from retail_lake.silver.shipments import SHIPMENTS
from tests.frames import assert_rows, feed_of, parse


def test_a_shipment_may_be_undelivered_but_not_delivered_before_it_left(spark):
    deliveries = ["", "2026-02-05 09:00", "2026-02-03", "2026-02-03 09:00", "soon"]
    lines = [f"{number}|2026-02-03 15:00|{delivered}" for number, delivered in enumerate(deliveries)]
    assert_rows(
        parse(spark, SHIPMENTS, feed_of("shipments"), "invoice_id|ship_timestamp|delivery_timestamp", *lines),
        "invoice_id string, order_feed string, delivered_at timestamp, reasons string, bad_values string",
        ("0", "web", None, "", None),
        ("1", "web", "2026-02-05 09:00", "", None),
        ("2", "web", "2026-02-03", "", None),
        ("3", "web", "2026-02-03 09:00", "delivered_before_shipped", None),
        ("4", "web", None, "", "delivery_timestamp"),
    )
