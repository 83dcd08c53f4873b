"""What a sales line is worth: its sign, its discount and its currency."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.notation.currencies import signs_of
from retail_lake.notation.numbers import AS_A_FRACTION
from retail_lake.notation.text import EMPTY_WORDS
from retail_lake.silver.records import has_fault, is_unreadable
from retail_lake.silver.shaping import AMOUNTS, amounts_read
from retail_lake.silver.values.layers import Reading, with_sql
from retail_lake.silver.values.numbers import (
    NUMBER,
    SHARE,
    amounts,
    are_foreign,
    as_fraction,
    costs,
    numbers,
    rounded,
    signs_by_currency,
    signs_in,
)
from retail_lake.silver.values.text import narrowed, says_nothing

_GROSS = rounded("abs(quantity) * unit_price")
MONEY = ("quantity", "unit_price", "amount", "discount")


def with_marks_noted(lines: DataFrame, feed: Feed, given: Collection[str]) -> DataFrame:
    """Before the text is read as numbers: note its currency signs, and take a discount of `10%` for a rate."""
    noted = {"currency": f"'{feed.currency}'", "_signs": "''"}
    if money := [*(role for role in AMOUNTS if role in given), *amounts_read(feed)]:
        noted["_signs"] = signs_in(*money)
    if "currency" in given:
        is_blank = says_nothing("currency", EMPTY_WORDS)
        noted["currency"] = f"IF({is_blank}, '{feed.currency}', upper({narrowed('currency')}))"
    if "unit_cost" in given:
        noted["_cost_signs"] = signs_in("unit_cost")
    if "tax_rate" in given:
        noted["tax_rate"] = as_fraction("tax_rate")
    if "discount_rate" in given:
        is_percentage = f"discount RLIKE {literal(AS_A_FRACTION[0])}"
        rate = f"IF({is_percentage}, discount, discount_rate)"
        noted["_has_rate"] = f"NOT {says_nothing(rate, EMPTY_WORDS)}"
        noted |= {"discount": f"IF({is_percentage}, NULL, discount)", "discount_rate": as_fraction(rate)}
    return with_sql(lines, **noted)


def readings(feed: Feed) -> list[Reading]:
    return [
        numbers(feed, "quantity", "unit_price", "tax_rate"),
        amounts(feed, "amount", "discount"),
        amounts(feed, "discount_rate", kind=SHARE),
        costs(feed, "unit_cost"),
    ]


def with_currency(lines: DataFrame, feed: Feed, given: Collection[str]) -> DataFrame:
    """A row whose currency is in doubt is listed under the feed's, and is rejected."""
    is_a_code = "currency RLIKE '^[A-Z]{3}$'"
    own = signs_by_currency("currency") if "currency" in given else literal(signs_of(feed.currency))
    checks = {"_has_no_code": f"NOT {is_a_code}", "_has_foreign_sign": f"{is_a_code} AND {are_foreign('_signs', own)}"}
    if "unit_cost" in given:
        checks["unit_cost"] = f"IF({are_foreign('_cost_signs', own)}, NULL, unit_cost)"
        checks["unit_cost_fault"] = f"IF({are_foreign('_cost_signs', own)}, 'invalid', unit_cost_fault)"
    return with_sql(lines, currency=f"IF({is_a_code}, currency, '{feed.currency}')", **checks)


def is_written_as_a_return() -> str:
    """Tills put the minus sign on the quantity or on the amount. A price or a discount can explain the second."""
    is_explained = "unit_price < 0 OR abs(discount) > quantity * unit_price"
    return f"quantity < 0 OR quantity > 0 AND amount < 0 AND NOT coalesce({is_explained}, false)"


def _with_discount_as_money(lines: DataFrame) -> DataFrame:
    """A discount that is given as money wins over a rate."""
    rate = "IF(abs(discount_rate) <= 1, abs(discount_rate), NULL)"
    before = rounded(f"abs(amount) / nullif(1 - {rate}, 0)")
    by_rate = f"""CASE
        WHEN amount IS NULL THEN {rounded(f"{_GROSS} * {rate}")}
        WHEN unit_price IS NULL THEN {rounded(f"{before} - abs(amount)")}
    END"""
    has_bad_rate = f"_has_rate AND {rate} IS NULL"
    return with_sql(
        lines,
        discount=f"IF(discount != 0 OR discount_rate IS NULL, discount, {by_rate})",
        discount_rate_fault=f"IF({has_bad_rate}, 'invalid', NULL)",
        _has_bad_discount=f"amount IS NULL AND (discount_fault <=> 'invalid' "
        f"OR coalesce(discount, 0) = 0 AND ({has_bad_rate}))",
    )


