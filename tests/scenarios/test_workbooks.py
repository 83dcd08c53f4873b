"""A workbook as people keep one, from landing to its figures."""

from datetime import date

import openpyxl

from tests.frames import D

DAY = date(2026, 3, 4)


def test_a_workbooks_money_is_right_or_rejected(shop):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.append(["InvoiceNo", "StockCode", "Quantity", "InvoiceDate", "UnitPrice", "LineDiscount", "LineAmount"])
    sheet.append(["PERCENT", "A", 1, DAY, 100, 0.1])
    sheet["F2"].number_format = "0%"
    sheet.append(["FORMULA", "A", 1, DAY, 100, "=E3/10"])
    sheet.append(["EUROS", "A", 1, DAY, 10])
    sheet["E4"].number_format = "0.00 [$€-407]"
    sheet.append(["POUNDS", 12.345, 1, DAY, 1.234])
    sheet["E5"].number_format = '"£"0.00'
    sheet.append(["ONE DISCOUNT", "A", 1, DAY, 10, 5])
    sheet.append([None, "B", 1, None, 20])
    sheet.append(["ONE AMOUNT", "A", 1, DAY, 10, None, 30])
    sheet.append([None, "B", 1, None, 20])
    for cells in ("A6:A7", "D6:D7", "F6:F7", "A8:A9", "D8:D9", "G8:G9"):
        sheet.merge_cells(cells)
    sheet.append(["ROUNDED", 1.23e12, 1, DAY, 10])
    sheet["B10"].number_format = "0.00E+00"
    sheet.append(["ERROR", "#REF!", 1, DAY, 10])
    (shop.landing / "web").mkdir()
    workbook.save(shop.landing / "web/sales.xlsx")
    shop.run()
    assert shop.rows("SELECT invoice_id, product_id, amount FROM sales ORDER BY line") == [
        ("PERCENT", "A", 90),
        ("POUNDS", "12.345", D("1.234")),
        ("ONE DISCOUNT", "A", 5),
        ("ONE DISCOUNT", "B", 20),
        ("ONE AMOUNT", "A", 30),
        ("ERROR", None, 10),
    ]
    assert shop.rows("SELECT line, reasons FROM rejects ORDER BY line") == [
        (3, ["invalid_discount"]),
        (4, ["wrong_currency"]),
        (9, ["invalid_amount"]),
        (10, ["damaged_id"]),
    ]
