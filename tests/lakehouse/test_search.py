"""Rows within some ranges are all found, whoever wrote their files, and other files are not opened."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import PropertyMock, patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from retail_lake import LakeError
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.scratch import Scratch
from retail_lake.lakehouse.search import Search, Stored
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.folder import FolderTables

THINGS = Table("gold/things", key=("n",), ordered_by="sold_at", in_step=("n",))
ALL = Stored(THINGS.name)
# The log gives these only to the millisecond. The first is before 1970, and the last is beyond nanoseconds' reach.
TIMES = [datetime(year, 1, 1, tzinfo=UTC) - timedelta(microseconds=1) for year in (1970, 2001, 2026, 2027, 2300)]


def row(n):
    return pa.table({"n": [n], "sold_at": pa.array([TIMES[n]], pa.timestamp("us", "UTC")), "unstated": [n]})


def at(*numbers):
    return Ranges.covering(row(n)["sold_at"].chunk(0) for n in numbers)


def found(search, rows):
    return sorted(one["n"] for one in search.rows("SELECT n FROM things", things=rows))


@pytest.fixture
def search(engine, tmp_path):
    """Each row is in a file of its own. The engine writes every other one, and `deltalake` the rest."""
    tables = FolderTables(Folder(str(tmp_path)), lambda _: engine)
    for n in range(len(TIMES)):
        if n % 2:
            tables.append_small(THINGS, row(n))
        else:
            tables.write(THINGS, engine.createDataFrame(row(n)).coalesce(1), "append")
    with Scratch(tables.files / "_scratch") as scratch:
        yield Search(tables, scratch)


def test_the_rows_within_ranges_are_found_here_and_by_the_engine(search):
    cases = [
        *((ALL.within("sold_at", at(n)), [n]) for n in range(len(TIMES))),
        (ALL.within("sold_at", at(0, 3)), [0, 3]),
        (ALL.within("sold_at", at(2, 4).onward()), [2, 3, 4]),
        (ALL.within("sold_at", at()), []),
        (ALL.within("sold_at", at().onward()), []),
        (ALL.within("n", Ranges.above(2)), [3, 4]),
        (ALL.within("unstated", Ranges.above(2)), [3, 4]),
        (Stored(THINGS.name, sparing=3).within("n", Ranges.above(1)), [4]),
    ]
    assert [found(search, rows) for rows, _ in cases] == [expected for _, expected in cases]
    with patch.object(FolderTables, "is_at_hand", PropertyMock(return_value=False)):
        afar = Search(search.tables, search.scratch)
        assert [found(afar, rows) for rows, _ in cases[4:8]] == [expected for _, expected in cases[4:8]]

    [second] = search.tables.data_files(THINGS.name, search.tables.open(THINGS.name), "n = 1")
    Path(second).write_bytes(b"Opening this would fail.")
    afresh = Search(search.tables, search.scratch)
    assert found(afresh, ALL.within("sold_at", at(0, 2))) == [0, 2]
    assert found(afresh, ALL.within("n", Ranges.above(1))) == [2, 3, 4]


def test_a_query_is_answered_again_only_once_its_table_has_changed(search):
    first = search.find("SELECT n FROM things", things=ALL)
    assert search.find("SELECT n FROM things", things=ALL) is first
    search.tables.append_small(THINGS, row(1))
    assert (first.count, search.find("SELECT n FROM things", things=ALL).count) == (5, 6)


def test_files_with_fewer_columns_or_another_form_of_time_read_as_the_table_has_them(search):
    def all_rows():
        return Search(search.tables, search.scratch).rows("SELECT * FROM things ORDER BY n", things=ALL)

    before = all_rows()
    assert [one["sold_at"] for one in before] == TIMES
    for file in search.tables.data_files(THINGS.name, search.tables.open(THINGS.name)):
        pq.write_table(pq.read_table(file), file, use_deprecated_int96_timestamps=True, store_schema=False)
    assert all_rows() == before
    search.tables.append_small(THINGS, row(4).append_column("later", [["new"]]))
    assert Counter(one["later"] for one in all_rows()) == {None: 5, "new": 1}


def test_a_damaged_file_is_named(search):
    [file, *_] = search.tables.data_files(THINGS.name, search.tables.open(THINGS.name))
    assert len(found(search, ALL)) == len(TIMES)
    Path(file).write_bytes(b"This is no Parquet.")
    for ask in (lambda: found(search, ALL), lambda: search.tables.read_small(THINGS.name)):
        with pytest.raises(LakeError, match=Path(file).name):
            ask()
