"""Shopify's and Square's exports, from landing to a reconciled month."""

import hashlib

import pyarrow.parquet as pq
import pytest

import retail_lake
from tests.frames import D
from tests.shop import Shop
from tests.vendors import SQUARE, land_shopify, order, till_line

FEEDS = {"shop": {"preset": "shopify", "non_product_codes": ["wrap"]}, "till": {"preset": "square"}}
MUGS_AND_TEA = [("MUG", 2, "12.00", "0.00"), ("TEA", 1, "6.00", "0.00"), ("WRAP", 1, "6.00", "0.00")]


def first_exports(shop):
    land_shopify(
        shop,
        "shop/1.csv",
        # Prices include tax. 36.00 less 6.00 is 30.00, of which 5.00 is tax.
        order(
            "#1",
            "2026-01-05",
            MUGS_AND_TEA,
            "30.00",
            Discount_Amount="6.00",
            Taxes="5.00",
            Total="34.00",
            Shipping="4.00",
        ),
        # Tax is on top. Discount Amount counts the line's 2.00, and 10.00 more that three equal lines must share.
        order(
            *(
                "#2",
                "2026-01-06",
                [("A", 1, "22.00", "2.00"), ("B", 1, "20.00", "0.00"), ("", 1, "20.00", "0.00")],
                "50.00",
            ),
            **{"email": " SECRET@example.com", "Discount Amount": "12.00", "Taxes": "4.00", "Total": "54.00"},
        ),
        order("#3", "2026-01-07", MUGS_AND_TEA, "36.00", status="voided", Taxes="6.00", Total="36.00"),
        order("#4", "2026-01-08", MUGS_AND_TEA, "36.00", email="", Taxes="6.00", Total="36.00"),
        order("#5", "2026-02-01", [("MUG", 1, "12.00", "")], "12.00", status="authorized", Taxes="2.00", Total="12.00"),
        order("#6", "2026-02-02", [("MUG", 1, "12.00", "")], "12.00", Taxes="2.00", Total="16.00", Shipping="4.00"),
    )
    shop.land(
        "till/1.csv",
        till_line("2026-01-05 09:00:00", "T1", "Latte", "", "1.0", "£0.00", "£3.00", "£0.60"),
        till_line("2026-01-05 09:00:00", "T1", "Latte", "", "1.0", "£0.00", "£3.00", "£0.60"),
        till_line("2026-01-05 09:00:00", "T1", "Grinder", "G1", "3.0", "-£100.00", '"£1,100.00"', "£220.00"),
        till_line("2026-01-05 09:30:00", "T2", "Latte (Voided)", "", "1.0", "£0.00", "£3.00", "£0.60"),
        till_line("2026-01-05 09:40:00", "T3", "Latte", "", "many", "£0.00", "£3.00", "£0.60"),
        header=SQUARE,
    )


def later_exports(shop):
    land_shopify(
        shop,
        "shop/2.csv",
        # 12.00 is paid back, of which a sixth is tax.
        order(
            *("#1", "2026-01-05", MUGS_AND_TEA, "30.00"),
            **{"status": "partially_refunded", "Discount Amount": "6.00", "Taxes": "5.00", "Total": "34.00"},
            **{"Shipping": "4.00", "Refunded Amount": "12.00"},
        ),
        order("#3", "2026-01-07", MUGS_AND_TEA, "36.00", status="voided", Taxes="6.00", Total="36.00"),
        # Edited down to one mug.
        order("#4", "2026-01-08", [("MUG", 1, "12.00", "0.00")], "12.00", email="", Taxes="2.00", Total="12.00"),
        order("#5", "2026-02-01", [("MUG", 1, "12.00", "")], "12.00", status="voided", Taxes="2.00", Total="12.00"),
        # All of it is paid back, the shipping too.
        order(
            *("#6", "2026-02-02", [("MUG", 1, "12.00", "")], "12.00"),
            **{"status": "refunded", "Taxes": "2.00", "Total": "16.00", "Shipping": "4.00", "Refunded Amount": "16.00"},
        ),
    )
    shop.append("shop/2.csv", "#7,secret@example.com,paid,Secret Name")
    shop.land(
        "till/2.csv",
        till_line("2026-02-03 12:00:00", "T1", "Latte", "", "-1.0", "£0.00", "-£3.00", "-£0.60", "Refund"),
        till_line("2026-02-03 12:05:00", "T1", "Custom Amount", "", "0", "£0.00", "-£50.00", "£0.00", "Refund"),
        header=SQUARE,
    )


