import gzip
import os
import time
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from retail_lake.intake import limits
from retail_lake.intake.landing import deliveries
from retail_lake.intake.landing import listing as landing

ONE = "id,qty\n1,1\n"


def taken(site, content=ONE, name="web/a.csv"):
    path = site.write(name, content)
    site.take()
    return path


def test_unchanged_file_is_not_opened(site):
    taken(site)
    with patch.object(deliveries, "FileReader", side_effect=AssertionError):
        assert site.take().manifest is None


def test_touched_file_is_recorded_once_without_rows(site):
    os.utime(taken(site), (1, 1))
    assert site.take().manifest.rows == {}
    assert site.take().manifest is None


@pytest.mark.parametrize(
    ("first", "then"),
    [(ONE, "2,2\n"), ("id,qty\r\n1,1\r", "\n2,2\r\n"), ("id,qty\n1,1", "\r\n2,2"), ("id,q", "ty\n1,1\n2,2\n")],
)
def test_grown_file_is_read_on(site, first, then):
    taken(site, first)
    site.append("web/a.csv", then)
    assert site.take().manifest.retired == []
    assert site.rows("id", "_line", "_delivery", "_row") == [("1", 2, 1, 1), ("2", 3, 1, 2)]
    assert site.inbox.ledger().deliveries[1].rows == 2


def test_shifted_row_appended_to_lines_with_trailing_separators_is_a_fault(site):
    taken(site, "id,name,qty\n1,a,,\n")
    site.append("web/a.csv", "2,a,b,,\n")
    site.take()
    assert site.rows("_fault") == [None, "wrong_field_count"]


def test_of_a_last_line_that_grew_only_its_row_is_retired(site):
    taken(site, ONE + "2,2")
    taken(site, "id,qty\n1,9\n", "web/fix.csv")
    for more, cut in (("5", 2), ("0\n", 4)):
        site.append("web/a.csv", more)
        manifest = site.take().manifest
        assert (manifest.rows, manifest.retired, manifest.retired_rows) == ({"web": 1}, [], {1: [cut]})
    assert site.live("id", "qty", "_line", "_delivery") == [("1", "1", 2, 1), ("1", "9", 2, 2), ("2", "250", 3, 1)]


def test_cut_row_is_retired_even_while_the_rest_of_its_line_is_being_written(site):
    taken(site, ONE + "2,2")
    site.append("web/a.csv", "5")
    with patch.object(landing.Landing, "is_still", return_value=False):
        assert site.take().manifest.retired_rows == {1: [2]}
    site.take()
    assert site.live("qty") == ["1", "25"]


@pytest.mark.parametrize("content", ["id,qty\n1,9\n2,2\n", "id,qty\n2,2\n"])
def test_rewritten_file_is_a_new_delivery(site, content):
    taken(site, ONE + "2,2\n")
    site.write("web/a.csv", content)
    manifest = site.take().manifest
    assert (manifest.rows, manifest.retired) == ({"web": content.count("\n") - 1}, [])
    assert site.rows("_delivery")[-1] == 2


def test_file_put_back_to_its_earlier_content_is_delivered_again(site):
    for minute, content in enumerate((ONE, "id,qty\n1,22\n", ONE), 1):
        os.utime(site.write("web/a.csv", content), (minute * 60, minute * 60))
        site.take()
    assert site.rows("qty", "_delivery") == [("1", 1), ("22", 2), ("1", 3)]


def test_gzip_is_known_by_what_it_unpacks_to(site):
    packed = gzip.compress(ONE.encode())
    for content in (
        packed,
        gzip.compress(ONE.encode(), 1),
        packed + gzip.compress(b"2,2\n"),
        gzip.compress(b"id,qty\n3,3"),
    ):
        taken(site, content, "web/a.csv.gz")
    assert site.rows("id", "_delivery") == [("1", 1), ("2", 1), ("3", 2)]


@pytest.mark.parametrize(("unfinished", "rest", "value"), [("2,2", "5\n", "25"), ('2,"a\n', 'b"\n', "a\nb")])
def test_unfinished_end_is_left_while_the_file_is_being_written(site, unfinished, rest, value):
    site.write("web/a.csv", ONE + unfinished)
    with patch.object(limits, "STILL_SECONDS", 60), patch("time.sleep", lambda _: site.append("web/a.csv", rest)):
        assert site.take().manifest.rows == {"web": 1}
    assert site.take().manifest.retired == []
    assert site.rows("qty", "_delivery") == [("1", 1), (value, 1)]


def test_one_wait_serves_all_files_even_those_from_the_future(site, monkeypatch):
    waits = []
    monkeypatch.setattr(limits, "STILL_SECONDS", 2)
    for name in "abc":
        os.utime(site.write(f"web/{name}.csv", "id,qty\n1,1"), (2**32, 2**32))
    with patch.object(landing, "time", time=lambda: 0, monotonic=lambda: sum(waits), sleep=waits.append):
        assert site.take().manifest.rows == {"web": 3}
    assert waits == [2]


