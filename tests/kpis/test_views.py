import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

import pyarrow as pa
import pytest

import retail_lake
from retail_lake.kpis import VIEWS, Filters
from retail_lake.kpis.compose import view_sql
from retail_lake.lakehouse.errors import LakeError
from retail_lake.state.lake import open_lake
from retail_lake.state.runs import RunLog

RATIOS = ("share", "margin", "rate", "index", "turnover", "days", "cover", "since", "mean_orders", "spread")
OF_BASKETS_AND_COHORTS = ("support", "confidence", "lift", "retention")


def comparable(rows):
    """Floats to nine figures. Rows are sorted, since Spark does not keep a view's order."""
    rounded = [{k: float(f"{v:.9g}") if isinstance(v, float) else v for k, v in row.items()} for row in rows]
    return sorted(rounded, key=lambda row: [(value is None, value) for value in row.values()])


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_is_the_unfiltered_kpi_and_keeps_money_out_of_floats(corner, kpis, view):
    rows = retail_lake.sql(corner.settings, f"SELECT * FROM {view}")
    assert rows.num_rows or view in ("finance_adjustments", "kpi_never_stocked", "kpi_dead_stock")
    assert comparable(rows.to_pylist()) == comparable(kpis.rows(f"SELECT * FROM {view}"))
    floats = [field.name for field in rows.schema if pa.types.is_floating(field.type)]
    assert [name for name in floats if not name.endswith(RATIOS + OF_BASKETS_AND_COHORTS) and "share" not in name] == []


def test_a_stored_view_leaves_room_in_a_local_catalog_for_a_users_view_of_it(corner, kpis):
    assert max(len(view_sql(view, corner.settings, kpis.shape, to_store=True)) for view in VIEWS) < 32_700 / 2


def test_views_can_be_listed_and_joined_to_tables(corner):
    assert set(VIEWS) < set(corner.rows("SHOW TABLES"))
    assert corner.rows('SELECT max(unit_cost) FROM "KPI_Products" JOIN dim_product USING (product_id)') == [3]


def test_a_query_over_tables_alone_does_not_load_sqlglot(corner):
    code = "import sys, retail_lake as r; r.sql(r.load_settings(sys.argv[1]), 'FROM runs'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, corner.config], capture_output=True, text=True, check=True)
    assert {"duckdb", "sqlglot", "pyspark"} & set(loaded.stdout.split()) == {"duckdb"}


def test_the_docs_name_every_view():
    text = (Path(__file__).parents[2] / "docs" / "kpis.md").read_text(encoding="utf-8")
    assert [view for view in VIEWS if f"`{view}`" not in text] == []


def test_what_is_held_cannot_be_filtered_again(kpis):
    with pytest.raises(ValueError, match="other filters"):
        kpis.holding("customer_totals").where(Filters(channel="web"))


@pytest.fixture(scope="module")
def on_spark(corner, spark):
    from retail_lake.lakehouse.readers.spark_reader import SparkReader

    tables = open_lake(corner.settings, spark).tables
    versions = RunLog.read(tables).published.versions
    reader = SparkReader(tables, versions)
    # Delta lists a table's files again for each mention of it, which would be most of these tests' time.
    for name in (name for name in versions if name.startswith("gold/")):
        table = name.removeprefix("gold/")
        rows = tables.read(name, versions[name]).coalesce(1).localCheckpoint()
        rows.createOrReplaceTempView(f"corner_{table}")
        reader.define(table, f"SELECT * FROM corner_{table}")
    return reader


@pytest.fixture(scope="module")
def spark_rows(corner, kpis, on_spark):
    """Futures by view. Side by side, since planning is most of the work and keeps one core busy."""
    for view in VIEWS:
        on_spark.define(view, view_sql(view, corner.settings, kpis.shape, to_store=True))
    with ThreadPoolExecutor(3) as pool:
        return {view: pool.submit(on_spark.rows, f"SELECT * FROM {view}") for view in VIEWS}


@pytest.mark.slow
@pytest.mark.parametrize("view", VIEWS)
def test_spark_and_duckdb_agree(kpis, spark_rows, view):
    assert comparable(spark_rows[view].result()) == comparable(kpis.rows(f"SELECT * FROM {view}"))


@pytest.mark.slow
def test_spark_binds_filters_as_duckdb_does(kpis, on_spark):
    from retail_lake.serve.answers.pipeline import REJECTS

    filters = Filters(first_day=date(2024, 1, 1), channel="web", country="France")
    engines = [kpis.where(filters), replace(kpis, reader=on_spark, held=frozenset(), filters=filters)]
    for query, values in [
        ("SELECT * FROM kpi_customer_summary", {}),
        ("SELECT * FROM kpi_delivery", {}),
        ("SELECT * FROM revenue_trend ORDER BY period_start LIMIT $limit", {"period": "week", "limit": 5}),
        (f"{REJECTS} LIMIT $limit OFFSET $offset", {"feed": None, "reason": "invalid_price", "limit": 5, "offset": 0}),
        ("SELECT $text AS text", {"text": "it's é ${env:HOME} :y \\"}),
    ]:
        duckdb, spark = (comparable(engine.holding("customer_totals").rows(query, **values)) for engine in engines)
        assert spark == duckdb != []


@pytest.mark.slow
def test_spark_tells_a_table_from_a_cte_and_fails_in_one_line(on_spark):
    assert on_spark.rows("WITH sales AS (SELECT * FROM sales WHERE feed = 'pos') SELECT count(*) AS n FROM sales") == [
        {"n": 3}
    ]
    with pytest.raises(LakeError, match=r"^[^\n]*nowhere[^\n]*$"):
        on_spark.query("SELECT * FROM nowhere")
