import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from retail_lake.intake import exporter, limits
from retail_lake.intake.database import connection as database
from retail_lake.intake.exporter import export
from retail_lake.intake.targets import FolderTarget
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.snapshots import run_ids
from retail_lake.lakehouse.storage import Folder
from tests.postgres import PASSWORD, closed_port, execute

SCHEMA = pa.schema(
    [
        pa.field("id", pa.int64(), nullable=False),
        ("name", pa.string()),
        ("score", pa.float64()),
        ("price", pa.decimal128(9, 2)),
        ("is_new", pa.bool_()),
        ("seen_at", pa.timestamp("us", "UTC")),
        ("day", pa.date32()),
    ]
)
TABLE = """CREATE TABLE things (id integer, name text, score numeric, price numeric, is_new boolean,
    seen_at timestamp, day date, private text)"""
ROW = "INSERT INTO things VALUES (1, 'é', 0.85, 2.55, true, '2026-01-02 03:04:05', '2026-01-02', 'unsaid')"


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    is_file = request.param == "sqlite"
    url = f"sqlite:///{tmp_path}/app.db" if is_file else request.getfixturevalue("new_postgres")()
    execute(url, *(["PRAGMA journal_mode = WAL"] if is_file else []), TABLE, ROW)
    return url


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def exported(url, out, **schemas):
    return export(url, schemas or {"things": SCHEMA}, [FolderTarget(str(out))])


def rows_of(out, snapshot, table="things"):
    return [row for name in snapshot.files[table] for row in pq.ParquetFile(out / name).read().to_pylist()]


def test_a_snapshot_has_the_schemas_columns_and_its_lineage(url, out):
    snapshot = exported(url, out)
    values = (1, "é", 0.85, Decimal("2.55"), True, datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC), date(2026, 1, 2))
    lineage = {"_run_id": snapshot.run_id, "_exported_at": snapshot.exported_at, "_source_table": "things"}
    assert rows_of(out, snapshot) == [dict(zip(SCHEMA.names, values, strict=True)) | lineage]
    folder = f"things/ingest_date={snapshot.exported_at:%Y-%m-%d}/run_id={snapshot.run_id}"
    manifest = json.loads((out / f"_manifests/run_id={snapshot.run_id}.json").read_text())
    assert (manifest["rows"], manifest["files"]) == ({"things": 1}, {"things": [f"{folder}/part-00000.parquet"]})


@pytest.mark.parametrize(("rows", "files"), [(0, 1), (4, 1), (5, 2), (8, 2)])
def test_a_long_table_is_split_and_an_empty_one_keeps_its_types(tmp_path, out, monkeypatch, rows, files):
    monkeypatch.setattr(limits, "CURSOR_ROWS", 2)
    monkeypatch.setattr(limits, "PARQUET_ROWS", 4)
    url = f"sqlite:///{tmp_path}/app.db"
    execute(url, TABLE, *[f"INSERT INTO things (id) VALUES ({id_})" for id_ in range(rows)])
    snapshot = exported(url, out)
    assert [row["id"] for row in rows_of(out, snapshot)] == list(range(rows))
    assert [pq.read_schema(out / name).types[:7] for name in snapshot.files["things"]] == [SCHEMA.types] * files


def test_all_tables_are_read_at_one_instant(url, out, monkeypatch):
    execute(url, "CREATE TABLE parts (id integer)", "INSERT INTO parts VALUES (1)")
    read = database.batches

    def read_and_then_insert(*arguments):
        yield from read(*arguments)
        execute(url, ROW, "INSERT INTO parts VALUES (2)")

    monkeypatch.setattr(database, "batches", read_and_then_insert)
    assert exported(url, out, things=SCHEMA, parts=pa.schema({"id": pa.int64()})).rows == {"things": 1, "parts": 1}
    assert execute(url, "SELECT count(*) FROM parts") == [(3,)]


def test_the_transaction_cannot_write(url):
    with pytest.raises(LakeError, match=r"read-?only"), database.one_instant(url) as connection:
        connection.exec_driver_sql("DELETE FROM things")


