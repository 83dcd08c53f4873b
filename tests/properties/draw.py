"""Draws a sales feed: which columns and settings it has, and what its deliveries mean. `exports` writes them down."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from decimal import Decimal
from random import Random

ORDER_AMOUNTS = ("OrderDiscount", "OrderTax", "OrderRefund")
COLUMNS = (
    *("LineID", "StoreID", "City", "Currency", "CustomerID", "Cost", "Note"),
    *("LineDiscount", "DiscountRate", "LineAmount", "LineTax", "ShopTaxRate", *ORDER_AMOUNTS),
)
SETTINGS = {
    "invoice_scope": ("feed", "store", "store_day", "store_day"),
    "redelivery": ("line", "invoice", "invoice", "period", "period"),
    "identical_lines": ("keep", "collapse"),
    "negative_quantity": ("reject", "return"),
    "zero_price": ("keep",),
    "negative_price": ("discount",),
    "prices_include_tax": (True, "Gross = 'yes'"),
    "exclude": ("Status = 'void'",),
    "non_product_codes": (["POST"],),
    "anonymous_customers": (["0"],),
    "currency": ("EUR",),
    "date_order": ("dmy", "mdy"),
    "date_format": ("epoch", "excel", "ddMMyy HHmm"),
    "decimal": (".", ","),
    "timezone": ("Asia/Tokyo", "America/New_York"),
    "return_pattern": (r"^R-(\d+)$",),
}
# Each of these names the columns that it applies to.
SHAPES = {
    "columns": ("InvoiceNo", "StockCode", "Quantity", "InvoiceDate", "StoreID", "LineID", "OrderDiscount", "LineTax"),
    "derive": ("InvoiceNo", "InvoiceDate", "StoreID", "UnitPrice", "DiscountRate", "OrderDiscount"),
    "order_columns": ("InvoiceDate", "StoreID", "City", "CustomerID", "Currency", "Status", "OrderDiscount"),
    "personal_columns": ("CustomerID",),
}
DEFAULTS = {
    "web": {"invoice_scope": "feed", "identical_lines": "collapse", "negative_quantity": "reject"},
    "pos": {"invoice_scope": "store", "identical_lines": "keep", "negative_quantity": "return"},
}
STORES = {"N1": "Leeds", "N2": "York", "S1": "Bath"}
DAYS = [datetime(2026, 2, 27) + timedelta(days=n) for n in range(3)]
RATES = {"EUR": {DAYS[0]: 2, DAYS[2]: 3}, "USD": {DAYS[1]: 5}}


@dataclass(frozen=True)
class Line:
    """`values` has only what the feed has a column for, under the web's names."""

    values: dict
    is_credit_note: bool = False
    fault: str | None = None

    def __getitem__(self, column):
        return self.values.get(column)

    def but(self, **values):
        return replace(self, values=self.values | {k: v for k, v in values.items() if k in self.values})


@dataclass
class Feed:
    kind: str
    columns: set
    settings: dict
    shapes: dict
    is_discount_in_percent: bool
    is_on_every_line: bool
    deliveries: list = field(default_factory=list)

    def __getitem__(self, setting):
        return (DEFAULTS[self.kind] | self.settings).get(setting)


def draw_lake(seed):
    """The feeds by name, and for each run the deliveries that it finds. The first of two may find a file growing."""
    random = Random(seed)
    feeds = {f"shop{n}": _feed(random) for n in range(random.choice([1, 3, 4]))}
    whole = {name: feed.deliveries for name, feed in feeds.items()}
    opening = {name: _opening(random, deliveries) for name, deliveries in whole.items()}
    return feeds, random.choice([[whole], [opening, whole]])


def _opening(random, deliveries):
    *whole, last = deliveries[: random.randint(1, max(1, len(deliveries) - 1))]
    return [*whole, last[: random.choice([len(last), random.randint(1, len(last))])]]


def _feed(random):
    # A low share leaves one column or setting alone with the defaults.
    def some(choices, shares=(0.05, 0.15, 0.4, 0.7)):
        share = random.choice(shares)
        return [choice for choice in choices if random.random() < share]

    kind = random.choice(["web", "pos"])
    columns = {"InvoiceNo", "StockCode", "Quantity", "InvoiceDate", "UnitPrice", random.choice(COLUMNS), *some(COLUMNS)}
    chosen = some([*SETTINGS, *SHAPES])
    settings = {name: random.choice(SETTINGS[name]) for name in chosen if name in SETTINGS}
    if kind == "web":
        columns.discard("ShopTaxRate")
    if random.random() < 0.5:
        columns.add("StoreID")
    if "LineAmount" in columns and random.random() < 0.5:
        columns.remove("UnitPrice")
    if "exclude" in settings:
        columns.add("Status")
    if isinstance(settings.get("prices_include_tax"), str):
        columns.add("Gross")
    shapes = {
        name: [column for column in some(choices, [0.6]) if column in columns and name in chosen]
        for name, choices in SHAPES.items()
    }
    feed = Feed(kind, columns, settings, shapes, random.random() < 0.4, random.random() < 0.5)
    feed.deliveries = _deliveries(random, feed)
    return feed


def _deliveries(random, feed):
    bills = [_bill(random, feed, *place) for place in _places(random, feed)]
    deliveries = []
    for _ in range(random.randint(1, 3)):
        sent = [bill for bill in bills if random.random() < 0.7] or bills
        lines = [line for bill in sent for line in _spoil(random, feed, bill)]
        deliveries.append(lines + _strays(random, bills))
        bills = [_correct(random, bill) for bill in bills]
    return deliveries


