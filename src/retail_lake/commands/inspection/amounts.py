"""Whether a sample's discounts and line amounts would give the revenue that the file means."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Literal

from retail_lake.commands.inspection.advice import Advice
from retail_lake.commands.inspection.lines import Lines, Number, is_percentage
from retail_lake.commands.inspection.matching import as_name, without_column
from retail_lake.notation.numbers import foreign_signs

Meaning = Literal["money", "fraction", "percent"]
# What a discount takes off a line of some worth.
TAKEN_OFF: dict[Meaning, Callable[[Decimal, Decimal], Decimal]] = {
    "money": lambda discount, worth: discount,
    "fraction": lambda discount, worth: discount * worth,
    "percent": lambda discount, worth: discount * worth / 100,
}
DISCOUNT = re.compile(r"(?i)discount|(?<![a-z])disc(?![a-z])|rebate|markdown|voucher|coupon")
SAYS_RATE = re.compile(r"(?i)%|percent|pct|rate")
SAYS_MONEY = re.compile(r"(?i)amount|amt|value")
SAYS_ORDER = re.compile(r"(?i)order|invoice|bill|basket|total")
PENNY = Decimal("0.01")


def _agrees(lines: Lines, place: int, taken_off: Decimal) -> bool | None:
    """Whether the line's amount is its quantity times its price, less that. A price may have been rounded."""
    gross, amount, quantity = lines.gross(place), lines.number("amount", place), lines.number("quantity", place)
    if gross is None or amount is None or quantity is None:
        return None
    return abs(abs(abs(gross) - taken_off) - abs(amount)) <= PENNY * max(Decimal(1), abs(quantity) / 2)


def _shown_by_amounts(lines: Lines, discounts: dict[int, Decimal]) -> Meaning | None:
    def fits(meaning: Meaning) -> bool:
        taken_off = {p: TAKEN_OFF[meaning](value, lines.worth(p)) for p, value in discounts.items()}
        return {_agrees(lines, place, off) for place, off in taken_off.items()} - {None} == {True}

    return next(filter(fits, TAKEN_OFF), None)


def _meaning(lines: Lines, header: str, discounts: dict[int, Decimal]) -> Meaning | None:
    """None where the file does not show it."""
    texts, largest = {lines.sample.values(header)[place] for place in discounts}, max(discounts.values())
    if all(map(is_percentage, texts)):
        return "fraction"
    if any(is_percentage(text) or foreign_signs(text, currency="") for text in texts):
        return "money"  # LineDiscount takes both 5 and 5%.
    if shown := _shown_by_amounts(lines, discounts):
        return shown
    if SAYS_RATE.search(header) and largest <= 100:
        return "fraction" if largest < 1 else "percent" if largest > 1 else None
    if SAYS_MONEY.search(header):
        return "money"
    return "fraction" if largest < 1 else None


def _as_percent(header: str) -> dict[str, str]:
    return {"DiscountRate": f"{as_name(header)} / 100"}


def _given(values: Sequence[Number]) -> dict[int, Decimal]:
    return {place: abs(value) for place, value in enumerate(values) if isinstance(value, Decimal) and value}


def _about_a_discount(lines: Lines, header: str, discounts: dict[int, Decimal]) -> Advice:
    example = f"`{header}`, such as `{lines.sample.values(header)[min(discounts)]}`,"
    match _meaning(lines, header, discounts):
        case "fraction":
            finding = f"{example} is taken as a share of the price. If it is money, map it as LineDiscount instead."
            return Advice(finding, "columns", {"DiscountRate": header})
        case "percent":
            return Advice(f"{example} is taken as a percentage of the price.", "derive", _as_percent(header))
        case "money" | None if SAYS_ORDER.search(header):
            finding = (
                f"{example} is not taken off revenue. Is it a whole order's discount, or each line's (LineDiscount)?"
            )
            return Advice(finding, "columns", {"OrderDiscount": header}, is_open=True)
        case "money" if _shown_by_amounts(lines, discounts) or not _may_be_an_orders(lines, header):
            return Advice(f"{example} is taken as money off its line.", "columns", {"LineDiscount": header})
        case None if max(discounts.values()) <= 100 and all(value * 2 % 1 == 0 for value in discounts.values()):
            finding = f"{example} is not taken off revenue. Is it a percentage? If it is money, map it as LineDiscount."
            return Advice(finding, "derive", _as_percent(header), is_open=True)
    finding = f"{example} is not taken off revenue. Is it money off each line, or a whole order's (OrderDiscount)?"
    return Advice(finding, "columns", {"LineDiscount": header}, is_open=True)