@pytest.fixture(scope="module", params=["sail", pytest.param("spark", marks=pytest.mark.slow)])
def loaded(request, tmp_path_factory):
    if request.param == "spark":
        request.getfixturevalue("spark")
    shop = Shop(tmp_path_factory.mktemp("vendors"), engine=request.param, feeds=FEEDS)
    shop.reports = []
    for exports in (first_exports, later_exports):
        exports(shop)
        shop.reports.append(shop.run())
    shop.options["engine"] = "sail"
    return shop


def test_each_order_comes_to_its_total_to_the_penny(loaded):
    sums = "sum(amount), sum(discount), sum(tax)"
    assert loaded.rows(f"SELECT invoice_id, is_return, {sums} FROM fact_sales GROUP BY ALL ORDER BY ALL") == [
        ("#1", False, 25, 6, 5),
        ("#1", True, -10, 0, -2),
        ("#2", False, 50, 12, 4),
        ("#4", False, 10, 0, 2),
        ("#6", False, 10, 0, 2),
        ("#6", True, -10, 0, -2),
        ("T1", False, 1106, 100, D("221.2")),
        ("T1", True, -53, 0, D("-0.6")),
    ]
    assert loaded.rows("SELECT gross_sales, returns, total_revenue, total_orders FROM kpi_summary") == [
        (1201, 73, 1128, 5)
    ]


def test_an_orders_amounts_are_shared_by_value(loaded):
    lines = "SELECT product_id, amount FROM sales WHERE invoice_id = '{}' AND NOT is_return ORDER BY 1"
    assert loaded.rows(lines.format("#1")) == [("MUG", D("16.6667")), ("TEA", D("4.1666")), ("WRAP", D("4.1667"))]
    assert loaded.rows(lines.format("#2")) == [("A", D("16.6667")), ("B", D("16.6666")), ("ITEM", D("16.6667"))]
    assert loaded.rows("SELECT DISTINCT city, country FROM sales WHERE feed = 'shop'") == [("York", "United Kingdom")]


def test_every_row_is_counted_and_exclusions_raise_no_alarm(loaded):
    assert (loaded.counts("shop"), loaded.counts("till")) == ((24, 8, 11, 5), (7, 5, 0, 2))
    assert loaded.rows("SELECT feed, reason, lines FROM pipeline_rejects ORDER BY ALL") == [
        ("shop", "excluded", 4),
        ("shop", "wrong_field_count", 1),
        ("till", "excluded", 1),
        ("till", "expression_failed", 1),
        ("till", "invalid_quantity", 1),
    ]
    assert [report.alarms for report in loaded.reports] == [[], []]
    assert loaded.rows("SELECT is_reconciled FROM pipeline_summary") == [True]


def test_a_fee_is_revenue_but_no_product(loaded):
    assert loaded.rows("SELECT product_id FROM kpi_products WHERE product_id IN ('WRAP', 'TEA')") == ["TEA"]


def test_nothing_personal_is_in_the_lake(loaded):
    for file in (file for file in loaded.lake.rglob("*") if file.is_file() and "_logs" not in file.parts):
        text = str(pq.read_table(file).to_pylist()) if file.suffix == ".parquet" else str(file.read_bytes())
        assert "secret" not in text.lower(), file
    hashed = hashlib.sha256(b"secret@example.com").hexdigest().upper()
    assert loaded.rows("SELECT customer_id FROM dim_customer WHERE source = 'shop'") == [hashed]


def test_the_bridge_explains_each_month(loaded):
    steps = "landed, duplicates, rejected, excluded, discounts, tax, refunds, exchange, net_revenue, unexplained"
    assert loaded.rows(f"SELECT feed, {steps} FROM pipeline_bridge WHERE month IS NOT NULL ORDER BY feed, month") == [
        ("shop", 254, -108, 0, -36, -18, -7, -10, 0, 75, 0),
        ("shop", 48, -24, 0, -12, 0, -2, -10, 0, 0, 0),
        ("till", 1212, 0, -3, -3, -100, 0, 0, 0, 1106, 0),
        ("till", -53, 0, 0, 0, 0, 0, 0, 0, -53, 0),
    ]


def test_a_rebuild_would_give_the_same_tables(loaded):
    assert retail_lake.check(loaded.settings).problems == []


def item(sku, price, name=None):
    return sku, 1, price, "0.00", name or f"Item {sku}"


