"""The catalogue from a database table."""

import hashlib

import pyarrow.parquet as pq
import pytest

import retail_lake
from retail_lake.intake import Inbox
from retail_lake.lakehouse.errors import SettingsError
from tests.postgres import PASSWORD, closed_port, execute
from tests.shop import Shop

TABLE = "CREATE TABLE items (sku text, name text, category text, cost numeric, supplier_phone text)"
ROWS = "INSERT INTO items VALUES ('a1', 'Jar', 'Glass', 1.234, '555'), ('b2', 'Lid', NULL, NULL, '555')"
DATABASE = {"url_env": "SHOP_URL", "table": "items"}
SALE = "1,B2,1,2026-01-01,2,77,France,Lyon"


def connect(shop, url, monkeypatch):
    execute(url, TABLE, ROWS)
    monkeypatch.setenv("SHOP_URL", url)
    shop.configure("products", database=DATABASE, columns={"StockCode": "sku"})
    return url


@pytest.fixture
def url(shop, monkeypatch):
    return connect(shop, f"sqlite:///{shop.root}/shop.db", monkeypatch)


def catalogue(shop):
    return shop.rows("SELECT product_id, name, is_deleted FROM dim_product WHERE product_key != 0 ORDER BY 1")


@pytest.mark.slow
def test_a_product_deleted_in_postgres_stays_flagged_until_it_returns(shop, new_postgres, monkeypatch):
    url = connect(shop, new_postgres(), monkeypatch)
    shop.land("web/1.csv", SALE)
    assert shop.run().unknown_columns == {"products": ["supplier_phone"]}
    assert shop.rows("SELECT unit_cost::text FROM dim_product WHERE product_id = 'A1'") == ["1.2340"]

    execute(url, "UPDATE items SET supplier_phone = '556' WHERE sku = 'a1'")  # It also moves the row.
    assert shop.run().status == "nothing_new"

    execute(url, "DELETE FROM items WHERE sku = 'b2'", "UPDATE items SET name = 'Big jar'")
    shop.run()
    assert catalogue(shop) == [("A1", "Big jar", False), ("B2", "Lid", True)]
    assert shop.rows("SELECT name FROM fact_sales JOIN dim_product USING (product_key)") == ["Lid"]
    assert shop.run().status == "nothing_new"

    before = shop.tables()
    monkeypatch.setenv("SHOP_URL", f"postgresql://app:{PASSWORD}@127.0.0.1:{closed_port()}/shop")
    report = retail_lake.rebuild(shop.settings)
    assert shop.tables() == before
    assert report.alarms[0].startswith("Refused database:products: Cannot use the database shop at 127.0.0.1")
    stored = [repr(report), repr(shop.rows("SELECT * FROM runs"))]
    stored += [file.read_bytes().decode("latin-1") for file in shop.lake.rglob("*") if file.is_file()]
    assert [text for text in stored if PASSWORD in text or "postgresql" in text] == []

    monkeypatch.setenv("SHOP_URL", url)
    execute(url, "INSERT INTO items (sku, name) VALUES ('b2', 'Lid')")
    shop.run()
    assert catalogue(shop) == [("A1", "Big jar", False), ("B2", "Lid", False)]


def test_a_table_that_is_suddenly_empty_deletes_nothing_unless_told(shop, url):
    shop.run()
    execute(url, "DELETE FROM items")
    report = shop.run()
    assert (report.status, "had 2 rows" in report.alarms[0]) == ("nothing_new", True)
    shop.configure("products", database=DATABASE | {"allow_empty": True})
    shop.run()
    assert catalogue(shop) == [("A1", "Jar", True), ("B2", "Lid", True)]
    shop.configure("products", database=DATABASE)
    report = shop.run()
    assert (report.status, report.alarms) == ("nothing_new", [])


