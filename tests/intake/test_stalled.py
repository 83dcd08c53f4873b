"""A copy that stops half way is no news, and a shorter file that is no such copy is."""

import os

import pytest

from retail_lake.intake import limits

LOADED = '\ufeff"id",name,qty\r\n1,"Cafe\u0301, ""x""\r\ny",100\r\nbad\r\n\r\n2,€,125.50\r\n'.encode()
PLAIN = "id,name,qty\n1,a,100\n2,b,125.50\n"


def overwritten(site, content, name="web/a.csv", **options):
    site.write(name, content)
    return site.take(**options)


@pytest.mark.parametrize("personal", [(), ("qty",)])
def test_a_copy_that_stalls_at_any_byte_is_skipped_and_its_end_changes_nothing(site, personal):
    site.configure(personal=personal)
    os.utime(site.write("web/a.csv", LOADED), (60, 60))
    site.take()
    rows = site.rows("id", "name", "qty")
    for cut in range(len(LOADED)):
        intake = overwritten(site, LOADED[:cut])
        assert (intake.refused, [note.path for note in intake.skipped]) == ([], ["web/a.csv"]), LOADED[:cut]
    assert site.take().skipped == intake.skipped
    assert overwritten(site, LOADED).skipped == []
    assert site.live("id", "name", "qty") == site.rows("id", "name", "qty") == rows


@pytest.mark.parametrize(
    "content",
    [
        "id,name,qty\n1,a,100\n2,b,99",
        "id,name,qty\n1,a,100\n2,b,12\n",
        "id,name,qty\n1,a,100\n2,,125.50",
        "id,name,qty\n1,a,10\n2,b,12",
        "id,name,qty\n2,b,125.50\n",
        "id,qty\n1,100\n",
    ],
)
def test_a_shorter_file_that_differs_anywhere_is_a_new_delivery(site, content):
    overwritten(site, PLAIN)
    assert overwritten(site, PLAIN[:-5]).skipped
    intake = overwritten(site, content)
    assert (intake.skipped, list(intake.manifest.deliveries), intake.manifest.retired) == ([], [2], [])


def test_a_change_in_an_extra_column_or_in_line_ends_is_a_new_delivery(site):
    site.configure(extra_columns="all")
    for content in (
        "id,size,qty\r\n1,large,1\r\n2,a,1\r\n",
        "id,size,qty\r\n1,small,1\r\n",
        "id,size,qty\n1,small,1\n",
    ):
        assert overwritten(site, content).manifest.rows


def test_a_long_file_is_compared_to_its_end(site, monkeypatch):
    for limit, value in {"BLOCK_BYTES": 64, "SAMPLE_LINES": 1, "ROW_GROUP_ROWS": 50, "PARQUET_ROWS": 100}.items():
        monkeypatch.setattr(limits, limit, value)
    content = "id,qty\n" + "".join(f"{number},125\n" for number in range(500))
    overwritten(site, content[:2000])
    overwritten(site, content)
    assert overwritten(site, content[:-2]).skipped
    assert overwritten(site, content[:-2].replace("490,125", "490,126")).manifest.rows == {"web": 500}


def test_a_stalled_copy_brings_no_withdrawn_row_back(site):
    overwritten(site, PLAIN)
    site.inbox.record(retire=[1])
    overwritten(site, PLAIN + "3,c,300\n")
    for content in (PLAIN[:-5], PLAIN + "3,c,3", PLAIN + "3,c,300\n"):
        overwritten(site, content)
        assert site.live("qty") == ["300"]


def test_a_copy_that_stalls_on_its_way_to_another_folder_is_skipped(site):
    original = site.write("web/a.csv", PLAIN)
    site.take()
    [note] = overwritten(site, PLAIN[:-5], "web/old/a.csv").skipped
    assert (note.path, "the start of web/a.csv" in note.reason) == ("web/old/a.csv", True)
    os.utime(site.write("web/old/a.csv", PLAIN), ns=(0, original.stat().st_mtime_ns))
    assert site.take().skipped == []
    assert site.live("qty") == ["100", "125.50"]


def test_a_file_of_another_name_may_be_the_start_of_a_delivery(site):
    overwritten(site, PLAIN)
    assert overwritten(site, PLAIN[:-5], "web/fix.csv").manifest.rows == {"web": 2}


def test_reload_takes_a_shortened_file_in_place_of_the_whole(site):
    overwritten(site, PLAIN)
    assert "`reload`" in overwritten(site, "id,name,qty\n1,a,100\n").skipped[0].reason
    assert site.take(reload=["web/a.csv"]).skipped == []
    assert site.live("qty") == ["100"]


def test_restoring_a_file_from_its_backup_changes_nothing_even_if_it_stalls(site):
    original = site.write("web/a.csv", PLAIN)
    site.take()
    os.utime(site.write("web/backup.csv", PLAIN), ns=(0, original.stat().st_mtime_ns))
    site.take()
    for content in ("", PLAIN[:-5], PLAIN):
        os.utime(site.write("web/a.csv", content), (60, 60))
        site.take()
    assert site.rows("qty") == ["100", "125.50"]