@settings(derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]), st.sets(st.integers(1, 110), max_size=5), st.booleans())
def test_file_cut_anywhere_ends_as_the_same_rows(new_site, encoding, cuts, is_still):
    multi_line = "x" if is_still else '"x\r\ny"'
    content = f"\ufeffid,name,qty\r\n1,é€😀,2\r\n\r\n2,{multi_line},3\rbad\n3,b,44\r\n".encode(encoding)
    whole, grown = new_site(), new_site()
    for site in (whole, grown):
        site.configure(encoding=encoding.removesuffix("-le").removesuffix("-be"))
    taken(whole, content)
    with patch.object(landing.Landing, "is_still", return_value=is_still):
        for cut in sorted(cuts):
            taken(grown, content[:cut])
    taken(grown, content)
    columns = ("id", "name", "qty", "_line", "_raw")
    assert grown.live(*columns) == whole.rows(*columns)


def test_renamed_file_carries_on(site):
    taken(site).rename(site.landing / "web/b.csv")
    site.append("web/b.csv", "2,2\n")
    site.take()
    assert site.rows("_file", "_line", "_delivery") == [("web/a.csv", 2, 1), ("web/b.csv", 3, 1)]
    assert site.inbox.ledger().deliveries[1].path == "web/b.csv"


@pytest.mark.parametrize("by_copy", [False, True])
def test_log_rotation_lands_nothing_twice(site, by_copy):
    log = taken(site)
    first, second = log.with_name("a.1.csv"), log.with_name("a.2.csv")
    for number in (2, 3):
        if first.exists():
            first.rename(second)
        first.write_bytes(log.read_bytes()) if by_copy else log.rename(first)
        taken(site, f"id,qty\n{number},1\n")
    assert site.rows("id") == ["1", "2", "3"]
    assert [d.path for d in site.inbox.ledger().deliveries.values()] == ["web/a.2.csv", "web/a.1.csv", "web/a.csv"]
    assert site.take().manifest is None


def test_copy_is_a_new_delivery_while_its_original_is_there(site):
    taken(site)
    site.append("web/a.csv", "2,2\n")
    os.utime(site.write("web/b.csv", ONE), (1, 1))
    site.take()
    assert site.rows("id", "_delivery") == [("1", 1), ("1", 2), ("2", 1)]


def test_removed_file_deletes_nothing_and_lands_nothing_on_its_return(site):
    taken(site).unlink()
    assert site.take().manifest is None
    taken(site)
    assert site.rows("id") == ["1"]


def test_reload_reads_under_todays_settings_and_retires_the_newest_delivery(site):
    taken(site)
    taken(site, "id,qty,label\n1,1,mug\n")
    site.configure(columns={**site.source.columns, "name": ("label",)})
    assert site.take(reload=["web/a.csv"]).manifest.retired == [2]
    assert site.rows("name", "_delivery") == [(None, 1), (None, 2), ("mug", 3)]


def test_reload_that_is_refused_retires_nothing(site):
    taken(site)
    site.configure(required=(("name",),))
    intake = site.take(reload=["web/a.csv", "web/absent.csv"])
    assert (intake.manifest, [note.path for note in intake.refused]) == (None, ["web/a.csv", "web/absent.csv"])


def test_withdrawn_rows_never_come_back(site):
    path = taken(site)
    site.inbox.record(retire=[1])
    os.utime(path, (1, 1))
    assert site.take().manifest.rows == {}
    for more in ("2,2", "5\n"):
        site.append("web/a.csv", more)
        site.take()
    assert site.rows("qty", "_line", "_delivery") == [("1", 2, 1), ("2", 3, 2), ("25", 3, 2)]
    assert site.live("qty") == ["25"]


def test_withdrawn_last_line_that_grew_is_the_only_new_row(site):
    taken(site, ONE + "2,2")
    site.inbox.record(retire=[1])
    site.append("web/a.csv", "5\n")
    site.take()
    assert site.rows("qty", "_line", "_delivery")[2:] == [("25", 3, 2)]


def test_a_change_time_counts_on_a_disk_and_not_on_a_mounted_store(site, monkeypatch):
    def overwrite(content):
        time.sleep(0.02)  # A tick of the file system's clock.
        os.utime(site.write("web/a.csv", content), (60, 60))
        return site.take().manifest

    overwrite("id,qty\n1,1\n")
    assert overwrite("id,qty\n1,2\n").rows == {"web": 1}

    monkeypatch.setattr("retail_lake.lakehouse.storage.MOUNTED_STORES", (str(site.landing),))
    assert site.take().manifest.rows == {}
    assert overwrite("id,qty\n1,2\n") is None