def test_only_what_changed_lands_and_the_catalogue_is_that_of_the_whole_table(shop, url):
    execute(url, "INSERT INTO items (sku, name) VALUES ('A1', 'Twin'), ('c3', 'Box'), ('d4', 'Bag')")
    shop.run()
    execute(url, "UPDATE items SET name = 'Big box' WHERE sku = 'c3'", "DELETE FROM items WHERE sku = 'a1'")
    assert shop.run().feeds["products"].landed == 3  # With the row whose code differs from a1 only in its case.
    wanted = [("A1", "Twin", False), ("B2", "Lid", False), ("C3", "Big box", False), ("D4", "Bag", False)]
    assert catalogue(shop) == wanted

    retail_lake.withdraw(shop.settings, "database:products@1")
    shop.run()
    assert catalogue(shop) == wanted


def test_what_keeps_the_table_from_being_read_is_named(shop, url, monkeypatch):
    def refusal():
        [note] = shop.run().refused_files
        return note.reason

    shop.run()
    execute(url, "ALTER TABLE items RENAME category TO family")
    assert "no longer has a column Category" in refusal()
    execute(url, "ALTER TABLE items RENAME sku TO code")
    assert "items has no column StockCode" in refusal()
    execute(url, "DROP TABLE items")
    assert "has no table items" in refusal()
    monkeypatch.delenv("SHOP_URL")
    assert "SHOP_URL is not set" in refusal()
    assert shop.counts("products") == (2, 2, 0, 0)


@pytest.mark.parametrize("database", [f"postgresql://a:{PASSWORD}@h/d", {"url_env": f"x://a:{PASSWORD}@h"}, {"url": 1}])
def test_a_url_in_the_settings_is_refused_and_not_repeated(database):
    with pytest.raises(SettingsError, match="name of an environment variable") as failure:
        retail_lake.load_settings(feeds={"products": {"database": database}})
    assert PASSWORD not in str(failure.value)


def test_a_personal_column_is_hashed_before_anything_is_stored(shop, url):
    execute(url, "UPDATE items SET supplier_phone = 'call-me-made-up'")
    shop.configure("products", extra_columns="all", personal_columns=["supplier_phone"], derive={"Name": "upper(name)"})
    shop.run()
    digest = hashlib.sha256(b"call-me-made-up").hexdigest()
    assert shop.rows("SELECT name, supplier_phone FROM products ORDER BY 1") == [("JAR", digest), ("LID", digest)]
    [copy] = shop.lake.glob("_inbox/_manifests/tables/products/*")
    assert "call-me" not in str(pq.read_table(copy).to_pylist())


def test_no_expression_hides_a_deletion():
    with pytest.raises(SettingsError, match="needs this column as it is"):
        retail_lake.load_settings(feeds={"products": {"database": DATABASE, "derive": {"IsDeleted": "upper(gone)"}}})


@pytest.mark.slow
def test_a_crash_and_the_order_of_arrival_change_nothing(shop, url, monkeypatch, tmp_path):
    other = Shop(tmp_path / "other", **shop.options)
    other.land("web/1.csv", SALE)
    other.run()
    shop.run()
    # A code that only changes case is still the same product.
    execute(url, "DELETE FROM items WHERE sku = 'b2'", "UPDATE items SET sku = 'A1'")
    with monkeypatch.context() as patch:
        patch.setattr(Inbox, "commit", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            shop.run()
    execute(url, "INSERT INTO items (sku, name) VALUES ('c3', 'Box')")
    shop.land("web/1.csv", SALE)
    shop.run()
    other.run()
    assert catalogue(shop) == [("A1", "Jar", False), ("B2", "Lid", True), ("C3", "Box", False)]
    assert shop.tables() == other.tables()
    assert retail_lake.check(shop.settings).problems == []


@pytest.mark.slow
def test_a_column_can_be_given_up_and_another_kept(shop, url):
    shop.run()
    execute(url, "ALTER TABLE items DROP category", "DELETE FROM items WHERE sku = 'b2'")
    shop.configure("products", extra_columns=["supplier_phone"])
    retail_lake.withdraw(shop.settings, "database:products", latest=True)
    assert shop.run().alarms == []
    found = shop.rows("SELECT product_id, category, supplier_phone, is_deleted FROM products ORDER BY 1")
    assert found == [("A1", None, "555", False), ("B2", None, None, True)]
