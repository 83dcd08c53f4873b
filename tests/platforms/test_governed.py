"""One lake's life in a catalog whose administrators grant and mask. The tests follow its stages in order."""

import pytest

import retail_lake
import retail_lake.transforms
from retail_lake.state.lake import LAYERS
from tests import own_tables
from tests.platforms.unity import as_unity_catalog
from tests.scenarios.test_checks import TOO_MANY, write_check
from tests.shop import Shop

pytestmark = pytest.mark.deploy

HEADER = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,CustomerID,Country,Email,Campaign"


def sell(shop, name, invoice, quantity):
    shop.land(f"web/{name}.csv", f"{invoice},A,{quantity},2026-01-05,10,7,UK,a@example.com,Spring", header=HEADER)


def revenue(shop, spark):
    """As our readers have it, and as a KPI's view and a table's do."""
    return [
        *shop.rows("SELECT total_revenue FROM kpi_summary"),
        spark.sql("SELECT total_revenue FROM unity_gold.kpi_summary").first()[0],
        spark.sql("SELECT sum(revenue) FROM unity_gold.published_store_days").first()[0],
    ]


@pytest.fixture(scope="module")
def unity(spark):
    with as_unity_catalog(spark) as unity:
        yield unity


@pytest.fixture(scope="module")
def shop(spark, unity, tmp_path_factory):
    root = tmp_path_factory.mktemp("governed")
    for layer in LAYERS:
        spark.sql(f"CREATE SCHEMA unity_{layer} LOCATION '{root / layer}'")
    shop = Shop(root, engine="spark", catalog="spark_catalog", schema_prefix="unity_", liquid_clustering=True)
    shop.configure("web", extra_columns=["Email", "Campaign"], personal_columns=["Email"])
    own_tables.declare(shop, own_tables.SOURCE.partition('@retail_lake.table(key=["store"]')[0])
    write_check(shop, "too_many", TOO_MANY)
    sell(shop, "first", 1, 2)
    report = shop.run()
    assert (report.alarms, report.notes) == ([], [])
    return shop


def test_the_catalog_has_the_declared_keys_tags_and_clustering(shop, spark, unity):
    assert unity.keys["unity_gold", "fact_sales"] == {
        "fact_sales_pk": ("PRIMARY KEY", ["sales_key"]),
        **{
            f"fact_sales_{to}_key_fk": ("FOREIGN KEY", [f"{to}_key", f"dim_{to}"])
            for to in ("customer", "product", "date")
        },
    }
    assert unity.keys["unity_gold", "store_days"] == {"store_days_pk": ("PRIMARY KEY", ["date_key", "store"])}
    assert {table: columns for (_, table), columns in unity.tags.items()} == {
        "web": {"CustomerID", "Email", "_raw"},
        "sales": {"customer_id", "cashier_id", "Email"},
        "rejects": {"record"},
        "dim_customer": {"customer_id", "city", "country"},
        "fact_sales": {"cashier_id", "Email"},
    }
    details = (spark.sql(f"DESCRIBE DETAIL unity_gold.{name}").first() for name in ("fact_sales", "dim_product"))
    assert [(one.clusteringColumns, one.minReaderVersion) for one in details] == [(["date_key"], 1), ([], 1)]


def test_no_view_shows_a_run_that_a_check_stopped(shop, spark, unity):
    unity.keys.pop(("unity_gold", "fact_sales"))
    sell(shop, "many", 2, 500)
    with pytest.raises(retail_lake.LakeError, match="too_many"):
        shop.run()
    assert spark.sql("SELECT sum(reporting_amount) FROM unity_gold.fact_sales").first()[0] == 5020
    assert revenue(shop, spark) == [20] * 3
    assert len(unity.keys["unity_gold", "fact_sales"]) == 4


def test_masks_on_gold_stop_no_run_and_no_reader_and_a_closed_month_is_still_watched(shop, spark, unity):
    retail_lake.close(shop.settings, "2026-01")
    assert spark.sql("SELECT count(*) FROM unity_ops.published_month_closings").first()[0] == 1
    unity.masked, unity.hides_history = {("unity_gold", "fact_sales"), ("unity_gold", "dim_customer")}, True
    sell(shop, "fewer", 2, 5)
    report = shop.run()
    assert [alarm.partition(". ")[0] for alarm in report.alarms if "closed" in alarm or "view" in alarm] == [
        "web: 2026-01 is closed, and this run moved its net revenue by +50.00 GBP"
    ]
    assert revenue(shop, spark) == [70] * 3
    assert retail_lake.transforms.read_table(shop.settings, "fact_sales", spark=spark).count() == 2


def test_nor_do_masks_on_silver_and_bronze_nor_keys_that_are_refused(shop, spark, unity):
    unity.masked |= {("unity_silver", "sales"), ("unity_silver", "rejects"), ("unity_bronze", "web")}
    unity.is_owner = False
    unity.keys.pop(("unity_gold", "store_days"))
    report = retail_lake.withdraw(shop.settings, "web/first.csv")
    assert "gold/store_days lacks some of its keys or tags. A permission is missing" in " ".join(report.notes)
    assert (revenue(shop, spark), shop.counts("web")) == ([50] * 3, (3, 1, 2, 0))
    assert (shop.run().status, retail_lake.maintain(shop.settings).tables != {}) == ("nothing_new", True)
    assert revenue(shop, spark) == [50] * 3
