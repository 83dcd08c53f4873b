"""Sail reads any version of a table, though its own reader fails on most that are older than a checkpoint."""

from datetime import date
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from retail_lake.lakehouse.errors import VersionExpired
from retail_lake.lakehouse.session import get_session
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.folder import FolderTables

NAME = "gold/things"
LABELS = ["plain", "a b", "ü/%z", "it's", "${x}", None]


def things(numbers):
    return [{"n": n, "label": LABELS[n % len(LABELS)], "day": date(2026, 1, 1 + n % 2), "tags": ["a"]} for n in numbers]


def written(lake, partition_by, first=range(12)):
    """Version 2 has `first` and the numbers from -12 to -1. A compaction and a checkpoint follow it."""
    for numbers in (first, range(-6, 0), range(-12, -6), range(-18, -12)):
        write_deltalake(lake / NAME, pa.Table.from_pylist(things(numbers)), mode="append", partition_by=partition_by)
    (table := DeltaTable(lake / NAME)).optimize.compact()
    table.create_checkpoint()
    return FolderTables(Folder(str(lake)), lambda _: get_session("sail"))


@pytest.mark.parametrize(("partition_by", "rows"), [(None, 12), (["label", "day"], 12), (["n"], 200)])
def test_an_older_version_has_its_own_rows(tmp_path, partition_by, rows):
    found = written(tmp_path, partition_by, range(rows)).read(NAME, 2)
    assert sorted(found.toArrow().to_pylist(), key=lambda row: row["n"]) == things(range(-12, rows))


def test_a_version_that_has_lost_a_file_is_not_read_without_it(tmp_path):
    tables = written(tmp_path, ["day"])
    Path(tables.open(NAME, 0).file_uris()[0]).unlink()
    with pytest.raises(VersionExpired, match="is gone, so version 2 of its table cannot be read"):
        tables.read(NAME, 2)
