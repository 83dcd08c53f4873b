"""A long Delta log is listed seldom and kept small, and still gives every version."""

import os
import shutil
import time
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pytest

from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables import folder, log
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.upkeep import InProcessUpkeep

NUMBERS = Table("gold/numbers", key=("n",))
DAY = 86_400


def tables_in(lake, session=None):
    return FolderTables(Folder(str(lake)), lambda _: session)


def append(tables, *numbers):
    for number in numbers:
        tables.append_small(NUMBERS, pa.table({"n": [number]}))


def in_the_log(tables, pattern):
    return sorted(Path(tables.log(NUMBERS.name).folder.uri).glob(pattern))


def versions_of(files):
    return [int(file.name[:20]) for file in files]


def set_times(files, at):
    for file in files:
        os.utime(file, (at, at))


def test_a_long_log_is_listed_once_and_another_writers_commits_are_seen(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "LONG", 2)
    ours, theirs = tables_in(tmp_path), tables_in(tmp_path)
    append(theirs, 0, 1, 2)
    assert ours.version(NUMBERS.name) == 2
    append(theirs, 3, 4)
    with patch.object(Folder, "names", side_effect=AssertionError("listed again")):
        assert ours.version(NUMBERS.name) == 4
        assert len(ours.read_small(NUMBERS.name)) == 5


@pytest.mark.parametrize("commits", [0, 1, 3, 5])
def test_a_table_that_is_made_again_is_not_taken_for_the_old_one(tmp_path, monkeypatch, commits):
    monkeypatch.setattr(log, "LONG", 2)
    ours = tables_in(tmp_path)
    append(ours, 0, 1, 2)
    assert len(ours.read_small(NUMBERS.name)) == 3
    shutil.rmtree(tmp_path / NUMBERS.name)
    append(tables_in(tmp_path), *range(10, 10 + commits))
    assert ours.version(NUMBERS.name) == (commits - 1 if commits else None)
    assert sorted(row["n"] for row in ours.read_small(NUMBERS.name)) == [*range(10, 10 + commits)]


def test_a_version_is_opened_once_and_stays_as_it_was(tmp_path):
    append(tables := tables_in(tmp_path), 0, 1)
    before = tables.snapshot(NUMBERS.name)
    append(tables, 2)
    assert tables.snapshot(NUMBERS.name, 1) is before
    assert (len(before.file_uris()), len(tables.snapshot(NUMBERS.name).file_uris())) == (2, 3)


@pytest.mark.parametrize(("is_allowed", "oldest"), [("true", 2), ("false", 0)])
def test_expired_commits_go_now_and_then_unless_the_table_keeps_them(tmp_path, monkeypatch, is_allowed, oldest):
    monkeypatch.setattr(log, "CLEANED_EVERY", 5)
    append(tables := tables_in(tmp_path), 0, 1)
    (table := tables.open(NUMBERS.name)).alter.set_table_properties({"delta.enableExpiredLogCleanup": is_allowed})
    table.create_checkpoint()
    set_times(in_the_log(tables, "0*"), time.time() - 31 * DAY)
    append(tables, 3, 4, 5)
    assert versions_of(in_the_log(tables, "*.json")) == [*range(6)]
    append(tables, 6)
    assert versions_of(in_the_log(tables, "*.json")) == [*range(oldest, 7)]


def test_compacting_keeps_each_days_first_checkpoint_and_the_newest_and_loses_no_version(tmp_path, engine, monkeypatch):
    tables, made, now = tables_in(tmp_path, engine), [], time.time()
    for number in range(10):
        append(tables, number)
        InProcessUpkeep(tables).compact(NUMBERS.name)
        made.append(tables.version(NUMBERS.name))
        set_times(in_the_log(tables, "*.parquet")[-1:], now - DAY if number < 3 else now)
    assert versions_of(in_the_log(tables, "*.parquet")) == [made[0], made[3], *made[-4:]]
    monkeypatch.setattr(folder, "MOST_FILES", 0)  # Spark then goes by the log itself.
    for number in (1, 5, 9):
        assert sorted(row.n for row in tables.read(NUMBERS.name, made[number]).collect()) == [*range(number + 1)]