def with_amounts(lines: DataFrame, feed: Feed, given: Collection[str]) -> DataFrame:
    """amount = quantity * unit_price - discount, all but the price negative on a return. A line's own amount wins."""
    sign = "IF(is_return OR quantity < 0, -1, 1)"
    off = "coalesce(abs(discount), 0)"
    stated = "IF(is_return, abs(amount), amount)"
    lines = _with_discount_as_money(lines) if "discount_rate" in given else with_sql(lines, _has_bad_discount="false")
    lines = with_sql(
        lines,
        quantity="IF(is_return, -abs(quantity), quantity)",
        amount=f"try_cast(coalesce({stated}, {_GROSS} - {off}) * {sign} AS {NUMBER})",
        discount=f"try_cast(coalesce(abs(discount), greatest({_GROSS} - abs(amount), 0)) * {sign} AS {NUMBER})",
        unit_price=f"coalesce(unit_price, {rounded(f'({stated} + {off}) / abs(IF(quantity = 0, NULL, quantity))')})",
        _has_price="unit_price IS NOT NULL OR amount IS NOT NULL",
        _has_unit_price="unit_price IS NOT NULL",
        _has_own_amount="amount IS NOT NULL",
        _is_coupon="false",
    )
    return _with_coupons(lines) if feed.negative_price == "discount" else lines


def _with_coupons(lines: DataFrame) -> DataFrame:
    """A line with a negative price is all discount: it takes money off its order, and moves no goods."""
    is_coupon = "coalesce(unit_price < 0 AND IF(is_return, amount > 0, amount < 0 AND quantity > 0), false)"
    return with_sql(
        lines,
        _is_coupon=is_coupon,
        quantity=f"IF({is_coupon}, {rounded('0')}, quantity)",
        discount=f"IF({is_coupon}, -amount, discount)",
    )


def rules(feed: Feed) -> list[Rule]:
    no_price = ~F.col("_has_price") & is_unreadable("unit_price") & is_unreadable("amount")
    of_the_catalogue = []
    if feed.price_from_catalogue:
        no_price &= ~F.col("_waits_for_a_price")
        of_the_catalogue = [
            Rule("missing_price", F.expr("_waits_for_a_price AND sold_at IS NOT NULL")),
            Rule("mixed_currencies", F.col("_mixes_currencies")),
        ]
    is_priced = "unit_price >= 0" if feed.zero_price == "keep" else "unit_price > 0"
    overflows = F.expr(
        "_has_price AND quantity != 0 AND (amount IS NULL OR unit_price IS NULL) "
        "OR amount IS NOT NULL AND fx_rate IS NOT NULL AND reporting_amount IS NULL"
    )
    return [
        Rule("invalid_quantity", is_unreadable("quantity")),
        Rule("zero_quantity", F.expr("quantity = 0 AND NOT _is_coupon")),
        Rule("negative_quantity", F.expr("quantity < 0 AND NOT is_return")),
        Rule("invalid_price", no_price),
        *of_the_catalogue,
        Rule("non_positive_price", F.expr(f"NOT ({is_priced} OR _is_coupon)")),
        Rule("invalid_amount", F.col("_has_price") & has_fault("invalid", "amount")),
        Rule("invalid_discount", F.col("_has_bad_discount")),
        Rule(
            "amount_has_wrong_sign",
            F.expr(f"{is_priced} AND (quantity > 0 AND amount < 0 OR quantity < 0 AND amount > 0)"),
        ),
        Rule("ambiguous_number", has_fault("ambiguous", *MONEY)),
        Rule("value_too_large", has_fault("too_large", *MONEY) | overflows),
        Rule("invalid_currency", F.col("_has_no_code")),
        Rule("wrong_currency", F.col("_has_foreign_sign")),
        Rule("missing_fx_rate", F.expr("fx_rate IS NULL AND sold_at IS NOT NULL AND NOT _has_no_code")),
    ]
