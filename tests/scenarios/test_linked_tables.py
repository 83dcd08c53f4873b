"""Tables, joins, the catalogue, stores, customers and stock lists, each set alone."""

from datetime import UTC, date, datetime

import pytest

import retail_lake
from retail_lake import SettingsError
from retail_lake.intake.landing import load
from tests.frames import D
from tests.release.figures import client_of

LINES = "orderID,StockCode,Quantity,UnitPrice"
SALES = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,Cost_Price"
COSTS = "SELECT invoice_id, reporting_cost, cost_source, unit_cost FROM fact_sales ORDER BY 1"


def test_any_table_is_known_by_its_name_and_a_key_that_comes_twice_is_an_alarm(shop, tmp_path):
    shop.land("web/1.csv", "1,A,1,2026-01-05,5,,,")
    shop.run()
    facts = shop.versions()["gold/fact_sales"]
    (tmp_path / "views").mkdir()
    (tmp_path / "views/busiest.sql").write_text('SELECT max(visitors) FROM "order"')
    shop.options["views"] = tmp_path / "views"
    shop.configure("order", kind="table", key=["Store", "Day"], types={"Day": "date", "Visitors": "number"})
    rows = [
        "s1,2026-01-05,10,Ann",
        "s1,2026-01-05,12,Ann",
        "s2,2026-01-05,7,Bo",
        "s2,5 Jan 2026,7.0,Bo",
        "s3,2026-01-05,?,",
    ]
    shop.land("order/1.csv", *rows, header="Store,Day,Visitors,Manager")
    [alarm] = shop.run().alarms
    assert (
        "1 row gave way to a later row of the same file with the same key and other values, as in order/1.csv, line 2"
        in alarm
    )
    assert shop.rows(
        'SELECT * EXCLUDE (_key, _partners, _warnings, bad_values, feed, load_id, source_row) FROM "order" ORDER BY 1'
    ) == [
        ("S1", date(2026, 1, 5), 12, "order/1.csv", 3),
        ("S2", date(2026, 1, 5), 7, "order/1.csv", 4),
    ]
    assert shop.versions()["gold/fact_sales"] == facts

    shop.land("order/2.csv", "S3,2026-01-05,20", "s2,2026-01-05,8", header="Store,Day,Visitors")
    assert shop.run().alarms == []
    assert (shop.counts("order"), shop.rows("FROM busiest")) == ((7, 3, 4, 0), [20])
    assert shop.rows("SELECT is_reconciled FROM pipeline_summary") == [True]

    shop.configure("order", types={"Day": "date", "Visitors": "number", "Manager": "text"})
    shop.run()
    assert shop.rows("SELECT DISTINCT reasons[1] FROM rejects") == ["column_not_kept"]


def test_a_line_waits_for_its_order_and_follows_it(shop, capsys):
    shop.land("web/1.csv", "1,A,1,10", "2,A,1,20", "3,A,1,30", header=LINES)
    shop.land("orders/1.csv", "1,2026-01-05", "2,soon", header="orderID,orderDate")
    shop.configure("orders", kind="table", key="orderID", types={"orderDate": "date"})
    for using, column, said in [
        ("orderID", "orders.orderDat", "unknown column of orders `orderDat`; did you mean `orderDate`?"),
        ("order", "orders.orderDate", "unknown column of web `order`; did you mean `orderID`?"),
    ]:
        shop.configure(
            "web", join={"orders": {"using": using}}, columns={"InvoiceNo": "orderID", "InvoiceDate": column}
        )
        with pytest.raises(SettingsError, match=said.replace("?", ".")):
            shop.run()
    shop.configure("web", join={"orders": {"using": "orderID"}})
    shop.run()
    broken, absent = retail_lake.rejects(shop.settings, reason="missing_partner")["remedy"].to_pylist()
    assert broken.startswith("Its row of `orders` (orders/1.csv, line 3) was rejected as invalid_date.")
    assert absent.startswith("`orders` has no row with the key 3.")
    assert "web/1.csv, line 3: Its row of `orders`" in shop.command(capsys, "rejects")[1].out

    by_month = "SELECT month(sold_at), sum(amount) FROM fact_sales GROUP BY 1 ORDER BY 1"
    shop.land("orders/2.csv", "1,2026-03-01", "2,2026-02-01", "3,2026-02-01", header="orderID,orderDate")
    assert shop.run().feeds["web"].no_longer_rejected == 2
    assert shop.rows(by_month) == [(2, 50), (3, 10)]

    before = shop.versions()
    shop.land("orders/3.csv", "3,1 Feb 2026", header="orderID,orderDate")
    assert "parse sales" not in shop.run().timings
    assert shop.versions()["gold/fact_sales"] == before["gold/fact_sales"]

    retail_lake.withdraw(shop.settings, "orders/2.csv")
    assert shop.rows(by_month) == [(1, 10), (2, 30)]


