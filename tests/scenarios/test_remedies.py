"""Each remedy, followed to the letter, clears its reject. One lake has a reject of every kind."""

from datetime import date, timedelta

import pytest

import retail_lake
from retail_lake.audit.remedies import REMEDIES
from tests.shop import HEADERS, Shop

H = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice"
HEADER = HEADERS | {
    "web": f"{H},Description,LineDiscount,LineAmount,Currency,OrderDiscount",
    "pos": "BillNo,ItemCode,Qty,BillDate,Rate,ShopTaxRate,Packs",
}
FEEDS = {"pos": {"invoice_scope": "store_day", "prices_include_tax": True, "derive": {"Qty": "Packs * 6"}}}
D = "2026-01-05"
NEXT_WEEK = date.today() + timedelta(days=7)

# By reason: the feed, the line as it landed, and the line as it is mended.
DELIVERED_AGAIN = {
    "invalid_price": ("web", f"1,A,1,{D},x,,,,,", f"1,A,1,{D},1,,,,,"),
    "invalid_amount": ("web", f"2,A,1,{D},1,,,x,,", f"2,A,1,{D},1,,,1,,"),
    "invalid_discount": ("web", f"3,A,1,{D},9,,x,,,", f"3,A,1,{D},9,,1,,,"),
    "invalid_currency": ("web", f"4,A,1,{D},1,,,,£,", f"4,A,1,{D},1,,,,GBP,"),
    "wrong_currency": ("web", f"5,A,1,{D},€1,,,,,", f"5,A,1,{D},£1,,,,,"),
    "invalid_quantity": ("web", f"6,A,x,{D},1,,,,,", f"6,A,1,{D},1,,,,,"),
    "zero_quantity": ("web", f"7,A,0,{D},1,,,,,", f"7,A,1,{D},1,,,,,"),
    "non_positive_price": ("web", f"8,A,1,{D},0,,,,,", f"8,A,1,{D},1,,,,,"),
    "amount_has_wrong_sign": ("web", f"9,A,1,{D},1,,5,,,", f"9,A,1,{D},9,,5,,,"),
    "value_too_large": ("web", f"10,A,1,{D},1e20,,,,,", f"10,A,1,{D},1,,,,,"),
    "invalid_order_amount": ("web", f"11,A,1,{D},9,,,,,x", f"11,A,1,{D},9,,,,,1"),
    "discount_above_order": ("web", f"12,A,1,{D},9,,,,,10", f"12,A,1,{D},9,,,,,1"),
    "order_amounts_differ": (
        *("web", f"13,A,1,{D},9,,,,,1\n13,B,1,{D},9,,,,,2"),
        f"13,A,1,{D},9,,,,,3\n13,B,1,{D},9,,,,,3",
    ),
    "missing_tax": ("pos", f"1,A,,{D},12,,1", f"1,A,,{D},12,20%,1"),
    "negative_count": ("inventory", f"1,A,COUNT,-1,{D},", f"1,A,COUNT,1,{D},"),
    "negative_inward": ("inventory", f"2,A,INWARD,-1,{D},", f"2,A,ADJUSTMENT,-1,{D},"),
    "delivered_before_shipped": ("shipments", f"1,{D},2026-01-01", f"1,{D},2026-01-07"),
}
MENDED_IN_PLACE = [
    ("missing_invoice", "web", f",A,1,{D},1,,,,,", f"20,A,1.0,{D} 00:00,1.00,,,,,"),
    ("damaged_id", "web", f"5.4E+11,A,1,{D},1,,,,,", f"540000000021,A,1,{D},1,,,,,"),
    ("damaged_id", "web", f"22,5.4E+11,1,{D},1,,,,,", f"22,540000000022,1,{D},1,,,,,"),
    ("wrong_field_count", "web", f"23,A,B,1,{D},1,,,,,", f'23,"A,B",1,{D},1,,,,,'),
    ("unclosed_quote", "web", f'"24,A,1,{D},1,,,,,', f"24,A,1,{D},1,,,,,"),
    ("future_date", "web", "25,A,1,2062-01-05,1,,,,,", f"25,A,1,{D},1,,,,,"),
    ("invalid_date", "pos", "2,A,,soon,12,0.2,1", f"2,A,,{D},12,0.2,1"),
    ("future_date", "pos", "3,A,,2062-01-05,12,0.2,1", f"3,A,,{D},12,0.2,1"),
    ("expression_failed", "pos", f"4,A,,{D},12,0.2,one", f"4,A,,{D},12,0.2,1"),
    ("missing_log_id", "inventory", f",A,INWARD,1,{D},", f"3,A,INWARD,1,{D},"),
    ("missing_product", "inventory", f"4,,INWARD,1,{D},", f"4,A,INWARD,1,{D},"),
    ("missing_product", "products", ",Jar,Kitchen", "A,Jar,Kitchen"),
    ("missing_invoice", "shipments", f",{D},", f"2,{D},"),
]
# By reason: a line, and the settings that the remedy names. The second group's also say to rebuild.
SET = {
    "ambiguous_date": ("1,A,1,05/01/2026,1,", {"date_order": "dmy"}),
    "ambiguous_number": (f'2,A,1,{D},"1,234",', {"decimal": "."}),
    "ambiguous_order_amount": (f'3,A,1,{D},9000,"1,234"', {"decimal": "."}),
    "invalid_date": ("4,A,1,46056,1,", {"date_format": "excel"}),
}
SET_AND_REBUILT = {
    "negative_quantity": (f"5,A,-1,{D},1,", {"negative_quantity": "return"}),
    "non_positive_price": (f"6,A,1,{D},0,\n6,B,1,{D},-1,", {"zero_price": "keep", "negative_price": "discount"}),
    "future_date": (f"7,A,1,{NEXT_WEEK},1,", {"future_margin": "10d"}),
    "wrong_currency": (f"8,A,1,{D},€1,", {"currency": "EUR"}),
}
OTHERS = {"missing_fx_rate", "invalid_movement_type", "column_not_kept"}
# The scenarios of linked tables, and the last test here, follow these.
OTHERS |= {"missing_partner", "missing_price", "mixed_currencies", "missing_key", "invalid_value", "invalid_json"}
# test_budget.py follows this.
OTHERS |= {"invalid_period"}
NEED_NOTHING = {"excluded", "total_row"}


