"""What a drawn feed comes to by docs/rules.md, in plain Python that shares nothing with the product."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from tests.properties.draw import ORDER_AMOUNTS, RATES

LAST_DIGIT = Decimal("0.0001")
# A reject goes under the first of these that it has, or else under "other".
REASONS = ("total_row", "excluded", "future_date", "invalid_discount", "wrong_currency")


@dataclass
class Figures:
    # By invoice, store and day.
    revenue: Counter = field(default_factory=Counter)
    # How far revenue depends on which line got the last digit of a share, which the rules leave open.
    leeway: Counter = field(default_factory=Counter)
    orders: int = 0
    # By invoice and reason.
    rejects: Counter = field(default_factory=Counter)


def count(feed, deliveries):
    judged = [(line, _reason(feed, line)) for line in _surviving(feed, deliveries)]
    figures = Figures(rejects=Counter((line["InvoiceNo"] or "", reason) for line, reason in judged if reason))
    accepted = [line for line, reason in judged if not reason]
    for lines in _grouped(accepted, lambda line: order_of(feed, line)).values():
        sales = [line for line in lines if not _is_return(feed, line)]
        figures.orders += bool(sales)
        for line, net in _net_amounts(feed, lines, sales):
            bill = line["InvoiceNo"], *_store_day(feed, line)
            figures.revenue[bill] += net * _rate(feed, line)
            if line["ShopTaxRate"] and _stated(lines, "OrderDiscount"):
                figures.leeway[bill] += LAST_DIGIT * _rate(feed, line)
    return figures


def store_of(feed, line):
    return line["StoreID"] or ("Online" if feed.kind == "web" else line["City"] or "Unknown")


def order_of(feed, line):
    within = {"feed": (), "store": (store_of(feed, line),), "store_day": _store_day(feed, line)}
    return line["InvoiceNo"], *within[feed["invoice_scope"]]


def _store_day(feed, line):
    return store_of(feed, line), line["InvoiceDate"].date()


def _record_of(feed, line):
    if line["LineID"]:
        return order_of(feed, line), line["LineID"]
    return line["InvoiceNo"], line["StockCode"], line["InvoiceDate"], store_of(feed, line)


def _grouped(lines, key):
    groups = defaultdict(list)
    for line in lines:
        groups[key(line)].append(line)
    return groups


def _surviving(feed, deliveries):
    """The lines that are no duplicates."""
    held, failed = [], []
    for lines in deliveries:
        good = [line for line in lines if _reason(feed, line) in (None, "excluded")]
        bad = [line for line in lines if line not in good]
        is_covered = _coverage(feed, good, bad)
        records = {_record_of(feed, line) for line in good}
        kept = {_record_of(feed, line) for line in bad if line["Quantity"] != 0}
        held = [line for line in held if _record_of(feed, line) not in records]
        held = [line for line in held if _record_of(feed, line) in kept or not is_covered(line)]
        held += _distinct(feed, good)
        failed = [line for line in failed if not (is_covered(line) or _is_resent(feed, line, lines))]
        failed += [
            line
            for n, line in enumerate(lines)
            if line in bad and not (_has_own_id(feed, line) and _is_resent(feed, line, lines[n + 1 :]))
        ]
    return held + failed


def _coverage(feed, good, bad):
    """Tells whether a delivery is the whole truth about an earlier line's invoice or period."""
    if feed["redelivery"] == "period":
        days = {_store_day(feed, line) for line in good}
        start = min((line["InvoiceDate"] for line in good), default=None)
        return lambda line: _store_day(feed, line) in days and line["InvoiceDate"] >= start
    zeroed = [line for line in bad if line["Quantity"] == 0 and _has_a_key(feed, line)]
    orders = {order_of(feed, line) for line in good + zeroed}
    return lambda line: feed["redelivery"] == "invoice" and order_of(feed, line) in orders


def _has_a_key(feed, line):
    return line["InvoiceNo"] and not (line.fault == "future_date" and feed["invoice_scope"] == "store_day")


def _has_own_id(feed, line):
    return line["LineID"] and _has_a_key(feed, line)


def _is_resent(feed, reject, later):
    if not _has_a_key(feed, reject):
        return reject in later
    if reject.fault == "future_date" and not reject["LineID"]:
        return (order_of(feed, reject), reject["StockCode"]) in {(order_of(feed, it), it["StockCode"]) for it in later}
    return _record_of(feed, reject) in {_record_of(feed, line) for line in later}