def test_a_sale_takes_the_catalogues_cost_of_its_day_and_a_change_restates_only_what_follows_it(shop):
    sales = [
        "1,A,2,2026-02-10,9,",
        "2,A,1,2026-03-10,9,",
        "3,A,1,2026-03-10,9,7",
        "4,B,1,2026-03-10,9,",
        "C1,A,1,2026-02-11,9,",
    ]
    shop.land("web/1.csv", *sales, header=SALES)
    shop.run()
    shop.configure("products", currency="EUR")
    shop.land("products/1.csv", "A,4,2026-01-01", "B,1,2026-04-01", header="StockCode,Cost,ValidFrom")
    no_rate, too_early = shop.run().notes
    assert (
        "3 of the sales, such as those of A, which have no cost: `fx_rates` has no rate from the catalogue's EUR"
        in no_rate
    )
    assert "such as those of B, which have no cost: the catalogue has none for their product at their time" in too_early

    shop.rates("2026-01-01,EUR,0.5")
    shop.run()
    february = (
        [("1", 4, "catalogue", None)],
        [("3", 7, "line", 7), ("4", None, None, None), ("C1", -2, "catalogue", None)],
    )
    assert shop.rows(COSTS) == [*february[0], ("2", 2, "catalogue", None), *february[1]]
    shop.land("products/2.csv", "A,6,2026-03-01", header="StockCode,Cost,ValidFrom")
    shop.land("inventory/1.csv", "1,A,INWARD,10,2026-02-10,")
    shop.run()
    assert shop.rows(COSTS) == [*february[0], ("2", 3, "catalogue", None), *february[1]]
    assert shop.rows("SELECT unit_cost, currency FROM dim_product WHERE product_id = 'A'") == [(6, "EUR")]
    # From 10 February to 10 March: 19 days at 2, and 10 at 3.
    assert shop.rows("SELECT stock_value, average_stock_value FROM kpi_stock_cover") == [(30, round(D(680) / 29, 4))]
    assert retail_lake.check(shop.settings).problems == []


@pytest.mark.parametrize(("changes", "costs"), [(None, [6, 6]), ("from_arrival", [4, 6])])
def test_a_change_with_no_date_is_a_correction_unless_it_counts_from_its_arrival(shop, monkeypatch, changes, costs):
    shop.configure("products", changes=changes)
    shop.land("web/1.csv", "1,A,1,2026-01-10,9,", "2,A,1,2026-03-01,9,", header=SALES)
    for month, cost in ((2, 4), (3, 6)):

        class Clock(datetime):
            now = staticmethod(lambda _, month=month: datetime(2026, month, 1 if month == 3 else 27, 15, tzinfo=UTC))

        monkeypatch.setattr(load, "datetime", Clock)
        shop.land("products/all.csv", f"A,{cost}", header="StockCode,Cost")
        shop.run()
    monkeypatch.undo()
    assert [row[1] for row in shop.rows(COSTS)] == costs
    retail_lake.rebuild(shop.settings)
    assert [row[1] for row in shop.rows(COSTS)] == costs


