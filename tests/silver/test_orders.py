from retail_lake.silver import orders, outcomes
from retail_lake.silver.sales import SALES
from retail_lake.silver.values.layers import with_sql
from tests.frames import assert_rows, feed_of, parse

HEADER = "BillNo|ItemCode|Qty|BillDate|Rate|OrderDiscount|OrderTax|LineTax|ShopTaxRate|OrderRefund"


def lines(spark, *written):
    feed = feed_of("pos", prices_include_tax=True)
    return parse(spark, SALES, feed, HEADER, *[line.replace("@", "2026-02-03") for line in written])


def test_a_rejected_line_below_zero_does_not_make_the_orders_discount_too_large(spark):
    written = ("1|A|1|2026-02-03|5|1", "1|B|-7|2026-02-03|5|", "1|C|1|2026-02-03|-9|")
    found = parse(
        spark, SALES, feed_of("web"), "InvoiceNo|StockCode|Quantity|InvoiceDate|UnitPrice|OrderDiscount", *written
    )
    assert_rows(found, "line long, reasons string", (1, ""), (2, "negative_quantity"), (3, "non_positive_price"))


def test_an_order_amount_that_cannot_be_trusted_rejects_the_order(spark):
    found = lines(spark, "1|A|1|@|5|1||||", "1|B|1|@|5|2||||", "2|A|1|@|5|x||||", "2|B|1|@|5|||||", "3|A|1|@|5|6||||")
    reasons = ["order_amounts_differ"] * 2 + ["invalid_order_amount"] * 2 + ["discount_above_order"]
    assert_rows(found, "line long, reasons string", *enumerate(reasons, start=1))


def test_shares_add_up_exactly_over_the_lines_that_count(spark):
    found = lines(
        spark,
        # The order's amounts are on a line that is rejected, and a returned line takes no share.
        *("1|GIFT|1|@|0|-1|0.1|||", "1|A|1|@|1|0||||", "1|B|1|@|1|||||", "1|C|1|@|1|||||", "1|D|-1|@|9|||||"),
        # Written on every line, they count once; a line's own tax beats the order's.
        *("2|A|1|@|30|4|99|6||9", "2|B|1|@|10|4|99|||9"),
    )
    accepted = outcomes.accepted(with_sql(found, duplicate="NULL", line_seq="1"), SALES)
    assert_rows(
        orders.settled(accepted, ["pos"]),
        "invoice_id string, product_id string, discount money, tax money, amount money",
        *[("1", "A", 0.3333, 0.0333, 0.6334), ("1", "B", 0.3334, 0.0334, 0.6332), ("1", "C", 0.3333, 0.0333, 0.6334)],
        *[("1", "D", 0, 0, -9), ("2", "A", 3, 6, 21), ("2", "B", 1, None, 9), ("2", None, 0, -1.5, -7.5)],
    )


def test_tax_in_a_price_comes_from_its_rate_and_is_never_assumed(spark):
    feed, header = feed_of("pos", prices_include_tax=True), "BillNo|ItemCode|Qty|BillDate|Rate|ShopTaxRate"
    found = parse(
        spark, SALES, feed, header, *[f"{n}|A|1|2026-02-03|12|{rate}" for n, rate in enumerate(["20%", "20", ""])]
    )
    assert_rows(found, "line long, reasons string", (1, ""), (2, "missing_tax"), (3, "missing_tax"))
    accepted = outcomes.accepted(with_sql(found, duplicate="NULL", line_seq="1"), SALES)
    assert_rows(orders.settled(accepted, ["pos"]), "tax money, amount money, reporting_amount money", (2, 10, 10))
