from unittest.mock import patch

import pytest

from retail_lake.intake import Ledger, limits
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder

ONE = "id,qty\n1,1\n"


def manifest_path(site, load):
    return site.inbox_path / "_manifests" / f"{load:010}.json"


def test_new_inbox_is_empty(site):
    assert (site.inbox.ledger(), site.inbox.manifests(0), site.inbox.clean(9)) == (Ledger(), [], 0)


def test_notes_are_patches(site):
    site.inbox.record(notes={"rates": {"EUR": "0.8", "USD": "0.7"}})
    last = site.inbox.record(notes={"rates": {"EUR": None, "INR": "0.01"}})
    assert site.inbox.ledger().notes == {"rates": {"USD": "0.7", "INR": "0.01"}}
    assert site.inbox.manifests(above=1) == [last]


def test_unknown_delivery_cannot_be_retired(site):
    with pytest.raises(LakeError, match="no delivery 7"):
        site.inbox.record(retire=[7])


def test_ledger_is_read_from_the_newest_snapshot(site, monkeypatch):
    monkeypatch.setattr(limits, "SNAPSHOT_EVERY", 5)
    site.configure(extra_columns="all")
    expected = Ledger()
    for number in range(1, 7):
        site.write(f"web/{number}.csv", f"id,qty,x\n{number},1,y")
        expected.apply(site.take().manifest)
        expected.apply(site.inbox.record(notes={"n": {"last": str(number)}}, retire=[number]))
    with patch.object(Folder, "read", autospec=True, side_effect=Folder.read) as read:
        assert site.inbox.ledger() == expected
    assert read.call_count == 3


def test_torn_manifest_is_no_commit_and_its_id_is_not_reused(site):
    site.write("web/a.csv", ONE)
    site.take()
    torn = manifest_path(site, 1)
    torn.write_bytes(torn.read_bytes()[:-1])
    assert site.inbox.ledger().load == 0
    site.take()
    assert site.rows("_load_id", "_row") == [(2, 1)]
    assert [manifest.load for manifest in site.inbox.manifests(0)] == [2]


def test_lost_manifest_below_a_later_one_is_an_error(site):
    site.inbox.record()
    site.inbox.record()
    manifest_path(site, 1).unlink()
    with pytest.raises(LakeError, match=r"load 1 .* missing or damaged"):
        site.inbox.ledger()


def test_failed_write_fails_the_take_and_no_later_load_adopts_its_rows(site):
    site.write("web/a.csv", ONE)
    with patch.object(Folder, "write", side_effect=OSError("disk full")), pytest.raises(LakeError, match="disk full"):
        site.take()
    assert len(site.parquet()) == 1
    site.inbox.record()
    assert site.parquet() == []
    assert site.take().manifest.rows == {"web": 1}


def test_failed_parquet_write_is_not_blamed_on_the_file(site, monkeypatch):
    monkeypatch.setattr(limits, "ROW_GROUP_ROWS", 1)
    site.write("web/a.csv", ONE)
    site.inbox_path.mkdir()
    (site.inbox_path / "web").touch()
    with pytest.raises(LakeError, match="Cannot write the inbox"):
        site.take()


def test_clean_deletes_parquet_and_forgets_nothing(site):
    for _ in range(2):
        site.append("web/a.csv", ONE)
        site.take()
    assert site.inbox.clean(through_load=1) == 1
    assert site.rows("_load_id", "_row") == [(2, 2)]
    assert (site.take().manifest, site.inbox.ledger().rows) == (None, {"web": 2})
