from datetime import date, datetime, time

import openpyxl
import pytest

from tests.intake.workbooks import DAY, SALE, feed, read, rewritten, row_of, saved, with_xml, workbook_of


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