def test_postgres_keeps_the_cursor_on_the_server(new_postgres):
    url = new_postgres()
    execute(url, "CREATE TABLE many AS SELECT generate_series(1, 9) AS id")
    with database.one_instant(url) as connection:
        open_cursors = [
            connection.exec_driver_sql("SELECT count(*) FROM pg_cursors WHERE name != ''").scalar()
            for _ in database.batches(connection, "public.many", ["id"], 5)
        ]
    assert open_cursors == [1, 1]


def test_two_exports_at_one_instant_do_not_collide(tmp_path, out, monkeypatch):
    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2026, 1, 1, tzinfo=tz)

    monkeypatch.setattr(exporter, "datetime", Stopped)
    url = f"sqlite:///{tmp_path}/app.db"
    execute(url, TABLE, ROW)
    exported(url, out), exported(url, out)
    assert len(run_ids(Folder(str(out)))) == len(list(out.rglob("*.parquet"))) == 2


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (["DROP TABLE things"], "has no table things"),
        (["ALTER TABLE things DROP COLUMN score"], "things has no column score"),
        (["ALTER TABLE things DROP COLUMN score", "ALTER TABLE things ADD score text"], "things.score is TEXT"),
        (["INSERT INTO things (name) VALUES ('x')"], "things.id holds a null"),
        (["UPDATE things SET price = 1.005"], "things.price holds a value that is no decimal"),
    ],
)
def test_drift_is_named_and_publishes_nothing(url, out, changes, said):
    execute(url, *changes)
    with pytest.raises(LakeError, match=said):
        exported(url, out)
    assert not out.exists()


@pytest.mark.parametrize("change", ["id = 1.5", "score = 'high'", "seen_at = 'noon'", "is_new = 2"])
def test_sqlite_is_held_to_the_types_that_it_does_not_enforce(tmp_path, out, change):
    url = f"sqlite:///{tmp_path}/app.db"
    execute(url, TABLE, ROW, f"UPDATE things SET {change}")
    with pytest.raises(LakeError, match=f"things.{change.split()[0]} holds a value"):
        exported(url, out)
    assert not out.exists()


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("postgresql://app:{password}@127.0.0.1:{port}/shop", "database shop at 127.0.0.1"),
        ("postgres://app@127.0.0.1:{port}/shop?password={password}", "database shop at 127.0.0.1"),
        ("postgresql://app:x@{password}@127.0.0.1:{port}/shop", "%40"),
        ("postgresql://app:{password}/shop", "not of the form"),
        ("app:{password}@127.0.0.1", "not of the form"),
        ("nosuch://app:{password}@127.0.0.1:{port}/shop", "nosuch"),
        ("sqlite:///{folder}/absent.db", "absent.db does not exist"),
    ],
)
def test_a_database_that_cannot_be_reached_is_named_without_its_password(tmp_path, out, written, said):
    with pytest.raises(LakeError, match=said) as failure:
        exported(written.format(password=PASSWORD, port=closed_port(), folder=tmp_path), out)
    assert PASSWORD not in str(failure.value)
    assert "\n" not in str(failure.value)
    assert list(tmp_path.iterdir()) == []


def test_a_password_is_hidden_even_where_the_server_repeats_it(new_postgres, out):
    url = new_postgres().replace(f"app:{PASSWORD}", "same-word:same-word")
    with pytest.raises(LakeError, match=r'authentication failed for user "\*\*\*"'):
        exported(url, out)


def test_no_target_gets_a_manifest_while_one_lacks_the_data(tmp_path, out):
    url = f"sqlite:///{tmp_path}/app.db"
    execute(url, TABLE, ROW)
    with pytest.raises(LakeError, match=r"Cannot write to .*app\.db"):
        export(url, {"things": SCHEMA}, [FolderTarget(str(out)), FolderTarget(f"{tmp_path}/app.db")])
    assert run_ids(Folder(str(out))) == []
