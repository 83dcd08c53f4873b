"""Two sales taken for one, and corrections that are undone. One lake holds them all: each feed is a case."""

import pytest

import retail_lake
from tests.shop import Shop

H = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice"
T = "BillNo,LineID,StoreID,ItemCode,Qty,BillDate,Rate"
MON, TUE, WED = (f"2026-01-0{day} 10:00" for day in (5, 6, 7))
FEEDS = {
    "daily": {"kind": "pos", "invoice_scope": "store_day", "order_columns": ["StoreID", "BillDate"]},
    "rolling": {"kind": "pos", "redelivery": "period"},
    "whole": {"kind": "web", "redelivery": "invoice"},
    "shipments": {"orders_from": "daily"},
}
SHARED = "BillNo,StoreID,ItemCode,Qty,BillDate,Rate,OrderDiscount"
ROLLING = "BillNo,StoreID,ItemCode,Qty,BillDate,Rate"
JANUARY = (f"1,A,1,{MON},100", f"2,A,1,{MON},5")
INVOICE = (f"1,A,1,{MON},1", f"1,B,1,{MON},2")
WEEK = (f"1,Leeds,A,1,{MON},1", "2,Leeds,A,1,2026-01-05 15:00,2", f"3,Leeds,A,1,{TUE},4", f"4,Leeds,A,1,{TUE},8")


def first(shop):
    shop.land("pos/a.csv", f"1,1,Leeds,A,1,{MON},10", f"1,1,York,B,1,{MON},20", f"2,1,Leeds,A,1,{MON},1", header=T)
    shop.land("pos/b.csv", f"3,Leeds,A,1,{MON},10,5", f"3,York,B,1,{MON},30,", header=SHARED)
    shop.land("pos/c.csv", f"4,1,Leeds,A,1,{MON},7", f"5,,Leeds,A,1,{MON},1", header=T)
    shop.land(
        "daily/a.csv",
        *(f"1,1,Leeds,A,1,{MON},10,4", "1,2,,B,1,,10,", f"1,1,York,A,1,{MON},10,", "1,2,,B,1,,20,"),
        *(f"C2,1,Leeds,A,1,{TUE},3,", f"C1,1,Leeds,A,1,{WED},1,", f"C1,1,York,A,1,{WED},1,"),
        header=f"{T},OrderDiscount",
    )
    shop.land("web/jan.csv", *JANUARY, *[f"M{n},A,1,{MON},1" for n in range(100)], header=H)
    shop.land("whole/a.csv", *INVOICE, f"2,A,1,{MON},4", f"2,B,1,{MON},8", header=H)
    shop.land("rolling/a.csv", *WEEK, f"5,Leeds,A,1,{TUE},16", f"3,York,A,1,{TUE},32", header=ROLLING)
    shop.land("shipments/a.csv", f"1,{WED},2026-01-08", f"1,{WED},", f"2,{WED},")
    shop.land("products/a.csv", "A,Jar,Toys")


def second(shop):
    shop.land(
        "pos/d.csv",
        *(f"2,1,York,A,1,{MON},2", f"4,1,Leeds,A,1,{TUE},9", f"5,,Leeds,A,1,{TUE},1"),
        *(f"6,1,Leeds,A,1,{TUE},3", f"6,1,Leeds,B,1,{TUE},4"),
        header=T,
    )
    shop.land("daily/b.csv", f"1,1,Leeds,A,1,{TUE},40", f"2,1,Leeds,A,1,{MON},3", header=T)
    shop.land("web/fix.csv", f"1,A,1,{MON},10", *[f"M{n},A,1,{MON},2" for n in range(100)], header=H)
    shop.land("whole/b.csv", INVOICE[0], f"2,A,1,{MON},4", f"2,B,0,{MON},8", header=H)
    # It starts on Monday afternoon. Bill 3 is gone, 4 is now nothing, and 5 cannot be read.
    later = (f"4,Leeds,A,0,{TUE},8", f"5,Leeds,A,1,{TUE},oops", f"6,Leeds,A,1,{TUE},64")
    shop.land("rolling/b.csv", WEEK[1], *later, header=ROLLING)
    shop.land("products/b.csv", "A,Jam jar,Toys")


def old_copies(shop):
    shop.land("web/jan copy.csv", *JANUARY, header=H)
    shop.land("whole/copy.csv", *INVOICE, header=H)
    shop.land("rolling/cut.csv", WEEK[2], header=ROLLING)
    shop.land("products/copy.csv", "A,Jar,Toys")


@pytest.fixture(scope="module", params=["sail", pytest.param("spark", marks=pytest.mark.deploy)])
def lake(request, tmp_path_factory):
    if request.param == "spark":
        request.getfixturevalue("spark")
    shop = Shop(tmp_path_factory.mktemp("replacing"), engine=request.param, feeds=FEEDS, max_reject_share=1)
    shop.reports, shop.revenues = [], []
    for files in (first, second, old_copies):
        files(shop)
        shop.reports.append(shop.run())
        shop.revenues.append(dict(shop.rows("SELECT feed, sum(amount) FROM fact_sales GROUP BY feed")))
    shop.options["engine"] = "sail"
    return shop