def land(shop, name, cases):
    for feed in {feed for feed, _ in cases}:
        shop.land(f"{feed}/{name}.csv", *[line for own, line in cases if own == feed], header=HEADER[feed])


def reasons(shop):
    return set(shop.rows("SELECT unnest(reasons) FROM rejects"))


def test_every_remedy_is_tried_here():
    in_place = {reason for reason, *_ in MENDED_IN_PLACE}
    assert REMEDIES.keys() == {*DELIVERED_AGAIN, *in_place, *SET, *SET_AND_REBUILT, *OTHERS, *NEED_NOTHING}
    assert all("again" in REMEDIES[reason] for reason in DELIVERED_AGAIN)
    assert all("on the same line" in REMEDIES[reason] for reason in in_place)
    for reason, (_, settings) in [*SET.items(), *SET_AND_REBUILT.items()]:
        assert all(f"`{name}`" in REMEDIES[reason] for name in settings)
    assert all("rebuild" in REMEDIES[reason] for reason in SET_AND_REBUILT)


@pytest.mark.slow
def test_mending_a_row_clears_its_reject(tmp_path):
    shop = Shop(tmp_path, feeds=FEEDS)
    land(shop, "monday", [(feed, line) for feed, line, _ in DELIVERED_AGAIN.values()])
    land(shop, "edited", [(feed, line) for _, feed, line, _ in MENDED_IN_PLACE])
    shop.land("web/rolling.csv", f",A,1,{D},1", header=H)
    shop.land("pos/rolling.csv", "9,A,,soon,12,0.2,1", header=HEADER["pos"])
    shop.run()
    assert reasons(shop) >= {*DELIVERED_AGAIN, *(reason for reason, *_ in MENDED_IN_PLACE)}

    land(shop, "again", [(feed, line) for feed, _, line in DELIVERED_AGAIN.values()])
    land(shop, "edited", [(feed, line) for _, feed, _, line in MENDED_IN_PLACE])
    # Another sale on the same line mends nothing, and neither does another day's bill of the same number.
    shop.land("web/rolling.csv", "30,B,1,2026-01-06,1", header=H)
    shop.land("pos/tuesday.csv", "9,A,,2026-01-06,12,0.2,1", header=HEADER["pos"])
    shop.run()
    assert shop.rows("SELECT file FROM rejects ORDER BY 1") == ["pos/rolling.csv", "web/rolling.csv"]

    assert retail_lake.check(shop.settings).problems == []
    retail_lake.withdraw(shop.settings, "products/edited.csv", latest=True)
    assert shop.rows("SELECT reasons FROM rejects WHERE feed = 'products'") == [["missing_product"]]


def test_the_setting_that_a_remedy_names_clears_its_reject(shop):
    shop.land("web/1.csv", *[line for line, _ in (SET | SET_AND_REBUILT).values()], header=f"{H},OrderDiscount")
    shop.land("pos/1.csv", f"1,A,1,{D},1,USD,sold", header="BillNo,ItemCode,Qty,BillDate,Rate,Currency,Status")
    shop.land("inventory/1.csv", f"1,A,Pick,1,{D},")
    shop.run()
    assert reasons(shop) == {*SET, *SET_AND_REBUILT, "missing_fx_rate", "invalid_movement_type"}

    shop.configure("web", **{name: value for _, settings in SET.values() for name, value in settings.items()})
    shop.rates("2026-01-01,USD,0.8", "2026-01-01,EUR,0.9")
    shop.run()
    assert reasons(shop) == {*SET_AND_REBUILT, "invalid_movement_type"}

    shop.configure("web", **{name: value for _, given in SET_AND_REBUILT.values() for name, value in given.items()})
    shop.configure("inventory", movement_types={"Pick": "OUTWARD"})
    shop.configure("pos", exclude="Status = 'void'")
    retail_lake.rebuild(shop.settings)
    assert reasons(shop) == {"column_not_kept"}

    retail_lake.reload(shop.settings, "pos/1.csv")
    assert reasons(shop) == set()


def test_a_tables_broken_lines_are_mended_in_place(shop):
    shop.configure("visits", kind="table", key="id", types={"n": "number"})
    shop.land("visits/1.jsonl", '{"id": "", "n": 1}', '{"id": "B", "n": "x"}', header='{"id": "A", "n"')
    shop.run()
    assert reasons(shop) == {"invalid_json", "missing_key", "invalid_value"}
    shop.land("visits/1.jsonl", '{"id": "C", "n": 1}', '{"id": "B", "n": 2}', header='{"id": "A", "n": 3}')
    shop.run()
    assert shop.counts("visits") == (6, 3, 3, 0)