def _distinct(feed, lines):
    if "LineID" in feed.columns:
        return list({_record_of(feed, line): line for line in lines}.values())
    values = [line.values for line in lines]
    return [line for n, line in enumerate(lines) if feed["identical_lines"] == "keep" or line.values not in values[:n]]


def _reason(feed, line):
    fault = line.fault
    if fault == "invalid_discount" and "LineAmount" in feed.columns:
        fault = None
    if fault == "total_row":
        return fault
    if line["Status"] == "void":
        return "excluded"
    price = line["UnitPrice"] if "UnitPrice" in feed.columns else abs(line["LineAmount"])
    has_tax = feed.columns & {"LineTax", "OrderTax"} or line["ShopTaxRate"]
    fails = (
        fault
        or line["Quantity"] == 0
        or (_is_return(feed, line) and not line.is_credit_note and feed["negative_quantity"] == "reject")
        or (price == 0 and not feed["zero_price"])
        or (price < 0 and not feed["negative_price"])
        or (_includes_tax(feed, line) and not has_tax)
        or not _rate(feed, line)
    )
    return (fault if fault in REASONS else "other") if fails else None


def _is_return(feed, line):
    may_be_a_coupon = feed["negative_price"] and feed["negative_quantity"] == "reject"
    is_explained = may_be_a_coupon if line["UnitPrice"] is None else line["UnitPrice"] < 0
    is_unexplained = (line["LineAmount"] or 0) < 0 and not is_explained
    return line.is_credit_note or line["Quantity"] < 0 or is_unexplained


def _includes_tax(feed, line):
    return feed["prices_include_tax"] is True or line["Gross"] == "yes"


def _rate(feed, line):
    currency = line["Currency"] or feed["currency"] or "GBP"
    if currency == "GBP":
        return 1
    return next((rate for day, rate in reversed(RATES[currency].items()) if day <= line["InvoiceDate"]), None)


def _rounded(value):
    return Decimal(value).quantize(LAST_DIGIT, ROUND_HALF_UP)


def _amount(feed, line):
    """After the line's own discount."""
    if line["LineAmount"] is not None:
        return -abs(line["LineAmount"]) if _is_return(feed, line) else line["LineAmount"]
    gross = abs(line["Quantity"]) * line["UnitPrice"]
    if line["LineDiscount"]:
        discount = line["LineDiscount"] * (gross if feed.is_discount_in_percent else 1)
    else:
        discount = gross * (line["DiscountRate"] or 0)
    return _rounded(gross - _rounded(discount)) * (-1 if _is_return(feed, line) else 1)


def _stated(lines, column):
    """The order's amount, as its latest delivery has it."""
    return lines[-1][column] or 0


def _shares(total, weights):
    shares = [_rounded(total * weight / sum(weights)) if sum(weights) else 0 for weight in weights]
    return [total - sum(shares[1:]), *shares[1:]]


def _tax(feed, line, amount, share):
    if line["LineTax"] is not None:
        return -line["LineTax"] if _is_return(feed, line) else line["LineTax"]
    if share is not None:
        return share
    rate = line["ShopTaxRate"] or 0
    return _rounded(amount * rate / (1 + rate)) if _includes_tax(feed, line) else 0


def _net_amounts(feed, lines, sales):
    """Each line of an order with its revenue, and then the order's refund."""
    discount, tax, refund = (_stated(lines, column) for column in ORDER_AMOUNTS)
    for line in (line for line in lines if _is_return(feed, line)):
        amount = _amount(feed, line)
        yield line, amount - _tax(feed, line, amount, 0 if tax else None) * _includes_tax(feed, line)
    if not sales:
        return
    worths = [_amount(feed, line) for line in sales]
    weights = [max(worth, 0) for worth in worths]
    goods = taxes = 0
    for line, worth, off, share in zip(sales, worths, _shares(discount, weights), _shares(tax, weights), strict=True):
        line_tax = _tax(feed, line, worth - off, share if tax else None)
        net = worth - off - line_tax * _includes_tax(feed, line)
        goods, taxes = goods + net, taxes + line_tax
        yield line, net
    if refund and goods > 0:
        yield sales[0], -min(goods, _rounded(refund * goods / (goods + taxes)))
