"""Values that would give wrong money if they were guessed. One lake holds them all: each invoice is a case."""

from datetime import date, timedelta

import pytest

import retail_lake
from tests.frames import D
from tests.shop import Shop

H, T = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice", "BillNo,ItemCode,Qty,BillDate,Rate"
DAY = "2026-01-05 10:00"
SOON, NEXT_YEAR = (date.today() + timedelta(days=days) for days in (1, 330))
FEEDS = {
    "gifts": {"kind": "web", "zero_price": "keep", "negative_price": "discount", "anonymous_customers": [0]},
    "derived": {"kind": "web", "derive": {"UnitPrice": "List * (1 - DiscountRate)"}},
}
# After the price: LineDiscount, DiscountRate, LineAmount and Currency. Then the line's revenue, or why it is rejected.
LINES = {
    "100,10%,,,": 90,
    "100,-12.5 %,,,": D("87.5"),
    "100,,0.15,,": 85,
    "100,,15%,,": 85,
    "30000,,0.333333,,": D("20000.01"),
    "100,5,0.15,,": 95,
    "100,0,0.15,,": 85,
    ",,0.2,80,": 80,
    "100,ten,,90,": 90,
    "100,-,NA,,": 100,
    "100,'-4.0,,,": 96,
    "12.-,,,,": 12,
    "£10.00,,,,": 10,
    "$10.00,,,,cad": 5,
    **dict.fromkeys(["100,ten,,,", "100,#N/A,,,", "100,#FORMULA!,,,", "100,?,,,", "100,110%,,,"], "invalid_discount"),
    **dict.fromkeys(["100,,15,,", "100,,half,,"], "invalid_discount"),
    "100,,,ninety,": "invalid_amount",
    **dict.fromkeys(["€10.00,,,,", "¥1000,,,,", "Rs. 10,,,,", "10,€1,,,", "£10,,,,CAD"], "wrong_currency"),
    **dict.fromkeys(["10,,,,£", "10,,,,Euro", "10,,,,#N/A"], "invalid_currency"),
}


def land(shop):
    shop.rates("2026-01-01,CAD,0.5")
    lines = [f"L{number},A,1,{DAY},{line}" for number, line in enumerate(LINES)]
    shop.land("web/money.csv", *lines, header=f"{H},LineDiscount,DiscountRate,LineAmount,Currency")
    shop.land("web/order.csv", f"ORDER,A,1,{DAY},10,1", f"UNKNOWN,A,1,{DAY},10,#N/A", header=f"{H},OrderDiscount")
    shop.land(
        "web/totals.csv",
        *(f"T1,A,Jar,1,{DAY},10,10", f"T1,B,Lid,2,{DAY},5,10", f"T1,,Subtotal,3,{DAY},,20"),
        *(f"T2,A,Jar,1,{DAY},10,10", f"T2,,,1,{DAY},,10", "T2 Total,,,1,,,10", "Grand Total,,,9,,,99"),
        *(f"T3,TOTAL,Total yoghurt,1,{DAY},2,2", f"T3,,,1,{DAY},2,2", f"T3,TOTAL,,2,{DAY},4,4"),
        f"Total Gym 17,A,Jar,1,{DAY},7,7",
        header="InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,LineAmount",
    )
    shop.land(
        "web/ids.csv",
        *(f"I1,'00123,1,{DAY},1,Online,München", f"I2,00123,1,{DAY},1,,\uff2dÜNCHEN", f"I3,1.23E12,1,{DAY},1,,"),
        *(f"I4,#N/A,1,{DAY},1,,", f"I5,#REF!,1,{DAY},1,,"),
        header=f"{H},StoreID,City",
    )
    times = {"F1": SOON, "F2": NEXT_YEAR, "F3": "2062-01-05", "Z1": "2026-03-31 21:30:00 -0400", "Z2": f"{DAY} -0400"}
    shop.land("web/times.csv", *[f"{invoice},A,1,{time},1" for invoice, time in times.items()], header=H)
    shop.land(
        "gifts/1.csv",
        *(f"1,A,1,{DAY},10,0", f"1,GIFT,1,{DAY},0,0", f"1,COUPON,1,{DAY},-2,0", f"2,A,1,{DAY},1,7"),
        header=f"{H},CustomerID",
    )
    shop.land(
        "derived/1.csv",
        f"1,A,1,{DAY},100,0.1",
        f"2,A,1,{DAY},€100,0",
        f"3,A,1,{DAY},100,20%",
        header=H.replace("UnitPrice", "List,DiscountRate"),
    )
    shop.land(
        "pos/1.csv", f"1,A,1,{DAY},,(12.00)", f"2,A,1,{DAY},12,(12.00)", f"3,A,'-4.0,{DAY},1,", header=f"{T},LineAmount"
    )
    shop.land("products/1.csv", "A,Jar,Toys", "B,Lid,TOYS", "C,\uff23\uff55\uff50,toys", "Total,,", ",,Toys Total")
    shop.land("inventory/1.csv", "1,A,INWARD,1,2026-01-05,", "2,A,INWARD,1,2062-01-05,", "Total,,,2,,")
    shop.land("shipments/1.csv", "1,2026-01-05,", f"2,2026-01-05,{NEXT_YEAR}")