def test_a_line_with_no_price_waits_for_the_catalogues(shop):
    shop.configure("web", price_from_catalogue=True)
    lines = [
        "1,A,2,2026-01-05,,,10%",
        "2,A,1,2026-01-05,3,,",
        "3,B,1,2026-01-05,,,",
        "4,A,1,2026-01-05,,EUR,1",
        "5,A,1,2026-01-05,x,,",
    ]
    shop.land("web/1.csv", *lines, header="InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,Currency,LineDiscount")
    shop.land("products/1.csv", "A,10", header="StockCode,Price")
    shop.run()
    assert shop.rows("SELECT reasons[1] FROM rejects ORDER BY line") == [
        "missing_price",
        "mixed_currencies",
        "invalid_price",
    ]
    shop.land("products/2.csv", "B,7", header="StockCode,Price")
    shop.land("web/2.csv", "4,A,1,2026-01-05,8,", "5,A,1,2026-01-05,9,", header=SALES)
    shop.run()
    assert (shop.rows("SELECT amount FROM fact_sales ORDER BY invoice_id"), shop.counts("web")[3]) == (
        [18, 3, 7, 8, 9],
        0,
    )


def test_stores_give_the_channel_and_customers_their_own_place(shop):
    header = "BillNo,ItemCode,Qty,BillDate,Rate,LoyaltyID,StoreID,StoreCity"
    sales = [
        "1,A,1,2026-01-05,1,7,s1,",
        "2,A,1,2026-03-05,1,7,w,",
        "3,A,1,2026-01-05,1,8,s9,Hull",
        "4,A,1,2026-01-05,1,,,",
    ]
    shop.land("pos/1.csv", *sales, header=header)
    shop.run()
    assert not {"gold/dim_store", "silver/customers", "gold/fact_stock"} & {*shop.versions()}

    shop.configure("stores")
    shop.configure("customers", customer_namespace="pos", extra_columns=["Segment"])
    shop.land(
        "stores/1.csv",
        "S1,High Street,York,Shop",
        "W,Web shop,Slough,Online",
        "S2,Unopened,,",
        header="StoreID,Name,City,Channel",
    )
    shop.land(
        "customers/1.csv",
        "7,Leeds,2026-02-01,Plain",
        "7,Leeds,2026-03-01,Gold",
        header="CustomerID,City,ValidFrom,Segment",
    )
    shop.run()
    assert shop.rows(
        "SELECT f.channel, f.city, s.name, s.is_listed, c.city, c.Segment FROM fact_sales AS f "
        "JOIN dim_store AS s USING (store_key) JOIN dim_customer AS c USING (customer_key) ORDER BY invoice_id"
    ) == [
        ("pos", "York", "High Street", True, "Leeds", "Plain"),
        ("web", "Unknown", "Web shop", True, "Leeds", "Gold"),
        ("pos", "Hull", "S9", False, "Hull", None),
        ("pos", "Unknown", "Unknown", False, "Unknown", None),
    ]
    with client_of(shop.settings) as client:
        stores = client.get("/api/kpi/sales-channel").json()["stores"]
    assert [store["name"] for store in stores] == ["High Street", "S9", "Unknown", "Web shop"]
    assert retail_lake.check(shop.settings).problems == []


def test_the_stock_kpis_work_from_daily_lists(shop):
    shop.configure("stock")
    shop.land("products/1.csv", "A,2", "B,1", header="StockCode,Cost")
    lists = ["2026-01-01,A,S1,10,", "2026-01-01,B,S1,4,5", "2026-01-02,A,S2,1,", "2026-01-03,A,S1,6,"]
    shop.land("stock/1.csv", *lists, header="Date,StockCode,Location,OnHand,OnOrder")
    shop.land("web/1.csv", "1,A,3,2026-01-01,5,,,", "2,A,1,2026-01-04,5,,,")
    shop.run()
    assert shop.rows("SELECT product_id, warehouse_code, on_hand FROM kpi_stock") == [
        ("A", "S1", 6),
        ("A", "S2", 1),
        ("B", "S1", 0),
    ]
    # At cost, the four days close on 24, 26, 14 and 14.
    assert shop.rows("SELECT cost_of_goods_sold, average_stock_value FROM kpi_inventory_turnover") == [(8, D("19.5"))]
    assert shop.rows("SELECT sum(on_order) FROM fact_stock") == [5]
