"""Writes a drawn feed down, as its settings and the text of its files."""

import csv
import io
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from tests.properties.count import order_of
from tests.properties.draw import ORDER_AMOUNTS

OUR_NAMES = {
    "web": {"Cost": "Cost_Price"},
    "pos": {
        **{"InvoiceNo": "BillNo", "StockCode": "ItemCode", "Quantity": "Qty", "InvoiceDate": "BillDate"},
        **{"UnitPrice": "Rate", "CustomerID": "LoyaltyID", "City": "StoreCity", "Cost": "BuyPrice"},
    },
}
EXPRESSIONS = {
    "InvoiceNo": 'upper("Raw InvoiceNo")',
    "InvoiceDate": 'concat("Raw InvoiceDate", "Rest of date")',
    "StoreID": """replace("Raw StoreID", 'shop ', '')""",
    "UnitPrice": '"Raw UnitPrice" / 100',
    "DiscountRate": '"Raw DiscountRate" / 100',
    "OrderDiscount": 'sum("Raw OrderDiscount")',
}


def settings_of(feed):
    columns, derive = feed.shapes["columns"], feed.shapes["derive"]
    shaping = {
        "columns": {_ours(feed, c): _header(feed, c) for c in columns if c not in derive},
        "derive": {_ours(feed, c): EXPRESSIONS[c] for c in derive},
        "order_columns": [_ours(feed, c) for c in feed.shapes["order_columns"]],
        "personal_columns": [_header(feed, c) for c in feed.shapes["personal_columns"]],
        "extra_columns": ["Note"] if "Note" in feed.columns else [],
    }
    return {"kind": feed.kind, **feed.settings, **{name: value for name, value in shaping.items() if value}}


def text_of(feed, lines):
    rows, seen = [], set()
    for line in lines:
        blanks = _left_blank(feed) if line["InvoiceNo"] and order_of(feed, line) in seen else ()
        seen.add(order_of(feed, line))
        row = {_header(feed, c): "" if c in blanks else _cell(feed, line, c) for c in sorted(feed.columns)}
        if "InvoiceDate" in feed.shapes["derive"]:
            date = row["Raw InvoiceDate"]
            row |= {"Raw InvoiceDate": date[:4], "Rest of date": date[4:]}
        rows.append(row)
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=";" if feed["decimal"] == "," else ",", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _left_blank(feed):
    """The columns that only a bill's first line has."""
    summed = {"OrderDiscount"} & {*feed.shapes["derive"]}
    return {*feed.shapes["order_columns"], *summed, *(() if feed.is_on_every_line else ORDER_AMOUNTS)}


def _ours(feed, column):
    return OUR_NAMES[feed.kind].get(column, column)


def _header(feed, column):
    if column in feed.shapes["derive"]:
        return f"Raw {column}"
    return f"Their {column}" if column in feed.shapes["columns"] else _ours(feed, column)


def _cell(feed, line, column):
    value, is_derived = line[column], column in feed.shapes["derive"]
    if line.fault == "invalid_discount" and column == "LineDiscount":
        return "ask Sam"
    if value is None:
        return ""
    if column == "InvoiceDate":
        return _time(feed, value)
    if not isinstance(value, Decimal):
        return {"InvoiceNo": str(value).lower(), "StoreID": f"shop {value}"}[column] if is_derived else value
    if column == "ShopTaxRate" or (column == "LineDiscount" and feed.is_discount_in_percent):
        return f"{_number(feed, value * 100)}%"
    sign = "₹" if line.fault == "wrong_currency" and column in ("UnitPrice", "LineAmount") else ""
    return sign + _number(feed, value * 100 if is_derived and column != "OrderDiscount" else value)


def _number(feed, value):
    return f"{value.normalize():f}".replace(".", feed["decimal"] or ".")


def _time(feed, time):
    instant = time.replace(tzinfo=ZoneInfo(feed["timezone"] or "UTC"))
    if feed["date_format"] == "epoch":
        return str(int(instant.timestamp()))
    if feed["date_format"] == "excel":
        return f"{(time - datetime(1899, 12, 30)) / timedelta(days=1):.8f}".replace(".", feed["decimal"] or ".")
    if feed["date_format"]:
        return f"{time:%d%m%y %H%M}"
    if feed["date_order"]:
        return f"{time:%d/%m/%Y %H:%M}" if feed["date_order"] == "dmy" else f"{time:%m/%d/%Y %I:%M %p}"
    return instant.astimezone(UTC).isoformat() if feed["timezone"] else str(time)
