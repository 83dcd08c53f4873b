import gzip
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from retail_lake.intake import limits, take
from retail_lake.intake.landing.globs import matches
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder

ONE = "id,qty\n1,1\n"


def reasons(notes):
    return {note.path: note.reason for note in notes}


def test_small_files_share_one_parquet_file_in_the_order_of_time_then_path(site):
    for name, mtime in (("web/c/d.csv", 2), ("web/b.csv", 2), ("web/z.txt", 1)):
        os.utime(site.write(name, ONE), (mtime, mtime))
    manifest = site.take().manifest
    assert site.rows("_file", "_row") == [("web/z.txt", 1), ("web/b.csv", 2), ("web/c/d.csv", 3)]
    assert set(site.rows("_load_id", "_ingested_at", "_separator")) == {(1, manifest.created_at, ",")}
    (path,) = site.parquet()
    assert manifest.parquet == {"web": [path.name]}
    assert pq.read_schema(path) == site.inbox.schema(site.inbox.ledger(), site.source)


@pytest.mark.parametrize(
    ("path", "glob", "is_match"),
    [
        ("web/a.csv", "web/**/*", True),
        ("web/x/y/a.csv", "./web/**", True),
        ("web/x/a.csv", "web/*", False),
        ("website/a.csv", "web/**/*", False),
        ("web", "web/**/*", False),
        ("a [1].csv", "a [1].csv", True),
    ],
)
def test_globs(path, glob, is_match):
    assert matches(path, glob) == is_match


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_every_file_is_read_or_listed_or_plainly_not_data(site, scheme):
    silent = [".x/a.csv", "web/.a.csv", "web/~$a.xlsx", "web/a.csv.PART", "web/Thumbs.db", "web/old/a.csv", "fx.csv"]
    for name in [*silent, "web/a.csv", "web/a.ods", "web/a.rar", "stray.csv", "top.csv"]:
        site.write(name, "id,qty\n1,1")
    site.write("web/empty.csv", "")
    sources = [site.source, replace(site.source, name="pos", paths=("top.*",))]
    for expected_rows in ({"web": 1}, None):
        intake = take(Folder(f"{scheme}{site.landing}"), site.inbox, sources, ignore=["web/old/", "fx.csv"])
        assert (intake.manifest and intake.manifest.rows) == expected_rows
        refused = reasons(intake.refused)
        assert list(refused) == ["top.csv", "web/a.ods", "web/a.rar"]
        assert "web and pos" in refused["top.csv"]
        assert "save it as .xlsx" in refused["web/a.ods"]
        assert list(reasons(intake.skipped)) == ["stray.csv", "web/empty.csv"]


def test_broken_and_circular_links_do_not_stop_the_take(site):
    site.write("web/a.csv", ONE)
    (site.landing / "web/loop").symlink_to(site.landing)
    for name in ("web/gone.csv", "gone.csv"):
        (site.landing / name).symlink_to("nowhere")
    intake = site.take()
    assert intake.manifest.rows == {"web": 1}
    assert (list(reasons(intake.refused)), list(reasons(intake.skipped))) == (["web/gone.csv"], ["gone.csv"])


def test_missing_landing_folder_is_an_error(site):
    site.landing.rmdir()
    with pytest.raises(LakeError, match="no landing folder"):
        site.take()


@pytest.mark.parametrize("row_group_rows", [4, 100_000])
@pytest.mark.parametrize("name", ["web/b.csv", "web/b.csv.gz"])
def test_file_refused_half_way_leaves_nothing(site, monkeypatch, row_group_rows, name):
    for limit, value in {"BLOCK_BYTES": 32, "SAMPLE_LINES": 1, "ROW_GROUP_ROWS": row_group_rows}.items():
        monkeypatch.setattr(limits, limit, value)
    site.configure(extra_columns="all")
    rows = b"id,qty,more\n" + b"9,9,9\n" * 100
    site.write("web/a.csv", ONE)
    site.write(name, gzip.compress(rows)[:-4] if name.endswith(".gz") else rows + b"\xff\n")
    site.write("web/c.csv", ONE)
    intake = site.take()
    assert list(reasons(intake.refused)) == [name]
    assert site.rows("_file", "_row") == [("web/a.csv", 1), ("web/c.csv", 2)]
    assert intake.manifest.parquet == {"web": [path.name for path in site.parquet()]}
    assert site.inbox.ledger().extra_columns == {}
    assert site.take().refused == intake.refused


