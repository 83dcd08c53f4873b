"""Making workbooks, and reading them as a feed does."""

import io
import re
import zipfile

import openpyxl

from retail_lake.config import Settings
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
