"""Tidying the landing folder lands nothing."""

import gzip
import os
import sys

import pytest

from retail_lake.intake.inbox.history import current_paths
from retail_lake.intake.landing.known import SECOND, is_same_time

JANUARY = b"id,qty\n1,100\n2,5\n"
WRITTEN = 1_700_000_001 * SECOND + 234_567_891
HOUR = 3600 * SECOND


def put(site, name, content=JANUARY, at=WRITTEN):
    path = site.write(name, gzip.compress(content) if name.endswith(".gz") else content)
    os.utime(path, ns=(at, at))
    return path


def corrected(site, name="web/jan.csv"):
    path = put(site, name)
    site.take()
    put(site, "web/fix.csv", b"id,qty\n1,10\n", WRITTEN + HOUR)
    site.take()
    return path


def path_of(site, delivery=1):
    return site.inbox.ledger().deliveries[delivery].path


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        *((WRITTEN - WRITTEN % step, True) for step in (1, 100, 10**3, 10**6, SECOND, 2 * SECOND)),
        (1_700_000_002 * SECOND, True),
        (WRITTEN + 4_000_001, False),
        (1_700_000_003 * SECOND, False),
        (1_700_000_004 * SECOND, False),
    ],
)
def test_a_time_is_the_same_as_a_tool_may_have_rounded_it(other, is_same):
    assert is_same_time(WRITTEN, other) == is_same_time(other, WRITTEN) == is_same


@pytest.mark.parametrize("is_withdrawn", [False, True])
@pytest.mark.parametrize("is_gone", [False, True])
@pytest.mark.parametrize(
    ("first", "then", "at"),
    [
        ("web/jan.csv", "web/old/january.csv", WRITTEN),
        ("web/jan.csv", "web/jan.csv.gz", WRITTEN - WRITTEN % SECOND),
        ("web/jan.csv.gz", "web/jan.csv", WRITTEN + 2 * SECOND - WRITTEN % (2 * SECOND)),
        ("web/jan.csv.gz", "web/old/jan.csv.gz", WRITTEN),
    ],
)
def test_the_same_content_with_the_same_time_is_no_news(site, first, then, at, is_gone, is_withdrawn):
    original = corrected(site, first)
    if is_withdrawn:
        site.inbox.record(retire=[1])
    put(site, then, at=at)
    if is_gone:
        original.unlink()
    intake = site.take()
    assert (intake.manifest.rows, intake.refused, intake.skipped) == ({}, [], [])
    assert path_of(site) == (then if is_gone else first)

    original.unlink(missing_ok=True)
    site.take()
    assert path_of(site) == then
    assert site.take().manifest is None
    assert site.live("qty") == (["10"] if is_withdrawn else ["100", "5", "10"])


@pytest.mark.parametrize(("name", "is_gone"), [("web/b.csv", False), ("web/b.csv.gz", False), ("web/b.csv.gz", True)])
def test_a_copy_with_a_new_time_is_a_new_delivery(site, name, is_gone):
    original = corrected(site)
    put(site, name, at=WRITTEN + 2 * HOUR)
    if is_gone:
        original.unlink()
    site.take()
    assert site.live("qty") == ["100", "5", "10", "100", "5"]


def test_other_content_with_the_same_time_is_a_new_delivery(site):
    corrected(site)
    put(site, "web/feb.csv", JANUARY.replace(b"100", b"200"))
    assert site.take().manifest.rows == {"web": 2}


@pytest.mark.parametrize("change", ["overwritten", "reloaded", "touched"])
def test_a_copy_is_known_whatever_became_of_its_original(site, change):
    corrected(site)
    put(site, "web/jan.csv", b"id,qty\n7,7\n" if change == "overwritten" else JANUARY, WRITTEN + 2 * HOUR)
    site.take(reload=["web/jan.csv"] if change == "reloaded" else [])
    put(site, "web/old/backup.csv.gz")
    assert site.take().manifest.rows == {}


def test_a_file_that_is_put_back_with_its_old_time_is_no_news_and_is_mentioned(site):
    for content, at in ((JANUARY, WRITTEN), (b"id,qty\n1,10\n", WRITTEN + HOUR), (JANUARY, WRITTEN)):
        put(site, "web/jan.csv", content, at)
        intake = site.take()
    assert "`reload`" in intake.skipped[0].reason
    assert site.live("qty") == ["100", "5", "10"]
    assert site.take(reload=["web/jan.csv"]).skipped == []
    assert site.live("qty") == ["100", "5", "100", "5"]


def test_copies_of_a_growing_file_are_no_news_wherever_they_go(site):
    corrected(site)
    copy = put(site, "web/monday.csv")
    site.take()
    for name in ("web/archive/jan.csv.gz", "web/jan.csv"):
        put(site, name, JANUARY + b"3,3\n", WRITTEN + 2 * HOUR)
    site.take()
    moved = copy.rename(copy.with_name("week1.csv"))
    site.take()
    os.utime(moved)
    site.take()
    assert site.live("qty", "_delivery") == [("100", 1), ("5", 1), ("10", 2), ("3", 1)]
    assert path_of(site) == "web/jan.csv"


def test_a_file_that_grew_and_was_then_rotated_and_packed_lands_only_its_new_lines(site):
    corrected(site)
    put(site, "web/jan.1.csv.gz", JANUARY + b"3,3\n", WRITTEN + 2 * HOUR)
    put(site, "web/jan.csv", b"id,qty\n4,4\n", WRITTEN + 3 * HOUR)
    site.take()
    assert site.live("qty", "_delivery") == [("100", 1), ("5", 1), ("10", 2), ("3", 1), ("4", 3)]
    lineage = [(1, "web/jan.csv"), (2, "web/fix.csv"), (3, "web/jan.csv"), (9, "web/unseen.csv")]
    assert current_paths(site.inbox, lineage) == ["web/jan.1.csv.gz", "web/fix.csv", "web/jan.csv", "web/unseen.csv"]


def test_files_with_the_same_content_each_keep_their_own_delivery_when_they_move(site):
    for name, at in (("a", WRITTEN), ("b", WRITTEN + HOUR)):
        put(site, f"web/in/{name}.csv", at=at)
        site.take()
    (site.landing / "web/in").rename(site.landing / "web/out")
    site.take()
    assert [path_of(site, 1), path_of(site, 2)] == ["web/out/a.csv", "web/out/b.csv"]


def lines_run(action):
    """Counts the lines of our own code that `action` runs, which stand for its work."""
    count = 0

    def on_line(frame, event, _):
        nonlocal count
        count += 1
        return on_line

    before = sys.gettrace()
    sys.settrace(lambda frame, *_: on_line if "retail_lake" in frame.f_code.co_filename else None)
    try:
        action()
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("how", ["moved", "moved with new times", "copied", "all alike"])
def test_moving_ten_times_the_files_is_ten_times_the_work(new_site, how):
    def work(files):
        site = new_site()
        contents = [b"id,qty\n1,%s\n" % (b"1" * (1 if how == "all alike" else number + 1)) for number in range(files)]
        paths = [put(site, f"web/{number}.csv", content) for number, content in enumerate(contents)]
        site.take()
        for path, content in zip(paths, contents, strict=True):
            put(site, f"web/done/{path.name}", content, WRITTEN + HOUR * (how == "moved with new times"))
            if how != "copied":
                path.unlink()
        count = lines_run(site.take)
        assert site.inbox.ledger().rows == {"web": files}
        return count

    assert work(200) < 10.5 * work(20)