def test_large_file_rolls_over(site, monkeypatch):
    for limit, value in {"BLOCK_BYTES": 32, "SAMPLE_LINES": 1, "ROW_GROUP_ROWS": 10, "PARQUET_ROWS": 32}.items():
        monkeypatch.setattr(limits, limit, value)
    site.write("web/a.csv", "id,qty\n" + "1,1\n" * 100)
    site.take()
    assert len(site.parquet()) == 3
    assert site.rows("_row", "_line") == [(row, row + 1) for row in range(1, 101)]


def test_pandas_is_never_imported_and_an_idle_take_imports_no_reader(site):
    site.write("web/a.csv", 'id,qty\n1,"1"\n')
    site.write("web/b.csv", 'id,qty,x\n1\n2,"2\n')
    script = f"""
import sys
from retail_lake.intake import Inbox, Source, read_table, take
from retail_lake.lakehouse.storage import Folder
landing, source = Folder({str(site.landing)!r}), {site.source!r}
if take(landing, Inbox(Folder({str(site.inbox_path)!r})), [source]).manifest:
    read_table(landing, "web/a.csv", source)
print(*sorted({{"pandas", "openpyxl", "pyarrow.compute"}} & set(sys.modules)))
"""
    outputs = [subprocess.check_output([sys.executable, "-c", script], text=True).strip() for _ in range(2)]
    assert outputs == ["pyarrow.compute", ""]


def test_text_is_composed_in_our_columns_and_before_it_is_hashed(site):
    site.configure(extra_columns="all", personal=("qty",))
    site.write("web/a.csv", "id,qty,more\ne\u0301,o\u0308,e\u0301\n\u00e9,\u00f6,\n\u1112\u1161\u11ab,1,\n")
    site.take()
    assert site.rows("id", "more") == [("\u00e9", "e\u0301"), ("\u00e9", ""), ("\ud55c", "")]
    assert site.rows("qty")[0] == site.rows("qty")[1]


def test_a_sheet_that_is_not_read_stands_while_its_file_is_there_and_counts(site):
    import openpyxl

    book = openpyxl.Workbook()
    for sheet, header in ((book.active, ("id", "qty")), (book.create_sheet("Other"), ("id", "amount"))):
        sheet.append(header)
        sheet.append((1, 1))
    book.save(path := site.write("web/a.xlsx", ""))
    first = site.take()
    assert first.unread == first.standing_unread
    assert "Other" in reasons(first.unread)["web/a.xlsx"]

    path = path.rename(path.with_name("b.xlsx"))
    moved = site.take()
    assert (moved.unread, list(reasons(moved.standing_unread))) == ([], ["web/b.xlsx"])
    path.rename(path.with_name(".hidden"))
    assert site.take().standing_unread == []
    path.with_name(".hidden").rename(path)
    assert site.take().standing_unread == moved.standing_unread
    site.inbox.record(retire=[1])
    assert site.take().standing_unread == []
    assert site.take(reload=["web/b.xlsx"]).unread == moved.standing_unread
    site.configure(sheets=("Sheet",))
    assert site.take(reload=["web/b.xlsx"]).standing_unread == []


def test_a_suspect_is_followed_if_its_content_is_known_and_is_refused_otherwise(site):
    moved, grown = (site.write(f"web/{name}.csv", f"id,qty\n{name},1\n") for name in ("a", "grown"))
    site.take()
    moved.rename(moved.with_name("moved.csv"))
    shutil.copy2(grown, grown.with_name("copy.csv"))
    site.append("web/grown.csv", "more,1\n")
    site.write("web/new.csv", "id,qty\nnew,1\n")
    taken = site.take(suspects=[f"web/{name}.csv" for name in ("moved", "copy", "grown", "new")])
    assert list(reasons(taken.refused)) == ["web/grown.csv", "web/new.csv"]
    assert (site.rows("id"), site.inbox.ledger().deliveries[1].path) == (["a", "grown"], "web/moved.csv")
