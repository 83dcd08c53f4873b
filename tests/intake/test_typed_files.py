"""Parquet, JSON, .zip and .xls give the rows that the same table gives as CSV."""

import gzip
import io
import json
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt

from retail_lake.intake import limits

RECORDS = [{"id": "007", "name": "Crème", "qty": 2}, {"id": "8", "name": None, "qty": 1.234}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
CSV = "id,name,qty\n007,Crème,2\n8,,1.2340\n"


def parquet(table, **options):
    pq.write_table(table, stream := io.BytesIO(), **options)
    return stream.getvalue()


def zipped(**files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(".".join(name.rsplit("_", 1)), content)
    return stream.getvalue()


def xls(*rows, merge=None):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sales", cell_overwrite_ok=True)
    for number, row in enumerate(rows):
        for position, cell in enumerate(row):
            value, shown = cell if isinstance(cell, tuple) else (cell, "General")
            sheet.write(number, position, value, xlwt.easyxf(num_format_str=shown))
    if merge:
        sheet.merge(*merge)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


FORMS = {
    "a.parquet": parquet(pa.Table.from_pylist(RECORDS)),
    "a.jsonl": LINES,
    "windows.ndjson": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "mac.jsonl": LINES.replace("\n", "\r"),
    "lines.json": LINES.rstrip(),
    "a.jsonl.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(RECORDS),
    "a line each.json": "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
    "answer.JSON": json.dumps({"page": 1, "orders": RECORDS}, indent=2),
    "a.zip": zipped(a_csv=CSV, **{"__MACOSX/._a_csv": "x"}),
    "two.zip": zipped(a_json=json.dumps(RECORDS[:1]), b_parquet=parquet(pa.Table.from_pylist(RECORDS[1:]))),
    "a.xls": xls(["Sales report"], ["id", "name", "qty"], [(7, "000"), "Crème", 2], [8, None, 1.234]),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_type_lands_the_same_rows_once(site, name):
    path = site.write(f"web/{name}", FORMS[name])
    site.write("web/_SUCCESS", "")
    taken = site.take()
    assert (taken.refused, taken.unread, taken.skipped) == ([], [], [])
    path.rename(path.with_name(f"moved {name}"))
    site.take()
    assert site.rows("id", "name", "qty") == [("007", "Crème", "2"), ("8", "", "1.2340")]


@pytest.mark.parametrize(
    ("values", "text"),
    [
        (pa.array([1.1], pa.float32()), "1.1"),
        (pa.array([12345678901234.0]), "12345678901234"),
        (pa.array([2.0**60]), "1.152922E+18"),
        (pa.array([1e-7]), "0.0000001"),
        (pa.array([float("nan")]), ""),
        (pa.array([Decimal("-1.500")]), "-1.5"),
        (pa.array([date(2026, 1, 5)]), "2026-01-05"),
        (
            pa.array([datetime(2026, 1, 5, 9, tzinfo=UTC)], pa.timestamp("ns", "Europe/Berlin")),
            "2026-01-05 09:00:00+00:00",
        ),
        (pa.array([None], pa.timestamp("ms")), ""),
        (pa.array([True]), "true"),
        (pa.array(["a"]).dictionary_encode(), "a"),
        (pa.array([[1, 2]]), "[1, 2]"),
        (pa.array([None]), ""),
    ],
)
def test_a_parquet_value_is_text_that_reads_one_way(site, values, text):
    assert site.read(parquet(pa.table({"id": ["1"], "qty": values})), "qty", name="a.parquet") == [(text,)]


def test_a_nested_field_goes_by_its_dotted_name(site):
    site.configure(columns={"id": ("order.id",), "name": ("buyer.home.town",), "qty": ("qty",)})
    records = [
        {"order": {"id": 1}, "buyer": None, "qty": 1},
        {"order": {"id": 2}, "buyer": {"home": {"town": "York"}}, "qty": 2},
    ]
    for name, content in {"a.json": json.dumps(records), "a.parquet": parquet(pa.Table.from_pylist(records))}.items():
        assert site.read(content, "id", "name", "_line", name=name) == [("1", "", 1), ("2", "York", 2)]


def test_a_broken_json_line_is_kept_and_the_others_go_on(site):
    site.write("web/a.jsonl", '{"id": 1, "qty": \n{"id": 2, "qty": 12345678901234.5678}\n[3]\n')
    site.take()
    assert site.rows("_line", "qty", "_fault", "_raw") == [
        (1, "", "invalid_json", '{"id": 1, "qty":'),
        (2, "12345678901234.5678", None, None),
        (3, "", "invalid_json", "[3]"),
    ]


def test_an_old_workbook_has_its_dates_rates_and_merged_cells(site):
    site.configure(meanings={"id": "text", "name": "text"})
    rows = ["id", "name", "qty"], ["A", (datetime(2026, 1, 5, 9, 30), "dd/mm/yy"), (0.1, "0%")], [None, True, 3]
    found = site.read(xls(*rows, merge=(1, 2, 0, 0)), "id", "name", "qty", name="a.xls")
    assert found == [("A", "2026-01-05 09:30:00", "10%"), ("A", "TRUE", "3")]


def test_each_file_of_a_zip_is_read_or_named(site):
    site.write(
        "web/a.zip", zipped(a_csv=CSV, b_csv=CSV, c_csv="other,columns\n1,2\n", d_pdf="x", e_zip=zipped(f_csv=CSV))
    )
    reasons = [note.reason for note in site.take().unread]
    assert site.rows("id") == ["007", "8"]
    for said in (
        "b.csv is not read, since it is a copy of a.csv",
        "c.csv is not read, since it has no header",
        "d.pdf",
        "e.zip",
    ):
        assert sum(said in reason for reason in reasons) == 1


DEEP = '{"id": 1, "qty": 1, "a": ' + '{"a": ' * 20 + "1" + "}" * 21
REFUSED = {
    "cut.parquet": (FORMS["a.parquet"][:-9], "cannot be read as Parquet"),
    "cut.json": (json.dumps(RECORDS)[:-9], "is not whole JSON"),
    "cut.zip": (FORMS["a.zip"][:-30], "cannot be read as a zip"),
    "cut.jsonl.gz": (FORMS["a.jsonl.gz"][:-9], "not a whole gzip file"),
    "page.xls": ("<html><table></table></html>", "cannot be read as a workbook"),
    "other.json": ('[{"sku": 1}]', "lacks id, qty"),
    "other.parquet": (parquet(pa.table({"id": [1]})), "lacks qty"),
    "latin.json": ('[{"id": "é", "qty": 1}]'.encode("cp1252"), "`encoding`"),
    "deep.json": (DEEP, "nested deeper than the limit of 16"),
    "deeper.json": ("[" * 5000, "nested deeper than the limit of 16"),
    "deep.parquet": (parquet(pa.Table.from_pylist([json.loads(DEEP)])), "nested deeper than the limit of 16"),
    "large.json": (json.dumps(RECORDS * 200), "export it as JSON lines"),
    "large.zip": (zipped(a_csv=CSV * 1000), "unpacks to above the limit"),
    "half.zip": (zipped(a_csv=CSV, b_json="[{"), "holds b.json, which is not whole JSON"),
    "none.zip": (zipped(a_pdf="x"), "has no file to read"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_whole_with_the_cause(site, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_WHOLE_BYTES", 10_000)
    monkeypatch.setattr(limits, "MAX_ZIP_BYTES", 10_000)
    content, cause = REFUSED[name]
    site.write(f"web/{name}", content)
    [note] = site.take().refused
    assert cause in note.reason
    assert site.rows("id") == []
