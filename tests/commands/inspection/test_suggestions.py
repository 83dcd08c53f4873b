"""Each setting that `inspect` suggests, or puts to the user."""

import pytest

from retail_lake import load_settings
from tests.commands.inspection.pasting import suggested, with_every_choice

WEB = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice"
TILL = "BillNo,LineID,StoreID,ItemCode,Qty,BillDate,Rate"
DAY, NEXT_DAY = "2026-01-05", "2026-01-06"


def sales(more_columns, *values):
    """An order at 100 for each value."""
    return [f"{WEB},{more_columns}", *(f"{number},A,1,{DAY},100,{value}" for number, value in enumerate(values))]


@pytest.mark.parametrize(
    ("lines", "settings"),
    [
        (sales("discount", 0, 0.05, 0.15), {"columns": {"DiscountRate": "discount"}}),
        (sales("discount", "5%", "15%"), {"columns": {"DiscountRate": "discount"}}),
        (sales("Discount %", 5, 15), {"derive": {"DiscountRate": '"Discount %" / 100'}}),
        (sales("Discount amount", 0.5, 0.15), {"columns": {"LineDiscount": "Discount amount"}}),
        (sales("discount,LineAmount", "0.5,99.5"), {"columns": {"LineDiscount": "discount"}}),
        (sales("discount,LineAmount", "0.5,50"), {"columns": {"DiscountRate": "discount"}}),
        (sales("CustomerID", 0, 0, 7), {"anonymous_customers": ["0"]}),
        (sales("CustomerID", "Guest", 7), {"anonymous_customers": ["GUEST"]}),
        ([WEB, "1,A,1,1772618400,1"], {"date_format": "epoch"}),
        ([WEB, "1,A,1,46085.5,1"], {"date_format": "excel"}),
        ([WEB, "1,A,1,20260304100000,1"], {"date_format": "yyyyMMddHHmmss"}),
        ([f"{WEB},StoreID", f"1,A,1,{DAY},10,Leeds", f"1,B,1,{DAY},20,York"], {"invoice_scope": "store"}),
        ([TILL, f"1,1,Leeds,A,1,{DAY},10", f"1,1,Leeds,B,1,{NEXT_DAY},20"], {"invoice_scope": "store_day"}),
        ([TILL, f"1,1,Leeds,A,1,{DAY},10", f"1,1,York,B,1,{DAY},20"], None),
    ],
)
def test_what_the_file_shows_is_suggested(look, lines, settings):
    found = look(*lines)
    assert suggested(found) == settings
    pasted = load_settings(feeds={found.feed: {"timezone": "Europe/London", **(settings or {})}})
    assert look(*lines, settings=pasted).findings == []


@pytest.mark.parametrize(
    ("lines", "settings"),
    [
        ([WEB, f"1,A,1,{DAY},10", f"1,GIFT,1,{DAY},0"], {"zero_price": "keep"}),
        ([WEB, f"1,A,1,{DAY},10", f"1,COUPON,1,{DAY},-2"], {"negative_price": "discount"}),
        ([WEB, f"1,A,1,{DAY},10", f"1,A,1,{DAY},10"], {"identical_lines": "keep"}),
        (sales("discount", 5, 15), {"derive": {"DiscountRate": '"discount" / 100'}}),
        (sales("discount", 2.49, 15), {"columns": {"LineDiscount": "discount"}}),
        (sales("Line total", 100, 90), {"columns": {"LineAmount": "Line total"}}),
        (sales("CustomerID", *[999] * 30, *range(1, 31)), {"anonymous_customers": ["999"]}),
        ([*sales("City", *["York"] * 20), f"1,B,1,{NEXT_DAY},5,York"], {"invoice_scope": "store_day"}),
    ],
)
def test_what_only_the_shop_knows_is_put_as_a_choice(look, lines, settings):
    found = look(*lines)
    assert (suggested(found), with_every_choice(found)) == (None, settings)


@pytest.mark.parametrize("store", ["StoreKey", "sales_outlet_id"])
def test_a_databases_names_for_its_keys_are_suggested(look, store):
    found = look(f"InvoiceNo,ProductKey,Quantity,InvoiceDate,UnitPrice,CustomerKey,{store}", f"1,5,1,{DAY},10,7,3")
    assert suggested(found) == {"columns": {"StockCode": "ProductKey", "CustomerID": "CustomerKey", "StoreID": store}}


def test_a_line_id_that_is_no_key_is_left_out(look, shop):
    lines = (f"1,1,Leeds,A,1,{DAY},10", f"1,1,Leeds,B,1,{DAY},20")
    found = look(TILL, *lines)
    [finding] = found.findings
    assert "`LineID` is no key" in finding
    assert "lose line 2, worth 10.00" in finding
    assert suggested(look(TILL.replace("LineID", "line_item_id"), *lines)) is None

    shop.land("pos/a.csv", *lines, header=TILL)
    shop.configure("pos", **suggested(found))
    assert shop.run().alarms == []
    assert shop.rows("SELECT sum(amount) FROM fact_sales") == [30]
