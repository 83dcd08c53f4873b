"""The lines of a sample that would be rejected, and the values that would be left blank."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal

from retail_lake.commands.inspection.advice import Advice
from retail_lake.commands.inspection.keys import invoices
from retail_lake.commands.inspection.lines import DATES, IDS, NUMBERS, Lines, grouped
from retail_lake.config.kinds import ORDER_AMOUNTS, RARE, TOTAL_LABEL, TOTAL_OF_A_GROUP
from retail_lake.notation.text import CELL_ERRORS

DAMAGED_ID = re.compile(r"(?i)\d([.,]\d+E\+?|E\+)\d+")
# Text in these that cannot be read rejects its line, though a blank does not.
CHANGE_THE_AMOUNT = ("amount", "discount", "discount_rate", *RARE)
FAULTS = ("invalid", "too_large")


def _read(lines: Lines, role: str) -> Sequence[object]:
    """None for a blank, and the name of its fault for a value that is not read."""
    if role in (*NUMBERS, *DATES):
        return lines.numbers(role) if role in NUMBERS else lines.times(role)
    return [None if text in ("", *CELL_ERRORS) else True for text in lines.texts(role)]


def _lacking(lines: Lines, roles: Sequence[str]) -> list[int]:
    """The lines that have a value in none of these. One that is only ambiguous has advice of its own."""
    values = zip(*(_read(lines, role) for role in roles), strict=True)
    return [place for place, found in enumerate(values) if {*found} <= {None, *FAULTS}]


def about_bad_values(lines: Lines) -> Iterator[Advice]:
    reported: set[tuple[str, int]] = set()
    for group in lines.feed.shape.required:
        roles = [*filter(lines.has, group)]
        is_kept_anyway = group == ("product_id",) and lines.feed.kind in ("web", "pos")
        if not is_kept_anyway and all(map(lines.is_known, roles)) and (bad := _lacking(lines, roles)):
            reported |= {(role, place) for role in roles for place in bad}
            value = f"A blank or unreadable {lines.names[roles[0]]}{lines.example(roles[0], bad)}"
            yield Advice(f"{value} would reject {lines.counted(bad)}.")
    for role in filter(lines.is_known, (*NUMBERS, *DATES)):
        if bad := [p for p, value in enumerate(_read(lines, role)) if value in FAULTS and (role, p) not in reported]:
            outcome = "reject" if role in CHANGE_THE_AMOUNT else "be left blank on"
            value = f"An unreadable {lines.names[role]}{lines.example(role, bad)}"
            yield Advice(f"{value} would {outcome} {lines.counted(bad)}.")


def about_damaged_ids(lines: Lines) -> Iterator[Advice]:
    if damaged := next(filter(DAMAGED_ID.fullmatch, lines.written(IDS)), None):
        yield Advice(
            f"A spreadsheet turned a long id into `{damaged}`. Export the file again, and do not save it there."
        )


def about_totals(lines: Lines) -> Iterator[Advice]:
    def is_a_total(place: int) -> bool:
        labels = [text for role in ("product_id", "description", "name") if (text := lines.texts(role)[place])]
        if labels:
            return all(re.match(TOTAL_LABEL, label) for label in labels)
        return lines.has("product_id") and bool(re.search(TOTAL_OF_A_GROUP, lines.texts("invoice_id")[place]))

    if totals := lines.where(is_a_total):
        yield Advice(f"A row that is labelled as a total does not count, which leaves out {lines.counted(totals)}.")


def about_future_dates(lines: Lines) -> Iterator[Advice]:
    latest = datetime.now(UTC).replace(tzinfo=None) + lines.feed.future_margin
    for role in ("sold_at", "moved_at", "shipped_at", *["delivered_at"] * (lines.feed.kind == "shipments")):
        if late := [p for p, time in enumerate(lines.times(role)) if isinstance(time, datetime) and time > latest]:
            yield Advice(f"A date in the future{lines.example(role, late)} would reject {lines.counted(late)}.")


def about_zero_and_less(lines: Lines) -> Iterator[Advice]:
    feed = lines.feed

    def price(place: int) -> Decimal | None:
        """Only its sign is of use. A price that is worked out from an amount has any discount added back."""
        stated, amount = lines.number("unit_price", place), lines.number("amount", place)
        if stated is not None or amount is None or (lines.has("unit_price") and not lines.is_known("unit_price")):
            return stated
        return abs(amount) + lines.size("discount", place) + lines.size("discount_rate", place)

    def is_negative(place: int) -> bool:
        is_coupon = (lines.number("unit_price", place) or 0) < 0
        has_a_minus = any((lines.number(role, place) or 0) < 0 for role in ("quantity", *["amount"] * (not is_coupon)))
        return has_a_minus and not lines.is_cancellation[place]

    if none := lines.where(lambda place: lines.number("quantity", place) == 0):
        yield Advice(f"A quantity of zero would reject {lines.counted(none)}.")
    if huge := lines.where(lambda place: lines.worth(place) >= 10**14):
        yield Advice(f"An amount of over 14 digits would reject {lines.counted(huge)}.")
    if feed.negative_quantity == "reject" and (negative := lines.where(is_negative)):
        finding = f"A negative quantity or amount outside a return's invoice would reject {lines.counted(negative)}."
        yield Advice(f"{finding} Are they returns?", "negative_quantity", "return", is_open=True)
    if feed.zero_price == "reject" and (free := lines.where(lambda place: price(place) == 0)):
        finding = f"A price of zero would reject {lines.counted(free)}. Are they gifts, whose units should count?"
        yield Advice(finding, "zero_price", "keep", is_open=True)
    if feed.negative_price == "reject" and (coupons := lines.where(lambda place: (price(place) or 0) < 0)):
        finding = f"A negative price would reject {lines.counted(coupons)}. Are they coupons, to be taken off revenue?"
        yield Advice(finding, "negative_price", "discount", is_open=True)
    if high := lines.where(lambda place: lines.size("discount_rate", place) > 1):
        yield Advice(
            f"A DiscountRate above 100%{lines.example('discount_rate', high)} would reject {lines.counted(high)}."
        )


def about_orders_amounts(lines: Lines) -> Iterator[Advice]:
    roles = [*filter(lines.is_known, ORDER_AMOUNTS)]
    orders = grouped(lines.places, invoices(lines).__getitem__).values() if roles else ()
    for role in roles:
        if differing := [
            p for order in orders if len({lines.number(role, p) or 0 for p in order} - {0}) > 1 for p in order
        ]:
            finding = f"An invoice with different values of {lines.names[role]} would be rejected"
            yield Advice(f"{finding}: {lines.counted(differing)}. If each is its line's own, map it as the line's.")

    def is_overdrawn(order: list[int]) -> bool:
        worth = [lines.number("amount", place) or lines.gross(place) for place in order]
        discount = max(lines.size("order_discount", place) for place in order)
        return None not in worth and discount > sum(abs(value) for value in worth if value)

    if above := [place for order in filter(is_overdrawn, orders) for place in order]:
        yield Advice(f"An OrderDiscount above its order's worth would reject {lines.counted(above)}.")
    if lines.feed.prices_include_tax is True and not (lines.has("tax") or lines.has("order_tax")):
        is_unknown = lines.has("tax_rate") and not lines.is_known("tax_rate")
        rates = (lines.number("tax_rate", place) for place in lines.places)
        if not is_unknown and (untaxed := [p for p, rate in enumerate(rates) if rate is None or not 0 <= rate <= 1]):
            yield Advice(f"Prices include tax, and having no tax or tax rate would reject {lines.counted(untaxed)}.")


def about_stock_changes(lines: Lines) -> Iterator[Advice]:
    def is_impossible(place: int) -> bool:
        written, change = lines.texts("movement_type")[place].upper(), lines.number("quantity_change", place)
        kind = lines.feed.movement_types.get(written, written)
        return change is not None and (
            (change == 0 and kind != "COUNT") or (change < 0 and kind in ("INWARD", "COUNT"))
        )

    if lines.is_known("movement_type") and (impossible := lines.where(is_impossible)):
        yield Advice(f"A movement of zero, or a negative receipt or count, would reject {lines.counted(impossible)}.")


def about_deliveries(lines: Lines) -> Iterator[Advice]:
    def is_early(place: int) -> bool:
        shipped, delivered = lines.times("shipped_at")[place], lines.times("delivered_at")[place]
        if not (isinstance(shipped, datetime) and isinstance(delivered, datetime)):
            return False
        return delivered < shipped and delivered != datetime.combine(shipped.date(), datetime.min.time())

    if early := lines.where(is_early):
        yield Advice(f"A delivery before its shipping would reject {lines.counted(early)}.")
