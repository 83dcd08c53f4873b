"""`inspect` on a folder of files."""

import json

import pytest
import yaml

from retail_lake import SettingsError, inspect, load_settings


def write(folder, **files):
    for name, lines in files.items():
        (path := folder / (name.replace("__", "/") + ".csv")).parent.mkdir(exist_ok=True)
        path.write_text("\n".join(lines.split()) + "\n")


def test_tables_are_told_apart_and_joined_only_where_their_values_agree(shop):
    write(
        shop.landing,
        details__2026_01="orderID,productID,unitPrice,quantity 1,1,10,1 1,2,10,1",
        details__2026_02="orderID,productID,unitPrice,quantity 2,1,5,1 9,1,5,1",
        orders="orderID,customerID,orderDate,shippedDate,shipperID,amount "
        "1,A,13/01/2026,14/01/2026,7,20 2,B,01/02/2026,,7,5",
        shippers="shipperID,city 1,Hull 2,York",
        products="productID,productName,unitPrice 1,Jar,10 2,Lid,10",
        on_hand="date,productID,warehouse,units_in_stock 2026-01-05,1,W,3",
        notes="remark a a",
    )
    (shop.landing / "footfall.json").write_text(
        json.dumps([{"store": s, "day": d, "n": 1} for s in "ab" for d in "12"])
    )
    (shop.landing / "logo.png").write_bytes(b"x")
    found = inspect(shop.landing)
    feeds = yaml.safe_load(found.settings)["feeds"]
    assert {name: feed.get("key") for name, feed in feeds.items()} == {
        **dict.fromkeys(("web", "products", "stock")),
        **{"orders": ["orderID"], "shippers": ["shipperID"], "footfall": ["store", "day"]},
    }
    assert (feeds["web"]["paths"], feeds["web"]["join"]) == (["details/**/*"], {"orders": {"using": "orderID"}})
    assert "which lacks it for 1 of 4 rows, such as `9`. Those wait" in found.files[0].findings[0]
    assert [finding.split()[0] for finding in found.findings] == ["logo.png", "Amounts", "notes.csv"]

    (shop.landing / "logo.png").unlink()
    shop.options["feeds"] = feeds
    shop.run()
    assert shop.rows("SELECT month(sold_at), sum(amount) FROM fact_sales GROUP BY 1 ORDER BY 1") == [(1, 20), (2, 5)]
    assert shop.rows("SELECT reasons FROM rejects") == [["missing_partner"]]


def test_a_place_is_the_orders_own_and_not_that_of_a_table_beyond_it(tmp_path):
    write(
        tmp_path,
        lines="orderID,sku,price,quantity 1,A,1,1",
        orders="orderID,orderDate,employeeID,shipCity 1,2026-01-05,7,York",
        employees="employeeID,city 7,Hull",
    )
    web = yaml.safe_load(inspect(tmp_path).settings)["feeds"]["web"]
    assert (web["columns"]["City"], [*web["join"]]) == ("orders.shipCity", ["orders"])


def test_a_header_may_name_the_currency_and_rates_are_asked_about(tmp_path):
    write(tmp_path, items="sku,Cost_EUR A,1", fx="day,ccy,rate 01/02/2026,EUR,0.85")
    written = inspect(tmp_path).settings
    assert [line.strip() for line in written.splitlines() if "#" in line] == [
        "# date_order: dmy",
        "# quoted: per_reporting_currency",
    ]
    assert load_settings(**yaml.safe_load(written)).feeds["products"].currency == "EUR"


def test_a_folder_with_nothing_to_load_says_so(tmp_path):
    assert (inspect(tmp_path).findings[-1], inspect(tmp_path).settings) == ("It has no table to load.", "")
    with pytest.raises(SettingsError, match="is for one file"):
        inspect(tmp_path, feed="web")
