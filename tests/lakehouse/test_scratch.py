import pytest

from retail_lake import LakeError
from retail_lake.lakehouse.scratch import Scratch
from retail_lake.lakehouse.storage import Folder


def test_a_folder_that_lists_as_empty_is_no_rows_only_if_there_are_none(spark, tmp_path, monkeypatch):
    files = Folder.files
    monkeypatch.setattr(Folder, "files", lambda folder: {n: f for n, f in files(folder).items() if "part-" not in n})
    with Scratch(Folder(str(tmp_path / "scratch"))) as scratch:
        assert scratch.stage(spark.range(0)).count == 0
        with pytest.raises(LakeError, match="lists as empty"):
            scratch.stage(spark.range(3))
