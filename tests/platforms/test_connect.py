"""Searching and merging in a catalog over Spark Connect, which looks up a query's tables each time that it is used."""

import pytest
from deltalake import DeltaTable

from retail_lake.lakehouse.errors import VersionExpired
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.scratch import Scratch
from retail_lake.lakehouse.search import Search, Stored
from retail_lake.lakehouse.session import columns_for
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.declaration import Table
from tests.platforms.servers import connect_server

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    from pyspark.sql.connect.session import SparkSession

    with connect_server(root := tmp_path_factory.mktemp("connect")) as url:
        session = SparkSession(url)
        with columns_for(session):
            yield CatalogTables(Folder(str(root)), lambda _: session, "spark_catalog", "far_")
        session.client.close()


def made(tables, name):
    """Its first version has the ids 0 to 2, and its second 3 and 4 as well."""
    table = Table(f"gold/{name}", key=("id",))
    tables.write(table, tables.spark.range(3), "overwrite")
    tables.write(table, tables.spark.range(3, 5), "append")
    return table


def views(tables):
    return len(tables.spark.sql("SHOW VIEWS").collect())


def test_only_staged_rows_get_a_view_and_it_goes_with_the_scratch_space(tables):
    name = made(tables, "searched").name
    with Scratch(tables.files / "_scratch") as scratch:
        search, odd = Search(tables, scratch), scratch.stage(tables.spark.range(1, 9, 2))
        joined = "SELECT id FROM one JOIN other USING (id)"
        first = search.find(joined, one=Stored(name, 0), other=odd)
        later = search.find(joined, one=Stored(name).within("id", Ranges.above(1)), other=odd)
        found = search.rows("SELECT id FROM one UNION ALL SELECT -id FROM other ORDER BY id", one=first, other=later)
        assert (found, views(tables)) == ([{"id": -3}, {"id": 1}], 1)
    assert views(tables) == 0


def test_a_table_gains_a_column_while_staged_rows_of_it_are_amended(tables):
    things = made(tables, "widened")
    with Scratch(tables.files / "_scratch") as scratch:
        merger, held = Merger(tables, scratch), Stored(things.name)
        stale = merger.search.stage("SELECT * FROM held WHERE id = 0", held=held)
        part = merger.search.find("SELECT * FROM held WHERE id > 2 UNION ALL FROM stale", held=held, stale=stale)
        merger.match(things, tables.spark.sql("FROM VALUES (0L, 'a'), (3L, 'b'), (5L, 'c') AS t(id, note)"), part)
    assert dict(tables.read(things.name).collect()) == {0: "a", 1: None, 2: None, 3: "b", 5: "c"}
    assert tables.read(things.name).schema["id"].nullable, "though the first rows could not be null"


def test_a_version_that_the_log_has_lost_is_named_by_the_query_that_uses_it(tables):
    name = made(tables, "expired").name
    DeltaTable(folder := (tables.files / "warehouse/far_gold.db/expired").uri).create_checkpoint()
    Folder(folder).delete(f"_delta_log/{0:020}.json")
    with Scratch(tables.files / "_scratch") as scratch:
        first = (search := Search(tables, scratch)).find("SELECT id FROM held", held=Stored(name, 0))
        with pytest.raises(VersionExpired):
            search.stage("SELECT id FROM earlier", earlier=first)


def test_that_a_table_exists_is_remembered_only_while_the_tables_are_held(tables):
    with tables.held():
        assert not tables.exists("gold/dropped")
        name = made(tables, "dropped").name
        assert tables.exists(name)
        tables.spark.sql(f"DROP TABLE {tables.sql_name(name)}")
        assert tables.exists(name)
    assert not tables.exists(name)
