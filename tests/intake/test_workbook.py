import io
import re
import tracemalloc
import zipfile
from dataclasses import replace
from datetime import date, datetime, time

import openpyxl
import pytest

from retail_lake.config import Settings
from retail_lake.intake import RefusedFile, limits
from retail_lake.intake.formats.workbook import read_workbook

SALE = ["InvoiceNo", "StockCode", "Quantity", "InvoiceDate", "UnitPrice"]
DAY = "2026-03-04"


def saved(workbook):
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()


def workbook_of(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return workbook


def feed(**settings):
    return Settings(feeds={"web": settings}).feeds["web"].source


def read(content, source, *columns):
    """The values of our columns or of extra ones, and the notes."""
    notes, found = [], []
    for rows in read_workbook(io.BytesIO(content), source, notes.append):
        positions = rows.header.columns | rows.header.extras
        found += zip(*(rows.values[positions[name]].to_pylist() for name in columns), strict=True)
    return found, notes


def rewritten(content, part, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == part else old.read(name))
    return out.getvalue()


def with_xml(rows, after=""):
    """A workbook with the header `id`, `qty`, and then rows as other programs than openpyxl write them."""
    return rewritten(
        saved(workbook_of(sales=[["id", "qty"]])),
        "xl/worksheets/sheet1.xml",
        lambda xml: re.sub("<dimension[^>]*>", "", xml).replace("</sheetData>", f"{rows}</sheetData>{after}"),
    )


def row_of(*cells):
    return "".join(f"<row><c><v>1</v></c>{cell}</row>" for cell in cells)


def test_cells_become_unambiguous_text(site):
    cells = [
        (17850.0, "17850"),
        (2.55, "2.55"),
        (1.234, "1.2340"),
        (1e-7, "0.0000001"),
        (1e21, "1000000000000000000000"),
        (True, "TRUE"),
        (None, ""),
        (date(2026, 2, 13), "2026-02-13 00:00:00"),
        (datetime(2026, 2, 13, 14, 5, 8, 999_000), "2026-02-13 14:05:09"),
        (time(9, 30), "09:30:00"),
        ("#N/A", "#N/A"),
        ("#REF!", "#REF!"),
        ("=1+1", "#FORMULA!"),
        (42, "00042"),
    ]
    workbook = workbook_of(sales=[["id", "qty"], *([1, value] for value, _ in cells)])
    workbook["sales"].cell(len(cells) + 1, 2).number_format = "00000"
    assert site.read(saved(workbook), "qty", name="a.XLSX") == [(text,) for _, text in cells]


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


@pytest.mark.parametrize(
    ("column", "value", "number_format", "text"),
    [
        ("LineDiscount", 0.1, "0%", "10%"),
        ("LineDiscount", 0.07, "0.00%", "7%"),
        ("LineDiscount", 0.12345, "0%", "12.3450%"),
        ("LineDiscount", 1, "0%", "100%"),
        ("LineDiscount", 10, '0"%"', "10%"),
        ("LineDiscount", 10, r"0\%", "10%"),
        ("LineDiscount", 0.1, "0.00_%", "0.1"),
        ("DiscountRate", 0.15, "0.0 %", "15%"),
        ("Margin", 0.1, "0%", "0.1"),
        ("Margin", 10, "[$€-407]0.00", "10"),
        ("UnitPrice", 1.234, "General", "1.2340"),
        ("UnitPrice", 10, "#,##0.00 [$€-407]", "10€"),
        ("UnitPrice", -2.5, '"£"#,##0.00;[Red]("£"#,##0.00)', "-2.5£"),
        ("UnitPrice", 10, r"#,##0.00\ _€", "10"),
        ("UnitPrice", 10, "[$-409]0.00", "10"),
        ("StockCode", 12.345, "General", "12.345"),
        ("StockCode", 123, '"£"0', "123"),
        ("StockCode", 5010000000000, "General", "5010000000000"),
        ("StockCode", 5012345678901, "0.00E+00", "5012345678901"),
        ("StockCode", 1.23e12, "0.00E+00", "1.23E+12"),
        ("StockCode", 1.23456789012345e17, "0", "1.23456789012345E+17"),
        ("InvoiceDate", 46085.5, "dd/mm/yyyy", "2026-03-04 12:00:00"),
        ("InvoiceDate", 1e12, "dd/mm/yyyy", "#VALUE!"),
    ],
)
def test_a_number_is_read_by_its_format_and_its_column(column, value, number_format, text):
    header = [*SALE, "LineDiscount", "DiscountRate", "Margin"]
    workbook = workbook_of(sales=[header])
    workbook["sales"].cell(2, header.index(column) + 1, value).number_format = number_format
    assert read(saved(workbook), feed(extra_columns=["Margin"]), column) == ([(text,)], [])


def test_an_expression_gets_an_id_as_it_is_and_a_number_that_reads_one_way():
    derive = {"StockCode": "coalesce(sku, title)", "UnitPrice": "coalesce(sale, list)", "LineDiscount": "off * 2"}
    header = ["InvoiceNo", "Quantity", "InvoiceDate", "sku", "title", "sale", "list", "off"]
    content = saved(workbook_of(sales=[header, [1, 1, DAY, *[12.345] * 5]]))
    found, _ = read(content, feed(derive=derive), "file_sku", "file_sale", "file_off")
    assert found == [("12.345", "12.3450", "12.3450")]


def test_a_workbook_from_a_mac_counts_days_from_1904(site):
    workbook = workbook_of(sales=[["id", "qty"], [1, date(2026, 3, 4)]])
    workbook.epoch = openpyxl.utils.datetime.MAC_EPOCH
    assert read(saved(workbook), site.source, "qty")[0] == [("2026-03-04 00:00:00",)]


def test_cells_as_other_programs_write_them(site):
    cells = {
        "<c><f>A1*2</f><v>0.10000000000000001</v></c>": "0.1",
        "<c><f>A1*0</f><v>0</v></c>": "0",
        '<c t="str"><f>""</f><v></v></c>': "",
        '<c t="str"><f>A1</f></c>': "#FORMULA!",
        '<c><f t="shared" si="0"/></c>': "#FORMULA!",
        '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>': "#DIV/0!",
        '<c t="d"><v>2026-03-04</v></c>': "2026-03-04 00:00:00",
        '<c t="inlineStr"><is><r><t>A &amp;</t></r>\n<r><t> B</t></r><rPh><t>ei</t></rPh></is></c>': "A & B",
    }
    assert read(with_xml(row_of(*cells)), site.source, "qty")[0] == [(text,) for text in cells.values()]


def test_zeros_that_stand_for_formulas_never_worked_out_are_no_results(site):
    content = with_xml(row_of("<c><f>A2*5</f><v>0</v></c>", "<c><v>0</v></c>"))
    assert read(content, site.source, "qty")[0] == [("#FORMULA!",), ("0",)]
    calculated = rewritten(content, "xl/workbook.xml", lambda xml: xml.replace('fullCalcOnLoad="1"', ""))
    assert read(calculated, site.source, "qty")[0] == [("0",), ("0",)]


def test_merged_cells_give_each_line_their_text_and_never_multiply_an_amount():
    columns = [*SALE, "CustomerID", "LineDiscount", "LineAmount", "OrderDiscount", "Region", "Postage"]
    first = [1, "A", 2, date(2026, 3, 4), 10, 17850, 5, 30, 3, "Zone 1", 4]
    workbook = workbook_of(sales=[columns, first, [None, "B"], [], [None, "C"]])
    for letter in "ACDEFGHIJK":
        workbook["sales"].merge_cells(f"{letter}2:{letter}4")
    assert read(saved(workbook), feed(extra_columns="all"), *columns)[0] == [
        ("1", "A", "2", f"{DAY} 00:00:00", "10", "17850", "5", "30", "3", "Zone 1", "4"),
        ("1", "B", "#MERGED!", f"{DAY} 00:00:00", "10", "17850", "", "#MERGED!", "", "Zone 1", ""),
        ("", "C", *[""] * 9),
    ]


def test_a_merged_percentage_holds_for_each_line_and_a_cell_merged_across_for_one_column():
    header = [*SALE, "LineDiscount"]
    workbook = workbook_of(sales=[header, [1, "A", 1, DAY, 10, 0.1], [1, "B", 1, DAY, 20], ["Total"]])
    workbook["sales"]["F2"].number_format = "0%"
    workbook["sales"].merge_cells("F2:F3")
    workbook["sales"].merge_cells("A4:D5")
    found, _ = read(saved(workbook), feed(), "InvoiceNo", "StockCode", "LineDiscount")
    assert found == [("1", "A", "10%"), ("1", "B", "10%"), ("Total", "", "")]


def test_a_merged_cell_that_an_expression_adds_up_is_not_repeated():
    derive = {"LineAmount": "if(kind = 'refund', -gross, gross)"}
    header = [*SALE, "kind", "gross"]
    workbook = workbook_of(sales=[header, [1, "A", 1, DAY, 10, "refund", 30], [1, "B", 1, DAY, 20]])
    workbook["sales"].merge_cells("F2:F3")
    workbook["sales"].merge_cells("G2:G3")
    found, _ = read(saved(workbook), feed(derive=derive), "file_kind", "file_gross")
    assert found == [("refund", "30"), ("refund", "#MERGED!")]


def test_each_of_thousands_of_merged_cells_is_found(site):
    tops = range(2, 10_002, 2)
    rows = "".join(f'<row><c><v>{top}</v></c><c><v>1</v></c></row><row><c r="B1"><v>2</v></c></row>' for top in tops)
    merges = "".join(f'<mergeCell ref="A{top}:A{top + 1}"/>' for top in tops)
    found, _ = read(with_xml(rows, f"<mergeCells>{merges}</mergeCells>"), site.source, "id")
    assert found == [(str(top),) for top in tops for _ in range(2)]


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
