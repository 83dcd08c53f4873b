"""A user's own tables in a lake: what a run works out, what it refuses, and what the other commands make of them."""

import subprocess
import sys

import httpx
import pytest

import retail_lake
from retail_lake import LakeError, SettingsError
from retail_lake.cli import main
from retail_lake.serve import serving
from tests import own_tables
from tests.shop import Shop

HEAD = "from pyspark.sql import Window, functions as F\nimport retail_lake\n"
STAMPED = '''
import uuid

@retail_lake.table(key=["date_key"], by="date_key")
def stamped(fact_sales):
    """Shows which days each run worked out."""
    return fact_sales.select("date_key").distinct().withColumn("stamp", F.lit(uuid.uuid4().hex))
'''
RUNNING = """
@retail_lake.table(key=["date_key"], by="date_key")
def running(fact_sales):
    days = fact_sales.groupBy("date_key").agg(F.sum("amount").alias("day"))
    return days.withColumn("so_far", F.sum("day").over(Window.orderBy("date_key")))
"""


def sale(invoice, day, price=10):
    return f"{invoice},A,1,2026-01-0{day},{price},7,UK,York"


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    shop = own_tables.declare(Shop(tmp_path_factory.mktemp("own")))
    shop.land("web/1.csv", sale(1, 1), sale(2, 2), sale(3, 3), sale(4, 3, price=""))
    shop.run()
    return shop


@pytest.fixture
def lake(published, tmp_path):
    return own_tables.declare(published.copy(tmp_path / "shop"))


def test_only_changed_groups_are_worked_out_unless_the_source_changed_and_check_finds_a_wrong_by(lake):
    def stamps():
        return dict(lake.rows("SELECT date_key % 10, stamp FROM stamped"))

    own_tables.declare(lake, HEAD + STAMPED + RUNNING)
    with pytest.raises(LakeError, match="own tables that no run has published"):
        retail_lake.check(lake.settings)
    report = lake.run(only="gold")
    assert "gold/store_days is no longer declared" in " ".join(report.notes)
    assert [name for name in report.timings if name.startswith(("silver", "gold/fact"))] == []
    first = stamps()
    assert lake.run().status == "nothing_new"

    lake.land("web/2.csv", sale(2, 2, price=20), sale(5, 5))
    lake.run()
    second = stamps()
    assert {day for day in second if second[day] != first.get(day)} == {2, 5}
    problems = [problem for problem in retail_lake.check(lake.settings).problems if "running" in problem]
    assert problems[0].startswith("gold/running: rows that have other values: 3")
    assert "its `by` is wrong" in problems[1]

    own_tables.declare(lake, HEAD + STAMPED + RUNNING.replace(', by="date_key"', ""))
    lake.run()
    assert stamps().items().isdisjoint(second.items())
    assert lake.rows("SELECT so_far FROM running ORDER BY date_key") == [10, 30, 40, 50]


FAULTS = {
    "1 / 0": r"mine.py, line 5: ZeroDivisionError",
    "sales.select('nothing')": r"mine.py, line \d: .*nothing",
    'sales.selectExpr("CAST(feed AS INT) AS id")': r"mine.py, line 3: .*web",
    "None": "must return a Spark DataFrame, and returned NoneType",
    "sales.selectExpr('feed AS id')": r"key \(id\) is null or repeated. .*: \(web\) on 4\.",
    "sales.selectExpr(\"nullif(invoice_id, '2') AS id\")": r"\(null\) on 1\.",
    "sales.select('feed')": "names `id`, but its columns are feed",
    "sales.groupBy(F.col('feed').alias('id')).sum('amount')": r"column `sum\(amount\)` needs a plain name",
    "sales.selectExpr('line AS id', \"map('a', 1) AS m\")": "column `m` has the type map",
}


@pytest.mark.slow
def test_one_that_fails_is_named_and_nothing_is_published(lake):
    before = own_tables.checked_rows(lake)
    lake.land("web/2.csv", sale(5, 5))
    for body, said in FAULTS.items():
        own_tables.declare(lake, f"{HEAD}@retail_lake.table(key=['id'])\ndef mine(sales):\n    return {body}\n")
        with pytest.raises(LakeError, match=f"(?s)^The table `mine` failed, so nothing was published: .*{said}"):
            lake.run()
    assert own_tables.checked_rows(lake) == before
    with pytest.raises(LakeError, match="The table `mine` failed"):
        retail_lake.withdraw(lake.settings, "web/2.csv")
    own_tables.declare(lake).run()
    assert own_tables.checked_rows(lake) == before
    assert lake.rows("SELECT amount FROM duplicates WHERE reason = 'withdrawn'") == [10]


def test_the_other_commands_treat_them_as_ours(lake):
    (lake.root / "views").mkdir()
    (lake.root / "views/top.sql").write_text("SELECT max(best) AS best FROM best_days")
    (lake.root / "views/twice.sql").write_text("SELECT 2 * best FROM top")
    lake.options["views"] = str(lake.root / "views")
    assert lake.rows("FROM twice") == [20]
    assert retail_lake.status(lake.settings).tables["gold/store_days"] == 3
    assert "gold/best_days" in retail_lake.maintain(lake.settings, keep_hours=0).tables
    assert retail_lake.check(lake.settings).problems == []
    with serving(lake.settings, port=0) as server:
        assert "store_days" in httpx.get(f"{server.url}/api/views").json()["tables"]
        assert httpx.get(f"{server.url}/api/views/best_days").json()["rows"] == [
            {"store": "Online", "best": 10, "days": 3}
        ]

    lake.delta_tables()["gold/store_days"].delete("date_key = 20260102")
    assert "gold/store_days: rows that are missing: 1" in " ".join(retail_lake.check(lake.settings).problems)
    retail_lake.rebuild(lake.settings)
    own_tables.checked_rows(lake)

    (lake.root / "views/baskets.sql").write_text("SELECT 1")
    with pytest.raises(SettingsError, match="the name `baskets` is taken by a view"):
        lake.run()


def test_all_is_worked_out_if_the_published_version_of_an_input_cannot_be_read(lake, caplog):
    lake.land("web/2.csv", sale(2, 2, price=20))
    lake.run(only="bronze")
    lake.run(only="silver")
    lake.delta_tables()["silver/sales"].vacuum(0, dry_run=False, enforce_retention_duration=False)
    (lake.root / "tables/more.py").write_text(
        f"{HEAD}@retail_lake.table(key=['BillNo'], by='BillNo')\n"
        "def bills(bronze_pos):\n    return bronze_pos.select('BillNo', F.struct('Qty', 'Rate').alias('line'))"
    )
    lake.run(only="gold")
    assert "all rows are judged again" in caplog.text
    assert lake.rows("SELECT line.Qty FROM bills") == []
    own_tables.checked_rows(lake)
    lake.expire("gold/fact_sales")
    lake.land("pos/1.csv", sale(1, 1))
    lake.run()
    assert "gold/store_days is worked out whole" in caplog.text
    own_tables.checked_rows(lake)
    assert lake.rows("SELECT line.Rate FROM bills") == ["10"]


def test_the_example_that_init_writes_passes_its_test(tmp_path):
    with pytest.raises(SystemExit):
        main(["init", str(tmp_path)])
    with (tmp_path / "retail-lake.yml").open("a") as settings:
        settings.write("engine: sail\n")
    done = subprocess.run([sys.executable, "-m", "pytest", "tables"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout
