import duckdb
import pytest

from retail_lake import LakeError
from retail_lake.lakehouse.readers.table_files import from_files
from retail_lake.lakehouse.scratch import Scratch
from retail_lake.lakehouse.storage import Folder


def test_a_folder_that_lists_as_empty_is_no_rows_only_if_there_are_none(spark, tmp_path, monkeypatch):
    files = Folder.files
    monkeypatch.setattr(Folder, "files", lambda folder: {n: f for n, f in files(folder).items() if "part-" not in n})
    with Scratch(Folder(str(tmp_path / "scratch"))) as scratch:
        assert scratch.stage(spark.range(0)).count == 0
        with pytest.raises(LakeError, match="lists as empty"):
            scratch.stage(spark.range(3))


@pytest.mark.parametrize("sizes", [(0, 2, 3), (2, 0), (0, 0)])
def test_frames_that_are_staged_apart_read_as_their_union(engine, tmp_path, sizes):
    columns = ("id", "CAST(id AS STRING) AS text", "timestamp_micros(id) AS at", "CAST(id AS DECIMAL(18,4)) AS worth")
    frames = [engine.range(size).selectExpr(*columns) for size in sizes]
    with Scratch(Folder(str(tmp_path / "scratch"))) as scratch:
        staged = scratch.stage_union(frames)
        assert sorted(staged.rows.collect()) == sorted(row for frame in frames for row in frame.collect())
        assert (staged.count, staged.distinct("id")) == (sum(sizes), {*range(max(sizes))})
        counted = duckdb.sql(f"SELECT count(*), count(text) {from_files(staged.paths)}").fetchall()
        assert counted == [(sum(sizes), sum(sizes))]
