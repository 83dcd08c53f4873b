"""Lines before their orders, corrected and withdrawn orders, back-dated costs and crashes end as a clean run does."""

import pytest

import retail_lake
from retail_lake import pipeline
from retail_lake.lakehouse.tables.folder import FolderTables
from tests.scenarios.linked import FILES, TABLES, Retailer
from tests.scenarios.test_crashes import crashes_after

MONEY = "SELECT coalesce(sum(reporting_amount), 0), coalesce(sum(reporting_cost), 0) FROM fact_sales"


def live(retailer, days, crashes):
    shop, chance = retailer.shop, retailer.random
    retailer.deliver("web", 16)
    shop.run()
    for feed in [*FILES][1:]:
        retailer.deliver(feed, 10)
    for _ in range(days):
        way = chance.choice(["run", "run", "layers", *["crash", "crash", "silver alone"] * crashes])
        if way == "crash":
            crashes_after(chance.randint(2, 14), shop.run)
        elif way == "run":
            shop.run()
        else:
            for layer in ("bronze", "silver", "gold")[: 3 if way == "layers" else 2]:
                shop.run(only=layer)
        if way in ("run", "layers"):
            assert shop.rows(MONEY) == [retailer.money()]
            if chance.random() < 0.4:
                del retailer.files[name := chance.choice([name for name in retailer.files if name != "web/001.csv"])]
                retail_lake.withdraw(shop.settings, file=name)
        retailer.change()
    shop.run()


def assert_as_a_clean_run(retailer, tmp_path):
    shop = retailer.shop
    assert shop.rows(MONEY) == [retailer.money()]
    found, wanted = shop.tables(*TABLES), retailer.clean(tmp_path / "clean").tables(*TABLES)
    # Until its order comes, a line has no invoice number by which a later one could replace it.
    assert {name: rows for name, rows in found.items() if name != "rejects"} == {
        name: rows for name, rows in wanted.items() if name != "rejects"
    }
    assert retail_lake.check(shop.settings).problems == []


@pytest.mark.parametrize(
    "seed",
    [
        *(pytest.param(seed, marks=pytest.mark.slow) for seed in (0, 1)),
        *(pytest.param(seed, marks=pytest.mark.deploy) for seed in (2, 3)),
    ],
)
def test_any_history_ends_as_a_clean_run(tmp_path, seed):
    retailer = Retailer(tmp_path / "lived", seed)
    live(retailer, days=6 if seed else 3, crashes=True)
    assert_as_a_clean_run(retailer, tmp_path)


@pytest.mark.parametrize(
    ("engine_name", "is_at_hand"),
    [
        pytest.param("spark", True, marks=pytest.mark.slow),
        pytest.param("sail", False, marks=pytest.mark.slow),
        pytest.param("spark", False, marks=pytest.mark.deploy),
    ],
)
def test_so_it_does_on_spark_and_where_the_engine_does_all_the_searching(request, tmp_path, engine_name, is_at_hand):
    retailer = Retailer(tmp_path / "lived", 4)
    for feed in FILES:
        retailer.deliver(feed, 10)
    retailer.shop.run()
    for feed in FILES:
        retailer.deliver(feed, 3)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FolderTables, "is_at_hand", is_at_hand)
        spark = request.getfixturevalue("spark") if engine_name == "spark" else None
        retail_lake.run(retailer.shop.settings.model_copy(update={"engine": engine_name}), spark=spark)
    assert_as_a_clean_run(retailer, tmp_path)


@pytest.mark.slow
def test_an_order_that_moves_takes_its_lines_along_and_one_that_moves_back_after_a_crash_does_too(shop, monkeypatch):
    def order(file, day, buyer):
        shop.land(f"orders/{file}.csv", f"1,{day},{buyer}", header="id,day,buyer")

    found = "SELECT year(sold_at), customer_id FROM fact_sales FULL JOIN dim_customer USING (customer_key) ORDER BY 1"
    shop.configure("orders", kind="table", key="id")
    columns = {"InvoiceDate": "orders.day", "CustomerID": "orders.buyer"}
    shop.configure("web", join={"orders": {"using": "InvoiceNo"}}, columns=columns)
    shop.land("web/1.csv", "1,A,1,10", header="InvoiceNo,StockCode,Quantity,UnitPrice")
    order(1, "2024-01-05", "X")
    shop.run()
    order(2, "2025-01-05", "Y")
    shop.run()
    assert shop.rows(found) == [(2025, "Y"), (None, "Unknown")]

    order(3, "2026-01-05", "Z")
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "audit", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            shop.run()
    order(4, "2025-01-05", "Y")
    shop.run()
    assert shop.rows(found) == [(2025, "Y"), (None, "Unknown")]
