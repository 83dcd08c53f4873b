import itertools
import os
import shutil
from unittest.mock import patch

import pytest

from retail_lake.intake import Inbox, Ledger, limits
from retail_lake.intake.inbox.manifest_json import Stored, encode
from retail_lake.intake.inbox.manifests import Manifests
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


def reopened(site):
    return Inbox(Folder(str(site.inbox_path)))


def stored_names(site):
    return sorted(path.name.lstrip("0") for path in (site.inbox_path / "_manifests").iterdir())


@pytest.fixture
def history(site, monkeypatch):
    """Twelve manifests of files of every sort, and their ledger."""
    monkeypatch.setattr(limits, "CHECKPOINT_LOADS", 5)
    monkeypatch.setattr(limits, "PACK_LOADS", 4)
    site.configure(extra_columns="all")
    site.write("web/empty.csv", "")
    manifests, ledger = [], Ledger()
    for number in range(1, 7):
        file = site.write(f"web/{number}.csv", f"id,qty,x\n{number},1,y" + "\n" * (number % 2))
        os.utime(file, (0, 2**33 + 2**31 + number if number == 1 else number))  # Beyond 64 bits of nanoseconds.
        shutil.copy2(file, file.with_stem(f"{number} copy"))
        manifests += [site.take().manifest, site.inbox.record(notes={"n": {"last": str(number)}}, retire=[number])]
    for manifest in manifests:
        ledger.apply(manifest)
    return manifests, ledger


def test_ledger_is_read_once_from_the_checkpoint_and_the_manifests_since(site, history):
    inbox = reopened(site)
    with patch.object(Folder, "read", autospec=True, side_effect=Folder.read) as read:
        assert inbox.ledger() == inbox.ledger() == history[1]
    assert {call.args[1].lstrip("0") for call in read.mock_calls} == {"12.json", "11.json", "10.checkpoint.parquet"}
    assert read.call_count == 4


@pytest.mark.parametrize("damage", [lambda content: content[:-9], lambda content: content[:60] + b"?" + content[61:]])
def test_a_damaged_checkpoint_is_passed_over(site, history, damage, caplog):
    site.inbox.clean(0)
    [checkpoint] = site.inbox_path.glob("_manifests/*.checkpoint.parquet")
    checkpoint.write_bytes(damage(checkpoint.read_bytes()))
    assert reopened(site).ledger() == history[1]
    assert checkpoint.name in caplog.text


def test_a_checkpoint_that_outlived_its_manifests_is_never_used(site, history):
    for load in range(9, 13):
        manifest_path(site, load).unlink()
    for _ in range(2):
        reopened(site).record()
    assert reopened(site).ledger().notes == {"n": {"last": "4"}}


def test_cleaning_packs_the_manifests_and_a_kill_at_any_point_loses_none(site, history, tmp_path):
    def dying(original, changes):
        def change(folder, name, *content):
            if next(changes) == 0:
                original(folder, name, *[one[: len(one) // 2] for one in content])
                raise KeyboardInterrupt
            original(folder, name, *content)

        return change

    for number in range(16):
        folder = Folder(str(shutil.copytree(site.inbox_path, tmp_path / str(number))))
        changes = itertools.count(-number)
        with (
            patch.multiple(Folder, write=dying(Folder.write, changes), delete=dying(Folder.delete, changes)),
            pytest.raises(KeyboardInterrupt),
        ):
            Inbox(folder).clean(0)
        for _ in range(2):
            assert (Inbox(folder).manifests(0), Inbox(folder).ledger()) == history
            Inbox(folder).clean(0)
    site.inbox.clean(0)
    packs = [f"{load}.pack.parquet" for load in (1, 5, 9)]
    assert stored_names(site) == sorted([*packs, "12.checkpoint.parquet", "12.json"])
    assert reopened(site).manifest(6) == history[0][5]


def test_the_copies_of_the_ledger_in_format_1_are_read_and_then_dropped(site, history):
    manifests, ledger = history
    snapshot = Ledger()
    for manifest in manifests[:10]:
        snapshot.apply(manifest)
    manifest_path(site, 11).write_bytes(encode(Stored(manifests[10], 10, snapshot)))
    next(site.inbox_path.glob("_manifests/*.checkpoint.parquet")).unlink()
    with patch.object(Folder, "read", autospec=True, side_effect=Folder.read) as read:
        assert reopened(site).ledger() == ledger
    assert min(call.args[1] for call in read.mock_calls) == manifest_path(site, 11).name

    ledger.apply(reopened(site).record())
    assert "13.checkpoint.parquet" in stored_names(site)
    reopened(site).clean(0)
    assert Manifests(Folder(str(site.inbox_path / "_manifests"))).stored(11) == (manifests[10], 10, None)
    assert reopened(site).ledger() == ledger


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
