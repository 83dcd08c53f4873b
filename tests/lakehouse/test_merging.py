"""A MERGE gives the same table whether `deltalake` or the engine makes it."""

from contextlib import nullcontext
from unittest.mock import patch

import pytest
from chispa import assert_df_equality

from retail_lake import LakeError
from retail_lake.lakehouse import small_commits
from retail_lake.lakehouse.engines.sizing import sized
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.scratch import Scratch
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.folder import FolderTables

THINGS = Table("gold/things", key=("Shop_Id", "n"), ordered_by="at")


def things(spark, *rows):
    """Of (n, note). The log rounds each time down to a millisecond, and so below its row's own."""
    return spark.sql(f"SELECT * FROM VALUES {', '.join(map(repr, rows))} AS given(n, note)").selectExpr(
        "'a' AS Shop_Id",
        "n",
        "timestamp_micros(1767225600000999L + n * 864000000000L) AS at",
        "nullif(note, '') AS `Größe.it's`",
        "IF(note = '', NULL, array(note, 'b')) AS `select`",
        "IF(note = '', NULL, named_struct('Note', note, 'n', n)) AS `a-b`",
        "CAST(length(note) / 3 AS DECIMAL(18,4)) AS amount",
        "n % 2 AS odd",
    )


@pytest.fixture
def merger(engine, tmp_path):
    with Scratch(Folder(str(tmp_path / "_scratch"))) as scratch:
        yield Merger(FolderTables(Folder(str(tmp_path)), lambda _: engine), scratch)


def last_commit(merger):
    commit = next(iter(merger.tables.open(THINGS.name).history(1)))
    return commit["operation"], commit.get("engineInfo", "").startswith("delta-rs")


@pytest.mark.parametrize(("is_small", "partition_by"), [(True, ()), (True, ("odd",)), (False, ())])
def test_rows_are_added_changed_and_taken_away(engine, merger, is_small, partition_by):
    table = Table(THINGS.name, THINGS.key, THINGS.ordered_by, partition_by=partition_by)
    merger.match(table, things(engine, (1, "same"), (2, "gone"), (3, ""), (4, "emptied")).coalesce(1), None)
    kept = (1, "same"), (3, "filled"), (4, ""), (5, "new")
    with nullcontext() if is_small else patch.object(small_commits, "MOST_BYTES_READ", 0):
        # The last row of a file alone, then a column more, and then all the kinds of change.
        wanted = things(engine, (1, "same"), (2, "gone"), (3, ""), (4, "again"))
        merger.match(table, wanted, lambda held: held)
        assert sorted(merger.tables.read(table.name).collect()) == sorted(wanted.collect())
        wanted = things(engine, *kept).selectExpr("*", "IF(n > 3, n, NULL) AS more")
        merger.match(table, wanted, lambda held: held)
    assert sorted(merger.tables.read(table.name).collect()) == sorted(wanted.collect())
    assert last_commit(merger) == ("MERGE", is_small)


@pytest.mark.parametrize("rewriting", ["merge", "compaction"])
def test_rewritten_and_appended_files_are_read_together(engine, merger, rewriting):
    rows = [(1, "first"), (2, "second")]
    merger.match(THINGS, things(engine, rows[0]), None)
    if rewriting == "merge":
        rows[0] = (1, "changed")
    merger.match(THINGS, things(engine, *rows), lambda held: held)
    if rewriting == "compaction":
        assert merger.tables.open(THINGS.name).optimize.compact()["numFilesAdded"] == 1
    merger.match(THINGS, wanted := things(engine, *rows, (3, "appended")), lambda held: held)
    for found in (merger.tables.read(THINGS.name), merger.tables.differing(THINGS.name, 0)[1]):
        assert sorted(found.collect()) == sorted(wanted.collect())


