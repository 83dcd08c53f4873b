"""Tables and views by name, on a Spark with no Spark Connect."""

import os
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from retail_lake import load_settings
from retail_lake.graph.declared import our_tables
from retail_lake.kpis.stored_views import keep_views
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.readers.catalog_views import define_views
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.declaration import Long, Table
from retail_lake.lakehouse.tables.describing import add_keys_and_tags
from retail_lake.lakehouse.tables.upkeep import SparkUpkeep
from retail_lake.state.lake import LAYERS, open_lake
from tests.platforms.unity import as_unity_catalog

pytestmark = pytest.mark.slow

COMMENT = "The shop's ${env:HOME} \\ things"


def test_overwriting_keeps_history_and_views_follow_their_definitions(spark, tmp_path):
    spark.sql(f"CREATE SCHEMA named_gold LOCATION '{tmp_path / 'gold'}'")
    things = Table("gold/things", grain=COMMENT, columns={"id": Long(COMMENT)})
    tables = CatalogTables(Folder(str(tmp_path)), lambda _: spark, "spark_catalog", "named_")
    tables.write(things, spark.range(2), "overwrite")
    tables.write(replace(things, partition_by=("odd",)), spark.range(3).selectExpr("id", "id % 2 AS odd"), "overwrite")

    assert tables.versions(["gold/things", "gold/none"]) == {"gold/things": 1}
    assert (tables.read("gold/things", 0).count(), tables.read("gold/things").count()) == (2, 3)
    [detail] = spark.sql("DESCRIBE DETAIL named_gold.things").collect()
    assert (detail.description, detail.partitionColumns) == (COMMENT, ["odd"])
    assert tables.read("gold/things").schema["id"].metadata == {"comment": COMMENT}

    now = datetime.now(UTC)
    assert tables.renewed({"gold/things": 1}, since=now - timedelta(days=1)) == {"gold/things": 1}
    assert tables.renewed({"gold/things": 0}, since=now) is None
    assert tables.renewed({"gold/things": 1}, since=now) == {"gold/things": 2}

    def define(version, comment=COMMENT, **views):
        named = {f"gold/{name}": sql for name, sql in views.items()}
        define_views(tables, named, {"gold/things": version}, {"gold/a": comment})
        names = {view.viewName for view in _views(spark)} - {"published_things"}
        return {name: spark.table(f"named_gold.{name}").first()[0] for name in names}

    count, most = "SELECT count(*) AS n FROM things", "SELECT max(id) AS n FROM gold.things"
    assert define(0, a=count, b=count, c=count, d=count) == {"a": 2, "b": 2, "c": 2, "d": 2}
    assert spark.catalog.getTable("named_gold.a").description == COMMENT
    # Like a grant, a property is lost with a view that is replaced.
    for name in (kept := ("a", "b", "published_things")):
        spark.sql(f"ALTER VIEW named_gold.{name} SET TBLPROPERTIES (granted = 'yes')")
    spark.sql("DROP VIEW named_gold.c")
    assert define(1, "Other", a=count, b=most, c=count) == {"a": 3, "b": 2, "c": 3}
    assert {spark.sql(f"SHOW TBLPROPERTIES named_gold.{name} ('granted')").first().value for name in kept} == {"yes"}
    assert spark.catalog.getTable("named_gold.a").description == "Other"
    spark.sql("ALTER VIEW named_gold.b AS SELECT -1")
    assert define(1, "Other", a=count, b=most, c=count)["b"] == -1, "a view whose definition stands is not made again"

    with as_unity_catalog(spark) as unity:
        tables = CatalogTables(Folder(str(tmp_path)), lambda _: spark, "spark_catalog", "named_")
        assert define(0, a=count) == {"a": 2}
        unity.masked, unity.hides_history = {("named_gold", "things")}, True
        assert define(0, a=count) == {"a": 3}
        for versions in ({"gold/things": 0}, tables.versions(["gold/things"])):
            assert reader_for(tables, versions).rows(count) == [{"n": 3}]
            assert tables.read("gold/things", *versions.values()).count() == 3
            assert tables.renewed(versions, since=now) == versions
        unity.may_list = False
        [note] = add_keys_and_tags(tables, [things], lambda *_: True)
        assert note.startswith("The catalog does not say which keys and tags it has. A permission is missing")


def test_a_view_that_cannot_be_made_is_reported_and_not_raised(spark, tmp_path):
    for layer in LAYERS:
        spark.sql(f"CREATE SCHEMA lost_{layer} LOCATION '{tmp_path / layer}'")
    lake = open_lake(load_settings(lake=tmp_path, catalog="spark_catalog", schema_prefix="lost_"), spark)
    said = keep_views(lake, {table.name: 0 for table in our_tables(lake.settings.feeds.values(), ["web"])}, {}, Steps())
    assert "are not all up to date with the published run. Spark cannot make the view `published_web`" in said


def test_what_an_admin_sets_outlasts_a_rewrite_and_does_not_stop_renewal(spark, tmp_path):
    spark.sql(f"CREATE SCHEMA tuned_gold LOCATION '{tmp_path / 'gold'}'")
    tables = CatalogTables(Folder(str(tmp_path)), lambda _: spark, "spark_catalog", "tuned_")
    things, rows = Table("gold/things", ordered_by="id"), spark.range(3).selectExpr("id", "id % 2 AS odd")
    tables.write(things, rows, "overwrite")
    for change in (
        "ALTER COLUMN odd COMMENT 'Ours'",
        "SET TBLPROPERTIES (team = 'bi', delta.enableRowTracking = true, delta.dataSkippingStatsColumns = 'id,odd')",
        "CLUSTER BY (odd)",
    ):
        spark.sql(f"ALTER TABLE tuned_gold.things {change}")
    since = datetime.now(UTC) - timedelta(days=1)
    assert tables.renewed({things.name: 0}, since) == tables.versions([things.name])

    tables.write(things, rows.selectExpr("*", "1 AS more"), "overwrite")
    [detail] = spark.sql("DESCRIBE DETAIL tuned_gold.things").collect()
    assert (detail.clusteringColumns, detail.properties["team"]) == (["odd"], "bi")
    assert detail.properties["delta.enableRowTracking"] == "true"


def test_vacuum_keeps_files_for_as_long_as_it_is_asked(spark, tmp_path):
    spark.sql(f"CREATE SCHEMA kept_gold LOCATION '{tmp_path / 'gold'}'")
    tables = CatalogTables(Folder(str(tmp_path)), lambda _: spark, "spark_catalog", "kept_")
    tables.write(Table("gold/things"), spark.range(1), "overwrite")
    for days in (10, 50):
        (file := tmp_path / f"gold/things/{days}.parquet").touch()
        os.utime(file, ((datetime.now(UTC) - timedelta(days)).timestamp(),) * 2)
    SparkUpkeep(tables).vacuum("gold/things", timedelta(days=40), None, timedelta(0))
    assert [file.name for file in (tmp_path / "gold/things").glob("??.parquet")] == ["10.parquet"]
    [detail] = spark.sql("DESCRIBE DETAIL kept_gold.things").collect()
    assert detail.properties["delta.logRetentionDuration"] == "interval 960 hours"


def _views(spark):
    return spark.sql("SHOW VIEWS IN named_gold").where("NOT isTemporary").collect()
