from pyspark.sql import functions as F

from retail_lake.gold.fact_inventory import fact_inventory
from retail_lake.gold.fact_sales import fact_sales
from retail_lake.gold.fact_shipments import fact_shipments
from retail_lake.silver import inventory, sales
from tests.frames import assert_rows, feed_of, frame, parse


def test_a_sale_takes_the_version_of_its_time_or_the_unknown_members(spark):
    header = "InvoiceNo|StockCode|Quantity|InvoiceDate|UnitPrice|CustomerID"
    lines = parse(spark, sales.SALES, feed_of("web"), header, "1|A|1|2026-01-02|3|7", "2||1|2026-01-02|3|")
    lines = lines.withColumns({"line_seq": F.lit(1), "person_key": F.col("customer_id").cast("long")})
    versions = [(7, 71, "2026-01-01", "2026-01-02"), (7, 72, "2026-01-02", None)]
    facts = fact_sales(
        lines, frame(spark, "person_key long, customer_key long, valid_from timestamp, valid_to timestamp", *versions)
    )
    assert_rows(
        facts.withColumn("has_product", F.col("product_key") != 0),
        "invoice_id string, date_key int, customer_key long, has_product boolean, store string, city string",
        ("1", 20260102, 72, True, "Online", "Unknown"),
        ("2", 20260102, 0, False, "Online", "Unknown"),
    )


def test_a_movement_keeps_its_sign(spark):
    header = "LogID|EventDate|SKU_ID|MovementType|Quantity_Change"
    movements = parse(spark, inventory.INVENTORY, feed_of("inventory"), header, "L1|2026/02/13|A|OUTWARD|4")
    assert_rows(
        fact_inventory(movements),
        "log_id string, date_key int, warehouse_code string, quantity_change money",
        ("L1", 20260213, "Unknown", -4),
    )


def test_a_parcel_takes_its_customer_and_what_it_lacks_from_the_one_earlier_order_that_fits(spark):
    shipments = frame(
        spark,
        "feed string, shipment_id string, order_feed string, invoice_id string, ordered_at timestamp, "
        "shipped_at timestamp, delivered_at timestamp, city string, country string",
        ("shipments", None, "web", "1", None, "2026-01-02 23:00", "2026-01-03 01:00", None, None),
        ("shipments", None, "web", "another shop's", None, "2026-01-02 23:00", None, "Bath", None),
        *[("shipments", None, "web", n, None, "2026-01-02", None, None, None) for n in ("two", "later", "same day")],
    )
    sold = [
        *[("web", "1", "a", "2026-01-01", 71)] * 2,
        *[("web", "1", "b", "2026-01-05", 72), ("shop_de", "another shop's", "c", "2026-01-01", 81)],
        *[("web", "two", "d", "2026-01-01", 71), ("web", "two", "e", "2026-01-01", 72)],
        *[("web", "later", "f", "2026-01-03", 71), ("web", "same day", "g", "2026-01-02 09:00", 73)],
    ]
    columns = "feed string, invoice_id string, order_key string, sold_at timestamp, customer_key long"
    orders = frame(spark, columns, *sold)
    same = {"is_return": False, "person_key": 7, "city": "York", "country": "United Kingdom"}
    assert_rows(
        fact_shipments(shipments, orders.withColumns({name: F.lit(value) for name, value in same.items()})),
        "invoice_id string, order_key string, customer_key long, ordered_at timestamp, delivery_days int, city string",
        ("1", "a", 71, "2026-01-01", 1, "York"),
        ("another shop's", None, 0, None, None, "Bath"),
        *[(invoice, None, 0, None, None, "Unknown") for invoice in ("two", "later")],
        ("same day", "g", 73, "2026-01-02 09:00", None, "York"),
    )