def said(texts, feed):
    return [text.removeprefix(f"{feed}: ") for text in texts if text.startswith(f"{feed}: ")]


def orders(lake, feed, *bills):
    where = f"feed = '{feed}' AND invoice_id IN {(*bills, '')}"
    return lake.rows(f"SELECT min(store), sum(amount) FROM fact_sales WHERE {where} GROUP BY order_key ORDER BY ALL")


def test_two_stores_may_use_one_bill_number_in_one_file_or_two(lake):
    assert orders(lake, "pos", "1", "2") == [("LEEDS", 1), ("LEEDS", 10), ("YORK", 2), ("YORK", 20)]
    assert lake.reports[0].alarms == []


def test_an_orders_discount_stays_in_its_store(lake):
    assert orders(lake, "pos", "3") == [("LEEDS", 5), ("YORK", 30)]


def test_with_store_day_a_bill_number_may_come_again_each_day(lake):
    assert orders(lake, "daily", "1") == [("LEEDS", 16), ("LEEDS", 40), ("YORK", 30)]
    assert [said(report.alarms, "daily") for report in lake.reports] == [[], [], []]


def test_the_kpis_count_orders_by_their_key(lake):
    [by_key] = lake.rows("SELECT count(DISTINCT order_key) FROM fact_sales WHERE NOT is_return")
    assert by_key == 9 + 4 + 102 + 2 + 4
    for total in ("total_orders FROM kpi_summary", "sum(orders) FROM kpi_channels", "sum(orders) FROM kpi_cities"):
        assert lake.rows(f"SELECT {total}") == [by_key]


def test_a_return_or_a_parcel_is_linked_only_where_one_earlier_order_fits(lake):
    sold = "(SELECT order_key, sum(amount) AS worth FROM fact_sales WHERE NOT is_return GROUP BY 1)"
    returns = f"SELECT invoice_id, store, worth FROM fact_sales LEFT JOIN {sold} USING (order_key) WHERE is_return"
    # Bill 2 came after its return, and Leeds had a second bill 1 by then.
    assert lake.rows(f"{returns} ORDER BY ALL") == [("C1", "LEEDS", None), ("C1", "YORK", 30), ("C2", "LEEDS", 3)]
    parcels = f"SELECT invoice_id, worth FROM fact_shipments LEFT JOIN {sold} USING (order_key) ORDER BY 1"
    assert lake.rows(parcels) == [("1", None), ("2", 3)]


def test_within_a_delivery_the_further_state_of_a_parcel_wins(lake):
    assert lake.rows("SELECT delivery_days FROM fact_shipments WHERE invoice_id = '1'") == [1]


def test_a_replacement_that_is_no_correction_is_an_alarm_once(lake):
    day, product, merged = said(lake.reports[1].alarms, "pos")
    assert all(text in day for text in ("1 row worth 7.00 GBP", "another day", "pos/c.csv, line 2", "store_day"))
    assert all(text in product for text in ("1 row worth 3.00 GBP", "another product", "LineID"))
    assert all(text in merged for text in ("worth 2.00 GBP", "bill 5", "`invoice_scope: store_day`"))
    assert said(lake.reports[2].alarms, "pos") == []


def test_replacing_much_of_a_run_is_an_alarm(lake):
    [alarm] = said(lake.reports[1].alarms, "web")
    assert "101 rows worth 200.00 GBP" in alarm
    assert "`invoice_scope`" in alarm


def test_an_old_copy_wins_but_not_in_silence(lake):
    assert [revenue["web"] for revenue in lake.revenues] == [205, 215, 305]
    assert [revenue["whole"] for revenue in lake.revenues] == [15, 5, 7]
    for feed, file in {"web": "'web/jan copy.csv'", "whole": "whole/copy.csv", "products": "products/copy.csv"}.items():
        [alarm] = said(lake.reports[2].alarms, feed)
        assert "undone a later correction" in alarm
        assert f"withdraw --latest {file}`" in alarm


def test_a_period_is_replaced_by_store_and_from_the_deliverys_first_time(lake):
    assert [revenue["rolling"] for revenue in lake.revenues] == [63, 1 + 2 + 16 + 32 + 64, 1 + 2 + 4 + 32]
    [note] = said(lake.reports[1].notes, "rolling")
    assert "took out 2 rows worth 12.00 GBP" in note
    assert said(lake.reports[1].alarms, "rolling") == []
    undone, removed = said(lake.reports[2].alarms, "rolling")
    assert "brought back 1 row worth 4.00 GBP" in undone
    assert "took out 2 rows worth 80.00 GBP" in removed


def test_a_rebuild_would_give_the_same_tables(lake):
    assert retail_lake.check(lake.settings).problems == []
