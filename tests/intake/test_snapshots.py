import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from retail_lake.intake.exporter import export
from retail_lake.intake.targets import FolderTarget
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.snapshots import manifest_name, snapshots_due
from retail_lake.lakehouse.storage import Folder
from tests.postgres import execute

SCHEMAS = {"things": pa.schema({"id": pa.int64()})}


@pytest.fixture
def take(tmp_path):
    """Exports a table of so many rows."""
    url = f"sqlite:///{tmp_path}/app.db"
    execute(url, "CREATE TABLE things (id integer)")

    def take(rows):
        execute(url, "DELETE FROM things", *[f"INSERT INTO things VALUES ({id_})" for id_ in range(rows)])
        return export(url, SCHEMAS, [FolderTarget(str(tmp_path))])

    return take


@pytest.fixture
def due(tmp_path):
    return lambda *taken, **options: snapshots_due(
        Folder(str(tmp_path)), SCHEMAS, {snapshot.run_id: snapshot.rows for snapshot in taken}, **options
    )


def test_only_new_snapshots_are_opened(take, due, tmp_path):
    first, second, third = take(1), take(2), take(3)
    (tmp_path / first.files["things"][0]).write_text("no longer Parquet")
    assert due(first) == [second, third]
    assert due(first, second, third) == []


def test_a_run_with_no_whole_manifest_is_ignored(take, due, tmp_path, caplog):
    whole, lacking, torn = take(1), take(2), take(3)
    (tmp_path / manifest_name(lacking.run_id)).unlink()
    (tmp_path / manifest_name(torn.run_id)).write_text('{"run_id": "')
    assert due() == [whole]
    assert f"{torn.run_id} is ignored" in caplog.text
    (tmp_path / manifest_name(torn.run_id)).write_text("{}")
    with pytest.raises(LakeError, match="is not a snapshot's manifest"):
        due()


def test_a_late_snapshot_is_read_with_those_that_followed_it(take, due, tmp_path):
    first, late, third = take(1), take(2), take(3)
    assert due(first, third) == [late, third]
    (tmp_path / manifest_name(third.run_id)).unlink()
    with pytest.raises(LakeError, match="has been read and removed"):
        due(first, third)


def test_a_sudden_emptiness_needs_consent_or_a_newer_snapshot(take, due):
    full, empty = take(2), take(0)
    for taken in ([full], []):
        with pytest.raises(LakeError, match=r"things is empty in run .* had 2 rows.*--allow-empty"):
            due(*taken)
    assert due(full, allow_empty=True) == [empty]
    still_empty = take(0)
    assert due(full, empty) == [still_empty]
    mended = take(2)
    assert due(full) == [empty, still_empty, mended]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda rows: rows.set_column(0, "id", rows["id"].cast(pa.int32())), "id is int32, not int64"),
        (lambda rows: rows.drop_columns("id"), "has no column id"),
        (lambda rows: rows.slice(1), "has 1 rows of things, but its manifest lists 2"),
        (None, "is missing"),
    ],
)
def test_a_file_that_drifted_fails_loudly(take, due, tmp_path, damage, said):
    file = tmp_path / take(2).files["things"][0]
    pq.write_table(damage(pq.ParquetFile(file).read()), file) if damage else file.unlink()
    with pytest.raises(LakeError, match=said):
        due()