def _places(random, feed):
    """Each bill's number, store and time. Numbers repeat wherever the scope allows, and now and then beyond it."""
    scope = feed["invoice_scope"]
    has_stores = "StoreID" in feed.columns or (feed.kind == "pos" and "City" in feed.columns)
    is_shared_out = feed.columns & {*ORDER_AMOUNTS} or feed.shapes["order_columns"]
    is_careless = not is_shared_out and random.random() < 0.2
    by_store = 0 if is_careless or (scope != "feed" and has_stores) else 100
    by_day = 0 if is_careless or scope == "store_day" else 10
    return [
        (1001 + n + s * by_store + d * by_day, store, day + timedelta(minutes=random.randrange(24 * 60)))
        for d, day in enumerate(DAYS)
        for s, store in enumerate(STORES)
        for n in range(random.randint(0, 6))
    ] or [(1001, "N1", DAYS[0])]


def _money(random, low, high):
    return Decimal(random.randint(low, high)) / 100


def _maybe(random, value, share=0.5):
    return value if random.random() < share else None


def _bill(random, feed, number, store, time):
    is_credit_note = random.random() < 0.12
    prefix = ("R-" if feed["return_pattern"] else "C") if is_credit_note else ""
    sign = random.choice([1, -1]) if is_credit_note else 1
    has_line_tax, has_amounts = random.random() < 0.7, 0 if is_credit_note else 0.6
    shared = {
        "InvoiceNo": f"{prefix}{number}",
        "InvoiceDate": time,
        "StoreID": store,
        "City": STORES[store],
        "Currency": random.choice(["GBP", "GBP", "EUR", "EUR", "USD"]),
        "CustomerID": random.choice(["0", "17850", "17851"]),
        "Status": "void" if random.random() < 0.1 else "paid",
        "Gross": random.choice(["yes", "no"]),
        "OrderDiscount": _maybe(random, _money(random, 1, 150), has_amounts),
        "OrderTax": _maybe(random, _money(random, 1, 90), has_amounts),
        "OrderRefund": _maybe(random, _money(random, 1, 6000), has_amounts / 2),
    }
    lines = []
    for n in range(random.randint(1, 4)):
        own = {
            "LineID": str(n + 1),
            "StockCode": random.choice(["A1", "B2", "C3", "D4", "POST"]),
            "Quantity": sign * random.choice([1, 1, 2, 3, 7]),
            "UnitPrice": _money(random, 500, 2000),
            "LineDiscount": _maybe(random, _money(random, 1, 40)),
            "DiscountRate": _maybe(random, Decimal(random.choice(["0.1", "0.125", "0.333"]))),
            "LineAmount": _money(random, 500, 9000) * sign,
            "LineTax": _money(random, 0, 80) if has_line_tax else None,
            "ShopTaxRate": _maybe(random, Decimal(random.choice(["0.2", "0.05"])), 0.9),
            "Cost": _maybe(random, _money(random, 100, 400)),
            "Note": _maybe(random, "gift wrap"),
        }
        line = Line({k: v for k, v in (shared | own).items() if k in feed.columns}, is_credit_note)
        lines.append(_unusual(random, line) if n and not is_credit_note else line)
    if random.random() < 0.15:
        lines.append(lines[-1])
    return lines


def _unusual(random, line):
    """Now and then a gift, a coupon, or an item handed back."""
    plain = line.but(LineDiscount=None, DiscountRate=None, Quantity=1, LineTax=line["LineTax"] and Decimal(0))
    gift = plain.but(UnitPrice=Decimal(0), LineAmount=Decimal(0))
    coupon = plain.but(UnitPrice=Decimal("-0.5"), LineAmount=Decimal("-0.5"))
    handed_back = line.but(Quantity=-line["Quantity"], LineAmount=-(line["LineAmount"] or 0))
    return random.choice([gift, coupon, handed_back, *[line] * 9])


def _correct(random, bill):
    """The bill as the next delivery has it."""
    *others, last = bill
    dearer = {column: last[column] * 2 for column in ("UnitPrice", "LineAmount") if last[column]}
    changes = [
        [*others, last.but(**dearer)],
        [*others, last.but(Quantity=0, LineAmount=Decimal(0))],
        [*others, last.but(StockCode="E5")],
        others or bill,
        [line.but(Status="void" if last["Status"] == "paid" else "paid") for line in bill],
        [line.but(**{c: last[c] + Decimal("0.25") for c in ORDER_AMOUNTS if last[c]}) for line in bill],
    ]
    return random.choice(changes + [bill] * 6)


def _spoil(random, feed, bill):
    """The bill with a fault that only this delivery has."""
    if bill[0]["Status"] == "void":
        return bill
    if random.random() < 0.04:
        late = [line.but(InvoiceDate=line["InvoiceDate"].replace(year=2060)) for line in bill]
        return [replace(line, fault="future_date") for line in late]
    faults = ["wrong_currency", *(["invalid_discount"] if "LineDiscount" in feed.columns else [])]
    return [replace(line, fault=random.choice(faults)) if random.random() < 0.04 else line for line in bill]


def _strays(random, bills):
    """Lines that belong to no bill."""
    line = random.choice(bills)[0].but(InvoiceNo=None, Status="paid", **dict.fromkeys(ORDER_AMOUNTS))
    strays = [replace(line, fault="no_invoice"), replace(line.but(StockCode="Total"), fault="total_row")]
    return [stray for stray in strays if random.random() < 0.25]