def priced(*items, subtotal, total, taxes="0", **fields):
    return items, subtotal, {"Total": total, "Taxes": taxes, **fields}


TIP = item("", "5.00", "Tip")
FREE_SHIPPING = {"Shipping": "15.00", "Discount_Amount": "15.00"}
CANCELLED = {"subtotal": "10", "total": "10", "Cancelled_at": "2026-01-06 09:00:00 +0000"}
# Each order, and its revenue, discount and units sold.
ORDERS = {
    "free shipping, tax on top": (
        priced(item("A", "93"), subtotal="93", taxes="7.44", total="100.44", **FREE_SHIPPING),
        (93, 0, 1),
    ),
    "free shipping, tax inside": (
        priced(item("A", "96"), subtotal="96", taxes="16", total="96", **FREE_SHIPPING),
        (80, 0, 1),
    ),
    "tip, tax on top": (
        priced(item("A", "20"), TIP, subtotal="20", taxes="2", total="27", Discount_Amount="0"),
        (20, 0, 1),
    ),
    "tip first, tax inside, a discount": (
        priced(TIP, item("A", "30"), subtotal="24", taxes="4", total="29", Discount_Amount="6"),
        (20, 6, 1),
    ),
    "tip, discount from Discount Amount": (
        priced(item("A", "30"), TIP, subtotal="", total="29", Discount_Amount="6"),
        (24, 6, 1),
    ),
    "tip alone": (priced(TIP, subtotal="0", total="5", Discount_Amount="0"), None),
    "a product named tip": (priced(item("CUE", "5", "Tip"), subtotal="5", total="5"), (5, 0, 1)),
    "a gift and a coupon": (
        priced(item("A", "10"), item("GIFT", "0"), item("", "-2", "Coupon"), subtotal="8", total="8"),
        (8, 2, 2),
    ),
    "cancelled, paid": (priced(item("A", "10"), item("B", "0"), **CANCELLED), None),
    "cancelled, partly refunded": (
        priced(item("A", "10"), status="partially_refunded", Refunded_Amount="4", **CANCELLED),
        None,
    ),
    "cancelled, refunded": (priced(item("A", "10"), status="refunded", Refunded_Amount="10", **CANCELLED), (0, 0, 1)),
    "not cancelled, in words": (priced(item("A", "10"), subtotal="10", total="10", Cancelled_at="NULL"), (10, 0, 1)),
}


@pytest.fixture(scope="module")
def unusual(tmp_path_factory):
    shop = Shop(tmp_path_factory.mktemp("unusual"), feeds=FEEDS)
    orders = (order(name, "2026-01-05", items, total, **fields) for name, ((items, total, fields), _) in ORDERS.items())
    land_shopify(shop, "shop/1.csv", *orders)
    shop.land(
        "till/1.csv",
        till_line("2026-01-05 09:00:00", "T1", "Latte", "", "2", "£0.00", "£6.00", "£1.20"),
        till_line("2026-01-05 09:00:00", "T1", "Water", "", "1", "£0.00", "£0.00", "£0.00"),
        till_line("2026-01-06 09:00:00", "T1", "Latte", "", "-1", "£0.00", "-£3.00", "-£0.60", "Refund", "Station"),
        header=SQUARE,
    )
    shop.report = shop.run()
    shop.options["engine"] = "sail"
    return shop


def figures(shop, invoice):
    sums = "sum(amount), sum(discount), sum(quantity) FILTER (is_product AND NOT is_return)"
    return shop.rows(f"SELECT {sums} FROM sales WHERE invoice_id = upper('{invoice}') GROUP BY invoice_id")


@pytest.mark.parametrize("name", ORDERS)
def test_an_unusual_order_comes_to_what_its_goods_were_sold_for(unusual, name):
    _, expected = ORDERS[name]
    assert figures(unusual, name) == ([expected] if expected else [])


def test_tips_and_cancelled_orders_are_counted_as_excluded(unusual):
    assert unusual.rows("SELECT feed, reason, lines FROM pipeline_rejects") == [("shop", "excluded", 7)]
    assert unusual.report.alarms == []


def test_square_keeps_a_free_item_and_a_refund_at_another_location_with_their_order(unusual):
    assert figures(unusual, "T1") == [(3, 0, 3)]
    assert unusual.rows("SELECT count(DISTINCT order_key) FROM fact_sales WHERE invoice_id = 'T1'") == [1]
