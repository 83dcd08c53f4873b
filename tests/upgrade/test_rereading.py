"""Today's intake on the inbox that the release's intake left. `make.py` tells its story."""

import gzip
import shutil
import tarfile
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest

from retail_lake.bronze import rereading
from retail_lake.bronze.arrivals import take_arrivals
from retail_lake.intake import Inbox, limits
from retail_lake.state.lake import open_lake
from retail_lake.state.work import Work
from tests.shop import Shop
from tests.upgrade.make import ARCHIVE, FEEDS, URL_VARIABLE, H, sale, text, with_catalogue

RIGHT = {
    **dict.fromkeys(("PACKED", "COPIED", "UNPACKED", "LATER", "GROWN1", "FIRST", "BOOK"), ("10", None)),
    **dict.fromkeys(("MEANT", "RELOADED", "TWICE", "STALLED", "ACCENT", "COMPOSED"), ("100", None)),
    **dict.fromkeys(("RATED.CSV.GZ", "GONE.CSV", "GONE.CSV.GZ"), ("100", "0.5")),
    "GROWN2": ("100", "0.2"),
    "GROWN3": ("100", "0.3"),
    "CUT": ("12", None),
}
READ_AGAIN = "web/growing.csv, web/rated.csv.gz, web/gone.csv, web/gone.csv.gz, web/accents.csv, web/book.xlsx."


class Released:
    def __init__(self, root):
        with tarfile.open(ARCHIVE) as archive:
            archive.extractall(root, filter="data")
        self.web, self.lake = root / "landing/web", open_lake(Shop(root, feeds=FEEDS).settings)
        self._inbox = root / "lake/_inbox"
        self.published = self.lake.inbox.ledger().load

    def take(self):
        return take_arrivals(self.lake, is_published=True)

    def work(self):
        inbox = self.lake.inbox
        return Work(inbox.ledger(), inbox.manifests(self.published), {"silver/sales": 0}, self.published)

    def rows(self, feed="web"):
        """Those that count, in the order in which later ones win."""
        work = self.work()
        rows = [row for file in (self._inbox / feed).iterdir() for row in pq.ParquetFile(file).read().to_pylist()]
        live = [
            r for r in rows if r["_delivery"] not in work.retired(feed) and r["_row"] not in work.retired_rows(feed)
        ]
        return sorted(live, key=lambda row: (row.get("_place") or row["_row"], row["_row"]))

    def sales(self):
        return {row["InvoiceNo"]: (row["UnitPrice"], row.get("DiscountRate")) for row in self.rows()}


@pytest.fixture
def old(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STILL_SECONDS", 0)
    monkeypatch.setenv(URL_VARIABLE, with_catalogue(tmp_path))
    return Released(tmp_path)


def test_files_are_read_again_in_their_places_and_mere_copies_are_withdrawn(old):
    before = old.sales()
    assert [before[invoice][0] for invoice in ("PACKED", "COPIED", "UNPACKED", "WITHDRAWN")] == ["100"] * 4
    taken = old.take()
    assert old.sales() == RIGHT
    assert {row["StockCode"] for row in old.rows()} == {"A", "CAF\u00c9", "CAF\u00c9 \u4e2d"}
    assert [(row["StockCode"], row["IsDeleted"]) for row in old.rows("products")] == [("CAF\u00c9", "")]
    again, copies = rereading.notes(old.work())
    assert again.endswith(READ_AGAIN)
    assert copies.endswith(
        "web/packed.csv.gz (of web/packed.csv), web/copy.csv (of web/copied.csv), web/unpacked.csv "
        "(of web/unpacked.csv.gz), web/withdrawn.csv.gz (of web/withdrawn.csv)."
    )
    assert (rereading.alarms(old.work()), taken.refused, taken.skipped) == ([], [], [])
    assert [note.path for note in taken.unread] == ["web/book.xlsx"]

    ledger = old.lake.inbox.ledger()
    assert "_place" in old.lake.inbox.schema(ledger, old.lake.settings.feeds["web"].source).names
    assert "_place" not in old.lake.inbox.schema(ledger, old.lake.settings.feeds["pos"].source).names
    later = old.take()
    assert (old.lake.inbox.ledger().load, later.unread, later.standing_unread) == (ledger.load, [], taken.unread)


def test_a_file_that_has_gone_is_named_and_is_read_in_its_place_when_it_comes_back(old):
    away = {name: (old.web / name).read_bytes() for name in ("gone.csv", "gone.csv.gz", "book.xlsx")}
    for name in away:
        (old.web / name).unlink()
    old.take()
    [alarm] = rereading.alarms(old.work())
    assert "web/gone.csv (it has DiscountRate, which was left out), web/gone.csv.gz (it has Disc" in alarm
    assert "web/book.xlsx (it is a workbook)" in alarm
    assert old.sales() == RIGHT | dict.fromkeys(("GONE.CSV", "GONE.CSV.GZ"), ("100", None))

    old.published = old.lake.inbox.ledger().load
    assert (old.take().manifest, rereading.alarms(old.work())) == (None, [])
    for name, content in away.items():
        (old.web / f"back-{name}").write_bytes(content)
    old.take()
    assert old.sales() == RIGHT
    assert rereading.notes(old.work())[0].endswith("web/back-gone.csv, web/back-gone.csv.gz, web/back-book.xlsx.")
    assert old.lake.inbox.ledger().notes[rereading.WAITING] == {}


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_the_releases_bookmarks_carry_on(old, is_upgraded):
    if is_upgraded:
        old.take()
    (old.web / "cut.csv").write_text(text(H, sale("FIRST"), sale("CUT", "125.50")))
    (old.web / "stalled.csv").write_text(text(H) + sale("STALLED", 1))
    (old.web / "later.csv").write_bytes(gzip.decompress((old.web / "later.csv.gz").read_bytes()))
    shutil.copystat(old.web / "later.csv.gz", old.web / "later.csv")
    (old.web / "later.csv.gz").unlink()
    (old.web / "rated.csv.gz").rename(old.web / "moved.csv.gz")
    with (old.web / "growing.csv").open("a") as file:
        file.write(text(sale("GROWN4") + ",0.4"))
    assert [note.path for note in old.take().skipped] == ["web/stalled.csv"]
    assert old.sales() == RIGHT | {"CUT": ("125.50", None), "GROWN4": ("100", "0.4")}
    assert [row["UnitPrice"] for row in old.rows() if row["InvoiceNo"] in ("CUT", "GROWN4")] == ["125.50", "100"]


@pytest.mark.parametrize("commits", [0, 1, 2, 3])
def test_an_upgrade_that_is_killed_is_finished_and_told_by_the_next_run(old, commits):
    commit, allowed = Inbox.commit, iter(range(commits))

    def dying(*arguments):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        commit(*arguments)

    with patch.object(Inbox, "commit", dying), pytest.raises(KeyboardInterrupt):
        old.take()
    old.take()
    assert old.sales() == RIGHT
    assert len(old.rows()) == len({(row["_file"], row["_line"]) for row in old.rows()})
    assert rereading.notes(old.work())[0].endswith(READ_AGAIN)
