"""A catalog's figures come from a copy of the columns that they read. Here a folder's tables stand in for it."""

import json
from dataclasses import asdict

import httpx
import pytest

import retail_lake
from retail_lake.commands import published
from retail_lake.commands.pack.figures import pack_of
from retail_lake.kpis import VIEWS
from retail_lake.kpis.trading import chosen_week, weeks
from retail_lake.lakehouse.readers.spark_reader import SparkReader
from retail_lake.serve import serving
from retail_lake.serve.routes import ROUTES
from retail_lake.state.lake import open_lake
from tests.kpis.corner_shop import kpis_of
from tests.kpis.high_street import high_street
from tests.kpis.test_views import comparable
from tests.scenarios.test_closing import HEADER, move_february, open_shop


@pytest.fixture
def through_spark(spark, monkeypatch):
    """From the call on, that lake is read as one in a catalog would be."""

    def switch(settings):
        tables = open_lake(settings, spark).tables
        monkeypatch.setattr(published, "reader_for", lambda _, versions: SparkReader(tables, versions))

    return switch


def every_view(kpis):
    return {view: comparable(kpis.rows(f"SELECT * FROM {view}")) for view in VIEWS}


def rounded(text):
    """A float's last digits depend on the order of the rows."""
    return json.loads(text, parse_float=lambda number: f"{float(number):.9g}")


def all_figures(settings):
    with serving(settings, port=0) as server, httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        now = server._published.current()
        answers = {path: rounded(client.get(path).raise_for_status().text) for path in ROUTES}
    pack = pack_of(now.kpis, chosen_week(weeks(now.kpis), None), now.log, now.standing)
    return every_view(now.kpis), answers, rounded(json.dumps(asdict(pack), default=str))


def test_a_copy_gives_a_chains_every_view_route_and_pack(tmp_path_factory, through_spark):
    settings = high_street(tmp_path_factory.getbasetemp()).settings
    from_the_files = all_figures(settings)
    through_spark(settings)
    assert all_figures(settings) == from_the_files


def test_a_copy_explains_closed_months_and_leaves_the_users_own_columns_behind(tmp_path, through_spark):
    shop = open_shop(tmp_path)
    shop.configure("people", kind="table", key="Badge", extra_columns=["Hobby"])
    shop.configure("web", extra_columns=["Hobby"])
    shop.land("people/1.csv", "7,chess", header="Badge,Hobby")
    shop.land("web/hobby.csv", "9,A,1,2026-03-02,1,GBP,chess", header=f"{HEADER},Hobby")
    shop.run()
    retail_lake.close(shop.settings, "2026-02")
    move_february(shop)
    from_the_files = every_view(kpis_of(shop.settings))
    through_spark(shop.settings)
    copied = kpis_of(shop.settings)
    assert every_view(copied) == from_the_files
    assert len(from_the_files["finance_adjustments"]) == 5
    assert shop.rows("SELECT max(Hobby) FROM fact_sales") == ["chess"]

    def hobbies(query):
        return query("SELECT count(*) AS n FROM duckdb_columns() WHERE column_name ILIKE 'hobby'")["n"][0].as_py()

    assert hobbies(copied.reader.query) == 0 < hobbies(lambda sql: retail_lake.sql(shop.settings, sql))


def test_the_rows_of_a_table_can_be_counted_though_none_of_its_columns_is_read(corner, spark):
    tables = open_lake(corner.settings, spark).tables
    reader = SparkReader(tables, tables.versions(["gold/fact_sales"])).nearby(["gold/fact_sales"], lambda *_: False)
    assert [reader.query("FROM fact_sales").num_rows] == corner.rows("SELECT count(*) FROM fact_sales")
