"""What in a sample would be read without complaint, and give a wrong figure."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from retail_lake.commands.inspection.advice import Advice
from retail_lake.commands.inspection.keys import invoices
from retail_lake.commands.inspection.lines import Lines
from retail_lake.commands.inspection.matching import as_name
from retail_lake.commands.inspection.values import first_like
from retail_lake.config.kinds import MOVEMENT_TYPES

OF_AN_ORDER = ("sold_at", "customer_id", "country", "city", "currency", "store")
NOBODY = re.compile(r"0+|-\d|(GUEST|WALK.?IN|ANONYMOUS|ANON|CASH|NO)(.?(CUSTOMER|SALE))?")
# One customer with this share of so many orders is more likely the till's name for nobody.
SHARE_OF_NOBODY, ENOUGH_ORDERS = 0.2, 50
FEES = re.compile(r"(?i)post(age)?|shipping|delivery|carriage|freight|bank charges|(\w* ?)fee")
MOVEMENTS = {
    "INWARD": r"in|inbound|receipt|receive[ds]?|goods in|purchase",
    "OUTWARD": r"out|outbound|issue[ds]?|pick(ed)?|sale|dispatch(ed)?|despatch(ed)?|goods out",
    "ADJUSTMENT": r"adj|adjust(ed)?|correction",
    "COUNT": r"stock ?take|stock count|cycle count",
}
MOST_NAMED = 20


def _is_on_first_lines_only(invoices: Sequence[str], values: Sequence[str]) -> bool:
    seen: set[str] = set()
    on_a_first_line = has_later_lines = False
    for invoice, value in zip(invoices, values, strict=False):
        if invoice in seen and value:
            return False
        on_a_first_line, has_later_lines = on_a_first_line or bool(value), has_later_lines or invoice in seen
        seen |= {invoice} if invoice and value else set()
    return on_a_first_line and has_later_lines


def about_order_columns(lines: Lines) -> Iterator[Advice]:
    def is_given_once(role: str) -> bool:
        return lines.has(role) and _is_on_first_lines_only(lines.ids("invoice_id"), lines.texts(role))

    if once := [lines.names[role] for role in OF_AN_ORDER if is_given_once(role)]:
        finding = f"Only an invoice's first line has {', '.join(once)}."
        yield Advice(finding, "order_columns", [*lines.feed.order_columns, *once])


def about_customers(lines: Lines) -> Iterator[Advice]:
    if not lines.is_known("customer_id"):
        return
    feed, of_each_order = lines.feed, dict(zip(invoices(lines), lines.ids("customer_id"), strict=True))
    orders = Counter(id_ for id_ in of_each_order.values() if id_ and id_ not in feed.anonymous_customers)
    nobodies = [id_ for id_, _ in orders.most_common() if NOBODY.fullmatch(id_)][:MOST_NAMED]
    for id_, count in [(id_, orders[id_]) for id_ in nobodies[:1]] or orders.most_common(1):
        is_common = count >= SHARE_OF_NOBODY * len(of_each_order) and len(of_each_order) >= ENOUGH_ORDERS
        if nobodies or (is_common and len(orders) > 2 / SHARE_OF_NOBODY and not lines.is_personal("customer_id")):
            finding = (
                f"The customer `{id_}` has {count:,} of {len(of_each_order):,} orders, and seems to mean a walk-in."
            )
            # Where customers are numbered from 0, the first is no busier than the rest.
            is_sure = bool(nobodies) and (not id_.isdigit() or count == max(orders.values()))
            yield Advice(finding, "anonymous_customers", [*feed.anonymous_customers, *(nobodies or [id_])], not is_sure)


def about_fees(lines: Lines) -> Iterator[Advice]:
    codes = lines.written(filter(lines.is_known, ["product_id"]))
    if not lines.feed.non_product_codes and (fees := [*filter(FEES.fullmatch, codes)][:MOST_NAMED]):
        yield Advice(f"These codes may be no products: {', '.join(fees)}.", "non_product_codes", fees, is_open=True)


def about_unused_columns(lines: Lines) -> Iterator[Advice]:
    feed, unused = lines.feed, () if lines.feed.preset else lines.unused
    if refund := first_like("(?i)refund", unused):
        yield Advice(f"`{refund}` is not taken off revenue. If it is an order's total, map it as OrderRefund.")
    if not feed.prices_include_tax and (tax := first_like(r"(?i)tax|\b(vat|gst)", unused)):
        finding = f"If prices include the tax in `{tax}`, say so, and map it in `columns` as LineTax or OrderTax."
        yield Advice(finding, "prices_include_tax", True, is_open=True)
    for status in (header for header in unused if re.search("(?i)status|state", header) and not feed.exclude):
        if value := first_like(r"(?i)^(void\w*|cancel\w*|test)$", lines.sample.distinct([status])):
            condition = f"lower({as_name(status)}) = '{value.lower()}'"
            yield Advice(f"Lines whose `{status}` is `{value}` would count as sales.", "exclude", condition, True)
            return


def about_movement_types(lines: Lines) -> Iterator[Advice]:
    feed, values = lines.feed, lines.written(filter(lines.is_known, ["movement_type"]))
    unknown = sorted({value.upper() for value in values} - {*MOVEMENT_TYPES, *feed.movement_types})[:MOST_NAMED]
    likely = {name: ours for name in unknown for ours, like in MOVEMENTS.items() if re.fullmatch(like, name.lower())}
    if likely:
        finding = f"Matched only by their names, so check these movement types: {', '.join(likely)}."
        yield Advice(finding, "movement_types", likely)
    if others := [name for name in unknown if name not in likely]:
        yield Advice(f"Say in `movement_types` which of {', '.join(MOVEMENT_TYPES)} these are: {', '.join(others)}.")
