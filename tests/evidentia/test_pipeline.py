"""From the database to silver, on Sail."""

import shutil

import pytest

from evidentia_lake.lake import in_folder
from evidentia_lake.pipeline import build_silver
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.mirror import SnapshotLog
from retail_lake.lakehouse.session import get_session
from tests.evidentia.lakes import SILVER, by_id, rows, versions
from tests.postgres import execute


def build(lake, **options):
    return build_silver(in_folder(lake, get_session("sail")), **options)


@pytest.fixture
def change(command, lake, url):
    """Changes the database of a lake that has been built, and exports it."""
    command("seed", "--papers", "10")
    command("export")
    build(lake)

    def change(*statements):
        execute(url, *statements)
        command("export")

    return change


def test_silver_follows_the_database_and_rewrites_only_what_changed(change, lake):
    before, [mended] = by_id(lake, "silver/claims"), by_id(lake, "silver/claims_rejects")
    shutil.rmtree(lake / "landing" / "papers")  # A snapshot that has been read is not needed again.
    change("UPDATE claim_evidence SET confidence = 0.11 WHERE id = 1", "INSERT INTO papers (title) VALUES ('Brief')")
    change(
        "UPDATE claim_evidence SET confidence = 0.22 WHERE id = 1",
        "UPDATE claim_evidence SET result = 'better' WHERE id = 2",
        f"UPDATE claim_evidence SET result = 'mixed' WHERE id = {mended}",
        "DELETE FROM papers WHERE id IN (10, 12)",
    )
    assert len(build(lake)) == 2
    papers, claims = by_id(lake, "silver/papers"), by_id(lake, "silver/claims")
    assert [id_ for id_ in sorted(papers) if papers[id_]["is_deleted"]] == [10, 12]
    assert (papers[11]["canonical_paper_id"], papers[11]["is_duplicate"]) == (11, False)
    assert (claims[1]["confidence"], claims[mended]["result"], 2 in claims) == (0.22, "mixed", False)
    assert list(by_id(lake, "silver/claims_rejects")) == [2]
    of_the_uploads = {(c["paper_id"], c["is_deleted"], c["is_duplicate"]) for c in claims.values() if c["paper_id"] > 9}
    assert of_the_uploads == {(10, True, False), (11, False, False)}
    rehashed = {id_ for id_ in before.keys() & claims.keys() if before[id_]["row_hash"] != claims[id_]["row_hash"]}
    assert rehashed == {1} | {id_ for id_, claim in claims.items() if claim["paper_id"] > 9}

    written = versions(lake)
    assert build(lake) == []
    change("UPDATE claim_evidence SET outcome = upper(outcome)", "UPDATE papers SET full_text = 'Revised'")
    assert len(build(lake)) == 1
    assert versions(lake) == written
    assert len(rows(lake, "silver/bronze_runs")) == 8


def test_an_empty_snapshot_deletes_nothing_unless_told(change, lake, command):
    written = versions(lake)
    change("DELETE FROM claim_evidence")
    assert "claim_evidence is empty" in command("run", status=1)
    assert versions(lake) == written
    build(lake, allow_empty=True)
    assert {claim["is_deleted"] for claim in rows(lake, "silver/claims")} == {True}


def test_a_crash_and_a_late_snapshot_end_as_one_clean_run_does(change, lake, tmp_path, monkeypatch):
    change("UPDATE papers SET title = 'Stale' WHERE id = 1", "UPDATE papers SET title = 'Last seen' WHERE id = 2")
    late = max((lake / "landing" / "_manifests").iterdir())
    late.rename(tmp_path / "late")
    change("UPDATE papers SET title = 'Newest' WHERE id = 1", "DELETE FROM papers WHERE id = 2")
    with monkeypatch.context() as patch:
        patch.setattr(SnapshotLog, "add", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            build(lake)
    assert len(build(lake)) == 1
    (tmp_path / "late").rename(late)
    assert len(build(lake)) == 1
    assert [by_id(lake, "silver/papers")[id_]["title"] for id_ in (1, 2)] == ["Newest", "Last seen"]

    clean = tmp_path / "clean"
    shutil.copytree(lake / "landing", clean / "landing")
    build(clean)
    for name in (*SILVER, "silver/bronze_runs"):
        assert rows(lake, name) == rows(clean, name)


def test_a_run_needs_a_snapshot_with_a_manifest(command, lake):
    command("seed", "--papers", "1")
    command("export")
    shutil.rmtree(lake / "landing" / "_manifests")
    with pytest.raises(LakeError, match="no snapshot with a manifest"):
        build(lake)
