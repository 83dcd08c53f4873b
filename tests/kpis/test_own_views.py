import pytest

from retail_lake import SettingsError
from tests.shop import Shop


def with_views(shop, folder, **queries):
    folder.mkdir(exist_ok=True)
    for name, query in queries.items():
        (folder / f"{name}.sql").write_text(query, encoding="utf-8-sig")
    return Shop(shop.root, **shop.options, views=str(folder))


def test_a_view_may_use_tables_our_views_and_other_files(corner, tmp_path):
    shop = with_views(
        corner,
        tmp_path,
        Best="-- Café\nSELECT name FROM product_sales JOIN kpi_products USING (product_id) WHERE name != ';'; -- done",
        # These names are also those of one of our own parts, and of a table that kpi_products reads.
        product_sales="WITH fact_sales AS (FROM silver.sales) SELECT product_id FROM fact_sales WHERE amount = -7",
    )
    assert shop.rows("FROM best") == ["Trowel"]
    assert {"best", "product_sales"} < set(shop.rows("SHOW TABLES"))


@pytest.mark.parametrize(
    ("queries", "message"),
    [
        ({"a": "SELEC 1"}, r"a\.sql: .*syntax error"),
        ({"a": "SELECT amuont FROM fact_sales"}, r'a\.sql: .*"amuont" not found.*"amount"'),
        ({"a": "SELECT store, sum(amount) FROM fact_sales"}, "GROUP BY"),
        ({"a": "FROM b", "b": "FROM fact_sale"}, r"b\.sql: .*fact_sale does not exist"),
        ({"a": "FROM b", "b": "FROM a"}, r"in a circle \(a, b\)"),
        ({"a": "SELECT 1; SELECT 2"}, "one SELECT"),
        ({"a": "CREATE VIEW a AS SELECT 1"}, "one SELECT"),
        ({"a": ""}, "one SELECT"),
        ({"a": "FROM read_csv('prices.csv')"}, "disabled"),
        ({"fact_sales": "SELECT 1"}, "is taken"),
        ({"my view": "SELECT 1"}, "only letters"),
    ],
)
def test_a_wrong_view_is_named_before_anything_is_written(shop, tmp_path, queries, message):
    shop.land("web/a.csv", "1,A,1,2026-01-05,10,7,UK,York")
    with pytest.raises(SettingsError, match=message):
        with_views(shop, tmp_path / "views", **queries).run()
    assert not shop.lake.exists()


def test_a_view_may_use_an_extra_column_that_has_yet_to_land(shop, tmp_path):
    shop.land(
        "inventory/a.csv",
        "1,A,COUNT,1,2026-01-05,x",
        header="LogID,SKU_ID,MovementType,Quantity_Change,EventDate,Pallet no",
    )
    shop = with_views(shop, tmp_path / "views", pallets="SELECT f.pallet_no FROM fact_inventory f")
    with pytest.raises(SettingsError, match="pallet_no"):
        shop.run()
    shop.configure("inventory", extra_columns=["Pallet no"])
    shop.run()
    assert shop.rows("FROM pallets") == ["x"]
