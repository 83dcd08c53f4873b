import json
from pathlib import Path

import pytest
import yaml

from retail_lake import SettingsError, inspect
from retail_lake.config.kinds import KINDS
from tests.commands.inspection.pasting import suggested
from tests.shop import HEADERS
from tests.vendors import SQUARE, land_shopify, order, till_line

SAMPLES = Path(__file__).parents[3] / "data/sample"


@pytest.mark.parametrize("kind", KINDS)
def test_our_own_layouts_are_known_and_need_no_setting(kind):
    found = inspect(SAMPLES / KINDS[kind].growing_file)
    assert (found.feed, found.missing, found.unused, suggested(found)) == (kind, [], [], None)


def test_the_suggested_settings_load_a_strangers_file(shop, capsys):
    shop.land(
        "web/a.csv",
        "",
        'Order #;SKU;Units;Date;Time;Price;Customer no;"Status: now";VAT',
        "1;A;1.000;13/02/2026;09:30;€2,50;7;paid;1",
        "1;POSTAGE;1;;;€4,00;;paid;1",
        "2;A;-1;01/03/2026;10:00;€2,50;8;Void;1",
        header="Sales report",
    )
    status, printed = shop.command(capsys, "inspect", shop.landing / "web/a.csv")
    assert status == 0
    assert not shop.lake.exists()
    pasted = printed.out[printed.out.index("feeds:") :]
    assert yaml.safe_load(pasted)["feeds"]["web"] == {
        "columns": {"InvoiceNo": "Order #", "StockCode": "SKU", "Quantity": "Units", "CustomerID": "Customer no"},
        "derive": {"InvoiceDate": """concat("Date", ' ', "Time")"""},
        "date_order": "dmy",
        "decimal": ",",
        "currency": "EUR",
        "order_columns": ["InvoiceDate", "CustomerID"],
    }
    decided = yaml.safe_load(pasted.replace("    # prices_include_tax: true", "").replace("    # ", "    "))
    assert {"negative_quantity", "non_product_codes", "exclude"} < decided["feeds"]["web"].keys()
    shop.options |= decided | {"currency": "EUR"}
    shop.run()
    assert shop.rows("SELECT sold_at::VARCHAR, customer_id, amount, is_product FROM sales ORDER BY amount") == [
        ("2026-02-13 09:30:00", "7", 4, False),
        ("2026-02-13 09:30:00", "7", 2500, True),
    ]
    again = json.loads(shop.command(capsys, "inspect", shop.landing / "web/a.csv", "--json")[1].out)
    assert (again["rows_read"], suggested(inspect(shop.landing / "web/a.csv", shop.settings))) == (3, None)


def test_a_vendors_export_gets_its_preset_and_shows_nothing_personal(shop, look):
    land_shopify(shop, "web/a.csv", order("#1", "2026-01-05", [("A", 1, "2.00", ""), ("B", 1, "2.00", "")], "4.00"))
    found = inspect(shop.landing / "web/a.csv", shop.settings)
    assert (found.feed, suggested(found)) == ("web", {"preset": "shopify"})
    assert "# timezone" in found.settings
    assert "secret" not in repr(found).lower()
    shop.configure("online", preset="shopify", timezone="Europe/Paris")
    found = inspect((shop.landing / "web/a.csv").rename(shop.root / "a.csv"), shop.settings)
    assert (found.feed, found.findings) == ("online", [])
    found = look(SQUARE, till_line("01/15/2026 09:00:00", "T1", "Tea", "", "1", "$0.00", "$3.00", "$0.60"))
    assert (found.feed, suggested(found)) == ("square", {"preset": "square", "date_order": "mdy"})
    assert "# currency: USD" in found.settings


@pytest.mark.parametrize(
    ("lines", "finding"),
    [
        (["1,A,1,03/02/2026,1,,,"], "no date here settles it"),
        (["1,A,1,13/02/2026,1,,,", "1,A,1,02/13/2026,1,,,"], "no one order reads them"),
        (['1,A,"1,234",2026-01-01,1,,,'], "no number here settles it"),
        (["1,A,1,46056,1,,,", "2,A,1,2026-01-01,1,,,", "3,A,1,2026-01-02,1,,,"], "a spreadsheet's number for a date"),
        (["5.36E+11,A,1,2026-01-01,1,,,"], "a long id"),
        (["1,A,1,2026-01-01,1,,,", "1,A"], "1, first line 3"),
    ],
)
def test_what_the_file_cannot_settle_is_not_suggested(look, lines, finding):
    found = look(HEADERS["web"], *lines)
    [only] = found.findings
    assert finding in only
    assert suggested(found) is None


def test_movement_types_are_matched_or_asked_for(look):
    found = look("Movement ID,SKU,Type,Qty,Date", "1,A,Receipt,1,2026-01-01", "2,A,Xfer,1,2026-01-01")
    assert (found.feed, suggested(found)["movement_types"]) == ("inventory", {"RECEIPT": "INWARD"})
    assert found.findings[-1].endswith("these are: XFER.")


def test_a_file_that_would_be_refused_says_why(look, tmp_path):
    assert look("StockCode,Quantity,InvoiceDate,UnitPrice,Beleg", "A,1,2026-01-01,1,7").missing == ["InvoiceNo"]
    assert "ambiguous header" in look(f"{HEADERS['web']},quantity", "1,A,1,2026-01-01,1,,,,2").findings[0]
    assert look("").findings == ["It would not be read: it is empty."]
    lines = (HEADERS["web"], "1,A,1,2026-01-01,£1,,,")
    assert "--encoding" in look(*lines, saved_as="cp1252").findings[0]
    assert suggested(look(*lines, saved_as="cp1252", encoding="cp1252")) == {"encoding": "cp1252"}
    for wrong in ({"feed": "wbe"}, {"encoding": "klingon"}):
        with pytest.raises(SettingsError, match="unknown"):
            look(*lines, **wrong)
    with pytest.raises(SettingsError, match="no file"):
        inspect(tmp_path / "absent.csv")


def test_a_file_that_is_for_no_feed_is_not_given_to_one(look):
    stores = ("StoreKey,State,Square Meters", "1,Kent,200")
    assert (look(*stores).feed, look(*stores, feed="products").missing) == (None, ["StockCode"])
    assert "No feed fits its headers: StoreKey, State" in look(*stores).findings[0]
    assert "worth in GBP" in look("Date,Currency,Exchange_rate", "2026-01-01,EUR,1.2").findings[0]