def _may_be_an_orders(lines: Lines, header: str) -> bool:
    """An order's own amount never has two values in one invoice."""
    pairs = {*zip(lines.ids("invoice_id"), lines.sample.values(header), strict=True)}
    invoices = [invoice for invoice, text in pairs if text]
    return len(invoices) == len({*invoices}) and len({*lines.ids("invoice_id")}) < len(lines.places)


def about_discounts(lines: Lines) -> Iterator[Advice]:
    rates = _given(lines.numbers("discount_rate")).values()
    if "discount_rate" in lines.headers and 1 < max(rates, default=0) <= 100:
        header = lines.headers["discount_rate"]
        if not any(map(is_percentage, lines.sample.values(header))):
            finding = (
                f"`{header}` has rates above 1, such as {max(rates).normalize():f}, so it is taken as a percentage."
            )
            yield Advice("", "columns", {"DiscountRate": None})
            yield Advice(finding, "derive", _as_percent(header))
    has_one = any(map(lines.has, ("discount", "discount_rate", "order_discount")))
    for header in filter(DISCOUNT.search, () if lines.feed.preset else lines.unused):
        discounts = _given(lines.read_numbers(lines.sample.values(header)))
        if discounts and not has_one:
            has_one = True
            yield _about_a_discount(lines, header, discounts)
        elif discounts or not (has_one or lines.sample.distinct([header]) == [] or "code" in header.lower()):
            yield Advice(f"`{header}` is not taken off revenue. If it should be, use it in `columns` or `derive`.")


def _taken_off(lines: Lines, place: int) -> Decimal:
    worth, discount = lines.worth(place), lines.size("discount", place)
    if is_percentage(lines.texts("discount")[place]):
        return discount * worth
    return discount or lines.size("discount_rate", place) * worth


def about_line_amounts(lines: Lines, is_guessed: bool) -> Iterator[Advice]:
    """Where the file's own header or the settings name LineAmount, it stays until the user says otherwise."""
    if "amount" not in lines.headers or not lines.is_known("unit_price"):
        return
    header = lines.headers["amount"]
    if differing := {p: off for p in lines.places if _agrees(lines, p, off := _taken_off(lines, p)) is False}:
        change = sum(lines.size("amount", p) - lines.worth(p) + off for p, off in differing.items())
        finding = (
            f"`{header}` is not quantity times price, less any discount, on {lines.counted([*differing])}. "
            f"Going by it gives {abs(change):,.2f} {'more' if change > 0 else 'less'}."
        )
        if is_guessed:
            yield from without_column(lines.feed, lines.sample.fields, "LineAmount")
            yield Advice(f"{finding} Is it what was paid?", "columns", {"LineAmount": header}, is_open=True)
        elif "LineAmount" not in lines.feed.columns:
            yield Advice(f"{finding} It wins, unless it is left out.", "derive", {"LineAmount": "NULL"}, is_open=True)
        else:
            yield Advice(f"{finding} It wins, unless it is taken out of `columns`.")


def about_overdrawn_lines(lines: Lines) -> Iterator[Advice]:
    unstated = (place for place in lines.places if lines.number("amount", place) is None)
    rated = (place for place in unstated if lines.size("discount_rate", place) <= 1)
    if above := [p for p in rated if (gross := lines.gross(p)) and _taken_off(lines, p) > abs(gross)]:
        yield Advice(f"A discount above its line's worth would reject {lines.counted(above)}.")
