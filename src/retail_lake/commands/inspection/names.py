"""What other systems call our columns. These are only ever suggested: intake knows none of them."""

import re
from collections.abc import Collection, Iterable, Sequence

from retail_lake.config import Feed
from retail_lake.config.kinds import ALL_KINDS
from retail_lake.intake.formats.headers import match_key
from retail_lake.notation.currencies import CURRENCIES_OF

# By role, best first. Each kind's own name for the role is tried too.
_WRITTEN = {
    "invoice_id": "order, invoice, receipt, ticket",
    "product_id": "barcode, ean, upc",
    "description": "product name, item name, product title, product, item, title",
    "quantity": "units, units sold, quantity sold, quantity ordered, order quantity, transaction qty",
    "sold_at": "order date, sale date, transaction date, ordered at, placed at, "
    "created at, date time, timestamp, date, day",
    "unit_price": "item price, price each, price per unit, selling price, list price, retail price, price",
    "amount": "line total, line item amount, line item total, net amount, net sales, item total",
    "customer_id": "loyalty card",
    "country": "shipping country, ship country",
    "city": "shipping city, ship city, town",
    "unit_cost": "unit cost, cost per item, standard cost",
    "currency": "currency code",
    "store": "store, shop, outlet, branch, store name, shop name, outlet name, branch name, location, store location",
    "line_id": "line item, order line",
    "cashier_id": "cashier",
    "tax": "item tax, line vat",
    "tax_rate": "tax rate, vat rate",
    "pay_mode": "payment method, payment type, tender",
    "log_id": "movement id, transaction id, entry id, id",
    "warehouse_code": "warehouse, warehouse id, location",
    "movement_type": "transaction type, movement, type",
    "quantity_change": "quantity, qty, change",
    "moved_at": "movement date, transaction date, timestamp, date",
    "item_name": "product name, description",
    "supplier": "supplier, vendor",
    "shipment_id": "tracking number, parcel id, consignment number",
    "ordered_at": "order date, ordered at",
    "shipped_at": "shipped at, ship date, shipped date, dispatch date, despatch date, shipped",
    "delivered_at": "delivered at, delivery date, delivered date, delivered",
    "name": "product name, item name, store name, shop name, title, product, item, description",
    "category": "category name, product category, product type, department",
    "subcategory": "subcategory name, product subcategory",
    "brand": "brand name, manufacturer",
    "valid_from": "effective from, effective date",
    "region": "state, province, county",
    "opened_on": "open date, opening date, opened, opened at",
    "closed_on": "close date, closing date, closed, closed at",
    "floor_area": "square meters, square metres, square feet, sq ft, sq m",
    "listed_on": "snapshot date, stock date, as of, day",
    "location": "warehouse, store, site",
    "on_hand": "quantity on hand, qty on hand, stock on hand, units in stock, in stock, soh",
    "period": "month, week, fiscal week, date, day",
    "budget": "budget, target, plan, sales budget, sales target, revenue target",
    "lead_time_days": "lead time, lead days",
    "pack_size": "case size, units per case, order multiple",
    "on_order": "quantity on order, qty on order, units on order",
}
# An id's header is the name of its thing with one of these after it. Those come before the names above.
_ID_WORDS = ("number", "no", "id", "key", "code", "ref", "reference", "num", "nbr")
_THINGS = {
    "invoice_id": "order, invoice, receipt, transaction, bill, ticket, sales order, sale, txn",
    "product_id": "sku, product, item, article, stock",
    "customer_id": "customer, client, loyalty, member, cust",
    "store": "store, shop, outlet, sales outlet, branch, site, location",
    "line_id": "line, line item, order line, invoice line, sales order line",
    "cashier_id": "cashier, staff, clerk, operator",
    "warehouse_code": "warehouse",
    "shipment_id": "shipment, parcel",
    "location": "location, warehouse, store",
}
_THINGS["store_id"] = _THINGS["store"]
_IN_A_CURRENCY = re.compile(r"(.+?)[ _]+[(]?([A-Za-z]{3})[)]?")
_BEFORE_ANY_ID = {"product_id": "sku, product sku, item sku"}


def _listed(names: dict[str, str], role: str) -> list[str]:
    return names[role].split(", ") if role in names else []


# A discount is not among them: its values say whether it is money or a rate.
OTHER_NAMES = {
    role: [
        *(kind.columns[role] for kind in ALL_KINDS.values() if role in kind.columns),
        *_listed(_BEFORE_ANY_ID, role),
        *(f"{thing} {word}" for thing in _listed(_THINGS, role) for word in _ID_WORDS),
        *_listed(_WRITTEN, role),
    ]
    for role in {role for kind in ALL_KINDS.values() for role in kind.columns}
}
KNOWN_NAMES = [name for names in OTHER_NAMES.values() for name in names]


def things(role: str) -> list[str]:
    """What an id of this role is the id of."""
    return _listed(_THINGS, role)


def is_like_an_id(header: str) -> bool:
    return match_key(header).endswith((*_ID_WORDS, "sku"))


def currency_in(header: str) -> str | None:
    """As in `Unit price (USD)`."""
    found = _IN_A_CURRENCY.fullmatch(header)
    is_money = found and re.search("(?i)price|cost|amount|total", found[1])
    return (
        found[2].upper()
        if found and is_money and any(found[2].upper() in codes for codes in CURRENCIES_OF.values())
        else None
    )


def named(fields: Iterable[str], names: Iterable[str]) -> str | None:
    """The header that is the first of `names`, as the file spells it."""
    fields = [*fields]
    by_key = {match_key(field)[:-3]: field for field in reversed(fields) if currency_in(field)}
    by_key |= {match_key(field): field for field in fields}
    return next((by_key[key] for key in map(match_key, names) if key in by_key), None)


def likely_columns(feed: Feed, free: Sequence[str], present: Collection[str]) -> dict[str, str]:
    """Ours: theirs, for those of our columns that are not `present` and seem to be among the `free` headers."""
    found: dict[str, str] = {}
    for role, ours in feed.shape.columns.items():
        theirs = named((field for field in free if field not in found.values()), OTHER_NAMES.get(role, ()))
        if theirs and ours not in present and ours not in feed.derive:
            found[ours] = theirs
    return found
