import io
import re
import tracemalloc
from dataclasses import replace

import pytest

from retail_lake.intake import RefusedFile, limits
from retail_lake.intake.formats.workbook import read_workbook
from tests.intake.workbooks import feed, read, rewritten, row_of, saved, with_xml, workbook_of


def test_every_visible_sheet_with_the_header_is_read(site):
    workbook = workbook_of(
        notes=[["Read me"]],
        march=[["Sales"], [], ["id", "qty"], [1, 2], [], [3]],
        old=[["id", "qty"], [8, 9]],
        april=[["qty", "id"], [6, 5]],
    )
    workbook["old"].sheet_state = "hidden"
    site.write("web/a.xlsx", saved(workbook))
    site.take()
    assert site.rows("id", "qty", "_line", "_separator") == [
        ("1", "2", 4, None),
        ("3", "", 6, None),
        ("5", "6", 2, None),
    ]


def test_workbook_without_the_header_is_refused(site):
    with pytest.raises(RefusedFile, match="lacks qty"):
        site.read(saved(workbook_of(sales=[["id", "amount"]])), name="a.xlsx")


@pytest.mark.parametrize("length", [3, 2000])
def test_damaged_workbook_is_refused(site, length):
    with pytest.raises(RefusedFile, match="save it again"):
        site.read(saved(workbook_of(sales=[["id", "qty"]]))[:length], name="a.xlsx")


def test_workbook_that_unpacks_too_large_is_refused(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 1000)
    with pytest.raises(RefusedFile, match="GiB a workbook"):
        site.read(saved(workbook_of(sales=[["id", "qty"]])), name="a.xlsx")


def mixed_sheets():
    workbook = workbook_of(
        March=[["id", "qty"], [1, 2]],
        April=[["Sales in April"], ["id", "Units"], *[[2, 3]] * 30],
        May=[["ann@example.com", 4]],
        empty=[[], [" "]],
        old=[["id", "qty"], [8, 9]],
        lists=[["red"], ["green"]],
    )
    workbook["old"].sheet_state = workbook["lists"].sheet_state = "hidden"
    return saved(workbook)


def test_a_sheet_that_is_not_read_is_named_with_its_rows_and_what_it_lacks(site):
    found, (april, may, old) = read(mixed_sheets(), site.source, "id")
    assert found == [("1",)]
    assert re.match(r"the sheet 'April' \(32 rows\) is not read.* lacks qty;.*`sheets` setting of web", april)
    assert re.match(r"the sheet 'May' \(1 row\) is not read.* lacks id, qty;", may)
    assert "ann@" not in may
    assert re.match(r"the sheet 'old' \(1 row\) is not read, since it is hidden", old)


@pytest.mark.parametrize(
    ("sheets", "ids", "named"),
    [
        (["march", "June"], ["1"], []),
        (["March", "old"], ["1", "8"], []),
        (["Ma*"], ["1"], ["May"]),
        (["March", "o*"], ["1"], ["old"]),
    ],
)
def test_the_sheets_setting_leaves_the_others_out(site, sheets, ids, named):
    found, notes = read(mixed_sheets(), replace(site.source, sheets=feed(sheets=sheets).sheets), "id")
    assert ([id_ for (id_,) in found], [note.split("'")[1] for note in notes]) == (ids, named)


def test_workbook_with_none_of_the_sheets_is_refused(site):
    with pytest.raises(RefusedFile, match=r"none of the sheets in the `sheets` setting of web \(June\).*March, April"):
        read(mixed_sheets(), replace(site.source, sheets=("June",)), "id")


def test_workbook_whose_only_header_is_hidden_is_refused(site):
    with pytest.raises(RefusedFile, match="is hidden"):
        read(mixed_sheets(), replace(site.source, sheets=("o*",)), "id")


def test_values_under_no_heading_are_named(site):
    rows = [["id", None, "qty"], [1, "x", 2, " ", "checked"], [None, None, None, None, "ask Ann"], ["id", None, "qty"]]
    content = saved(workbook_of(sales=rows, shifted=[["id", "qty"], [None, None, 1, 2]]))
    notes = []
    block, _ = read_workbook(io.BytesIO(content), site.source, notes.append)
    assert len(block) == 1
    assert block.header.unknown == ("B of the sheet 'sales' (no heading)", "E of the sheet 'sales' (no heading)")
    assert [note.partition(". ")[0] for note in notes] == [
        "the sheet 'shifted' (1 row) is not read, since it has no value under its header"
    ]


ONE = "<c><v>1</v></c><c><v>2</v></c>"


@pytest.mark.parametrize(
    ("rows", "after", "count"),
    [
        ("".join(f'<row>{ONE}<c r="XFD{row}" s="0"/></row>' for row in range(2, 2002)), "", 2000),
        (f"<row>{ONE}</row>" + f"<row>{'<c/>' * 16_000}</row>" * 10, "", 1),
        (f'<row>{ONE}</row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', "", 1),
        (f"<row>{ONE}</row>", '<mergeCells><mergeCell ref="B2:XFD1048576"/></mergeCells>', 1),
    ],
    ids=["empty cells in the last column", "rows of empty cells", "a value in the far corner", "one vast merged cell"],
)
def test_the_empty_part_of_a_sheet_takes_no_memory(site, rows, after, count):
    content = with_xml(rows, after)
    read(with_xml(""), site.source, "id")  # So that no import is counted.
    tracemalloc.start()
    try:
        found, _ = read(content, site.source, "id", "qty")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert found == [("1", "2")] * count
    assert peak < 5 * 2**20


def test_row_with_more_cells_than_a_sheet_can_have_is_refused(site):
    with pytest.raises(RefusedFile, match="row 2 has more than the 16,384 cells"):
        read(with_xml(f"<row>{'<c/>' * 3_000_000}</row>"), site.source, "id")


def test_long_text_makes_short_blocks_and_too_long_a_line_is_refused(site, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1500)
    content = saved(workbook_of(sales=[["id", "qty"], *[["x" * 1000, 1]] * 5]))
    assert [len(rows) for rows in read_workbook(io.BytesIO(content), site.source)] == [2, 2, 1]
    monkeypatch.setattr(limits, "MAX_RECORD_SIZE", 500)
    with pytest.raises(RefusedFile, match="line 2 is longer"):
        read(content, site.source, "id")


def test_sheet_that_is_cut_short_is_refused(site):
    content = rewritten(with_xml(row_of("")), "xl/worksheets/sheet1.xml", lambda xml: xml.partition("</sheetData>")[0])
    with pytest.raises(RefusedFile, match="save it again"):
        read(content, site.source, "id")