@pytest.fixture(scope="module", params=["sail", pytest.param("spark", marks=pytest.mark.slow)])
def lake(request, tmp_path_factory):
    if request.param == "spark":
        request.getfixturevalue("spark")
    shop = Shop(tmp_path_factory.mktemp("money"), engine=request.param, feeds=FEEDS, max_reject_share=1)
    land(shop)
    shop.report = shop.run()
    return shop


def outcomes(lake, file):
    """For each line, its revenue or why it was rejected."""
    accepted = lake.rows(f"SELECT line, reporting_amount FROM sales WHERE file = '{file}'")
    rejected = lake.rows(f"SELECT line, array_to_string(reasons, ',') FROM rejects WHERE file = '{file}'")
    return [outcome for _, outcome in sorted([*accepted, *rejected], key=lambda pair: pair[0])]


def test_a_discount_or_currency_is_read_or_rejects_its_row(lake):
    assert dict(zip(LINES, outcomes(lake, "web/money.csv"), strict=True)) == LINES
    assert lake.rows("SELECT unit_price, discount FROM fact_sales WHERE invoice_id = 'L7'") == [(100, 20)]


def test_an_orders_discount_needs_no_expression(lake):
    assert outcomes(lake, "web/order.csv") == [9, "invalid_order_amount"]


def test_a_rate_that_an_expression_uses_is_taken_off_once_and_its_signs_count(lake):
    assert outcomes(lake, "derived/1.csv") == [90, "wrong_currency", 80]


def test_a_gift_is_a_unit_and_a_coupon_is_a_discount(lake):
    sums = "sum(amount), sum(quantity), sum(discount), count(*) FILTER (is_product)"
    assert lake.rows(f"SELECT {sums} FROM fact_sales WHERE feed = 'gifts' AND invoice_id = '1'") == [(8, 2, 2, 2)]


def test_a_till_may_put_the_minus_sign_on_the_amount(lake):
    assert lake.rows("SELECT is_return, quantity, amount FROM fact_sales WHERE feed = 'pos' ORDER BY invoice_id") == [
        *[(True, -1, -12)] * 2,
        (True, -4, -4),
    ]


def test_totals_are_no_sales_products_or_movements(lake):
    total = "total_row"
    assert outcomes(lake, "web/totals.csv") == [10, 10, total, 10, total, total, total, 2, 2, total, 7]
    assert lake.rows("SELECT product_id FROM products ORDER BY 1") == ["A", "B", "C"]
    assert (lake.report.feeds["products"].reject_reasons, lake.report.feeds["products"].failed) == ({total: 2}, 0)
    assert lake.report.feeds["inventory"].reject_reasons == {total: 1, "future_date": 1}


def test_one_thing_has_one_spelling(lake):
    assert outcomes(lake, "web/ids.csv") == [1, 1, "damaged_id", 1, 1]
    found = "SELECT DISTINCT product_id, store, city FROM fact_sales JOIN dim_product USING (product_key)"
    assert lake.rows(f"{found} WHERE invoice_id LIKE 'I_' ORDER BY 1") == [
        ("00123", "Online", "München"),
        ("Unknown", "Online", "Unknown"),
    ]
    assert lake.rows("SELECT name, category FROM dim_product WHERE category != 'Unknown' ORDER BY 1") == [
        (name, "Toys") for name in ("Cup", "Jar", "Lid")
    ]


def test_a_walk_in_is_nobody(lake):
    assert lake.rows("SELECT customer_id FROM dim_customer WHERE source = 'gifts'") == ["7"]


def test_a_time_well_after_its_landing_is_rejected(lake):
    assert outcomes(lake, "web/times.csv") == [1, "future_date", "future_date", 1, 1]
    assert lake.report.feeds["shipments"].reject_reasons == {"future_date": 1}


def test_the_run_says_how_many_rows_changed_day(lake):
    [note] = lake.report.notes
    assert note.startswith("web: 1 of the rows changed day")
    assert "`timezone`" in note


def test_the_bridge_has_only_real_currencies_and_nothing_unexplained(lake):
    found = retail_lake.reconcile(lake.settings)
    assert ({row.currency for row in found.bridge}, found.alarms, lake.report.alarms) == ({"GBP", "CAD"}, [], [])