# Each with values that a log's statistics round or cut short, or that are beyond a count of nanoseconds.
KEYS = {
    "time": "timestamp_micros(1767225600000990L + id)",
    "distant": "timestamp_micros(id * 120000000000000000L - 60000000000000000L)",
    "day": "date_add(DATE '9999-12-20', CAST(id AS INT))",
    "text": "concat(repeat('ü😀', 40), CAST(id AS STRING))",
    "decimal": "CAST('1234567890123456789012.000001' AS DECIMAL(28,6)) + CAST(id AS DECIMAL(1,0))",
    "large": "9223372036854775800L + id",
}


@pytest.mark.parametrize(("key", "ordered_by"), [*[(key, None) for key in KEYS], ("distant", "k")])
def test_a_row_is_found_by_a_key_of_any_type(engine, merger, key, ordered_by):
    table, rows = Table(THINGS.name, ("k",), ordered_by), engine.range(3).coalesce(1)
    merger.match(table, rows.selectExpr(f"{KEYS[key]} AS k", "id AS n"), None)
    # The greatest by the engine's statistics, and then the least and the greatest by those of `deltalake`.
    for values in ("IF(id = 2, 7L, id)", "IF(id = 1, 1L, 8L)"):
        wanted = rows.selectExpr(f"{KEYS[key]} AS k", f"{values} AS n")
        merger.match(table, wanted, lambda held: held)
        assert last_commit(merger) == ("MERGE", True)
    assert_df_equality(
        *[one.selectExpr("CAST(k AS STRING)", "n") for one in (merger.tables.read(table.name), wanted)],
        ignore_row_order=True,
        ignore_nullable=True,
    )


def test_a_merge_that_misses_a_row_says_so_and_does_not_double_it(engine, merger):
    merger.match(THINGS, things(engine, (1, "old")), None)
    with (
        patch.object(Ranges, "covering", return_value=Ranges(((0, 1),), is_time=True)),
        pytest.raises(LakeError, match="A MERGE updated 0 rows of gold/things, and not 1"),
    ):
        merger.match(THINGS, things(engine, (1, "new")), lambda held: held)
    assert merger.tables.read(THINGS.name).count() == 1


def test_only_a_spark_of_our_own_is_fitted_to_a_run_and_only_while_it_lasts(spark):
    key = "spark.sql.shuffle.partitions"
    with sized(spark, is_small=True):  # Which puts back the suite's own.
        spark.conf.set(key, "999")
        with sized(spark, is_small=True):
            assert int(spark.conf.get(key)) < 999
        with patch("retail_lake.lakehouse.engines.sizing.own_contexts", set()), sized(spark, is_small=True):
            assert spark.conf.get(key) == "999"


def test_a_merge_that_rewrites_much_splits_its_files_and_leaves_a_table_that_the_engine_can_write(engine, merger):
    def numbers(changed):
        return engine.range(30_000).selectExpr("id AS n", f"IF(id = {changed}, '', md5(CAST(id AS STRING))) AS text")

    def match(wanted, part=lambda held: held):
        merger.match(table, wanted, part)
        found, due = (rows.toArrow().sort_by("n").to_pydict() for rows in (merger.tables.read(table.name), wanted))
        assert found == due

    table = Table(THINGS.name, ("n",))
    match(numbers(-1).coalesce(1), None)
    with patch.multiple(small_commits, TARGET_BYTES=100_000, MOST_BYTES_IN_A_FILE=400_000):
        match(numbers(1))
        match(numbers(2))
    held = merger.tables.open(table.name)
    assert [commit["operation"] for commit in held.history(3)] == ["MERGE", "MERGE", "SET TBLPROPERTIES"]
    assert len(held.file_uris()) > 1
    assert held.protocol().min_writer_version == 2

    with patch.object(small_commits, "MOST_BYTES_READ", 0):
        match(numbers(3))
    assert last_commit(merger) == ("MERGE", False)
    match(numbers(4).selectExpr("*", "1 AS more"), None)
