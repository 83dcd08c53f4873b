import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from evidentia_lake.demo.seed import seed
from retail_lake.lakehouse.snapshots import read_manifest, run_ids
from retail_lake.lakehouse.storage import Folder
from tests.postgres import PASSWORD, closed_port, execute


def snapshots(lake):
    """Each one's tables, by name."""
    landing = Folder(str(lake / "landing"))
    for run_id in run_ids(landing):
        files = read_manifest(landing, run_id).files
        yield {table: pq.ParquetFile(landing.path(name)).read() for table, [name] in files.items()}


def test_an_export_during_inserts_into_postgres_has_no_orphan_claim(command, lake, new_postgres, monkeypatch):
    url = new_postgres()
    monkeypatch.setenv("DATABASE_URL", url)
    command("seed", "--papers", "1000")
    # As the user that the manual describes, who cannot read the papers' text.
    grants = re.search(r"```sql\n(.*?)```", (Path(__file__).parents[2] / "docs/evidentia.md").read_text(), re.S)[1]
    execute(url, grants.replace("...", PASSWORD))
    monkeypatch.setenv("DATABASE_URL", url.replace("//app:", "//exporter:"))
    insert = """WITH paper AS (INSERT INTO papers (title) VALUES ('New') RETURNING id)
        INSERT INTO claim_evidence (paper_id) SELECT id FROM paper"""
    is_done = threading.Event()

    def keep_inserting():
        while not is_done.is_set():
            execute(url, *[insert] * 50)

    with ThreadPoolExecutor() as pool:
        inserting = pool.submit(keep_inserting)
        try:
            for _ in range(4):
                command("export")
        finally:
            is_done.set()
        inserting.result()
    taken = list(snapshots(lake))
    assert len({tables["papers"].num_rows for tables in taken}) > 1
    for tables in taken:
        assert set(tables["claim_evidence"]["paper_id"].to_pylist()) <= set(tables["papers"]["id"].to_pylist())
        assert "full_text" not in tables["papers"].column_names


def test_the_demo_adds_nothing_to_a_database_that_has_papers(command, url):
    command("seed", "--papers", "1")
    execute(url, "UPDATE papers SET title = 'A real one'")
    assert seed(url, 40, "if_empty").papers == 0
    assert execute(url, "SELECT title FROM papers") == [("A real one",)]


@pytest.mark.parametrize("name", ["seed", "export", "demo"])
def test_an_unreachable_database_is_named_without_its_password(command, lake, monkeypatch, name):
    monkeypatch.setenv("DATABASE_URL", f"postgresql://app:{PASSWORD}@127.0.0.1:{closed_port()}/evidentia")
    printed = command(name, status=1)
    assert printed.startswith("Cannot use the database evidentia at 127.0.0.1")
    assert PASSWORD not in printed
    assert list(lake.rglob("*")) == []


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("ALTER TABLE claim_evidence DROP study_type", "claim_evidence has no column study_type"),
        ("UPDATE claim_evidence SET confidence = 'high' WHERE id = 2", "claim_evidence.confidence holds a value"),
    ],
)
def test_drift_in_the_last_table_publishes_nothing(command, lake, url, change, said):
    command("seed", "--papers", "1")
    execute(url, change)
    assert said in command("export", status=1)
    assert not (lake / "landing").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["export"], 1, "evidentia.db does not exist"),
        (["export", "--target", "local,ftp"], 2, "unknown target `ftp`"),
        (["export", "--target", "s3"], 2, "needs EVIDENTIA_S3_URI"),
        (["run"], 1, "Run `evidentia-lake export` first"),
        (["report"], 1, "Run `evidentia-lake run` first"),
    ],
)
def test_a_step_out_of_turn_says_what_to_do(command, arguments, status, said):
    assert said in command(*arguments, status=status)
