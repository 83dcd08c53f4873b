"""Tax, and the amounts that an export gives for a whole order: shared among the lines that count, to the last digit."""

from collections.abc import Collection, Sequence

from retail_lake.config import Feed
from retail_lake.config.kinds import ORDER_AMOUNTS, RARE
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver.invoices import INVOICE
from retail_lake.silver.records import WARNINGS, has_fault
from retail_lake.silver.values.layers import read_all, with_sql
from retail_lake.silver.values.numbers import NO_NUMBER, NUMBER, amounts, rounded

ORDER = "PARTITION BY feed, invoice_id, _scope"
# By values alone, so that the line which gets an odd hundredth of a penny does not depend on the order of arrival.
IN_TURN = f"{ORDER} ORDER BY is_return, sold_at, product_id, line_id, store, line_seq"
SO_FAR = f"{IN_TURN} ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"


def with_tax_and_order_amounts(lines: DataFrame, feed: Feed, roles: Sequence[str]) -> tuple[DataFrame, list[Rule]]:
    """Read `roles`, those of the rare columns that the feed has, and give the rules for them."""
    includes_tax = "prices_include_tax" if feed.tax_condition else str(bool(feed.prices_include_tax))
    defaults = {role: NO_NUMBER for role in RARE if role not in roles} | {"prices_include_tax": includes_tax}
    if not roles and not feed.prices_include_tax:
        return with_sql(lines, **defaults), []
    has_no_amounts = " AND ".join(f"{role} IS NULL" for role in ("tax", "order_tax"))
    lines = with_sql(with_sql(lines, **defaults), _has_no_tax_column=has_no_amounts)
    has_rate = "coalesce(tax_rate >= 0 AND tax_rate < 1, false)"
    rules = [Rule("missing_tax", F.expr(f"prices_include_tax AND _has_no_tax_column AND NOT {has_rate}"))]
    if not roles:
        return lines, rules
    of_the_order = [role for role in roles if role in ORDER_AMOUNTS]
    is_a_line = "_fault IS NULL AND NOT _is_total"
    stated = {role: f"IF({is_a_line}, abs({role}), NULL)" for role in of_the_order}
    # Exports write an order's amount on one line, with blanks or zeros on the others, or else on every line.
    differs = [f"min(nullif({sql}, 0)) OVER ({INVOICE}) < max({sql}) OVER ({INVOICE})" for sql in stated.values()]
    # Any other line below zero is rejected, and must not take the order's good lines with it.
    sold = f"sum(IF({is_a_line} AND NOT is_return AND (amount >= 0 OR _is_coupon), amount, NULL)) OVER ({INVOICE})"
    lines = with_sql(
        read_all(lines, amounts(feed, *roles)),
        **{role: f"max({sql}) OVER ({INVOICE})" for role, sql in stated.items()},
        tax="IF(is_return != _is_coupon, -abs(tax), abs(tax))",
        _amounts_differ=" OR ".join(differs) or "false",
        _sold=sold if "order_discount" in roles else NO_NUMBER,
    )
    return lines, [
        *rules,
        Rule("ambiguous_order_amount", has_fault("ambiguous", *roles)),
        Rule("invalid_order_amount", has_fault("invalid", *roles) | has_fault("too_large", *roles)),
        Rule("order_amounts_differ", F.col("_amounts_differ")),
        Rule("discount_above_order", F.expr("order_discount > _sold")),
    ]


def needs_settling(feed: Feed, roles: Collection[str]) -> bool:
    return bool(feed.prices_include_tax or RARE.keys() & set(roles))


def _part(total: str, part: str, whole: str) -> str:
    """total * part / whole. Engines divide decimals differently but doubles alike; the whole gives just `total`."""
    total, part, whole = (f"CAST(CAST({sql} * 10000 AS BIGINT) AS DOUBLE)" for sql in (total, part, whole))
    units = f"floor({total} * ({part} / nullif({whole}, 0)) + 0.5D)"
    return f"CAST(CAST({units} AS DECIMAL(19,0)) * 0.0001 AS {NUMBER})"


def _share(total: str) -> str:
    """The difference of two running totals, so that the shares add up."""
    return f"({_part(total, '_so_far', '_whole')} - {_part(total, '(_so_far - _weight)', '_whole')})"


def _with_weights(lines: DataFrame) -> DataFrame:
    """An order's amounts are those last stated for it, and go to its sale lines, or else to its returns."""
    # A coupon is the only line that counts and has no quantity.
    claim = "CASE WHEN quantity = 0 THEN 2 WHEN is_return THEN 1 ELSE 0 END"
    latest = f"{ORDER} ORDER BY place, source_row ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
    lines = with_sql(
        lines,
        **{role: f"last_value({role}) IGNORE NULLS OVER ({latest})" for role in ORDER_AMOUNTS},
        _shares=f"{claim} = min({claim}) OVER ({ORDER})",
        _has_line_tax=f"count(tax) OVER ({ORDER}) > 0",
    )
    is_free = f"sum(IF(_shares, abs(amount), 0)) OVER ({ORDER}) = 0"
    lines = with_sql(
        lines, _weight=f"CAST(CASE WHEN NOT _shares THEN 0 WHEN {is_free} THEN 1 ELSE abs(amount) END AS {NUMBER})"
    )
    return with_sql(lines, _so_far=f"sum(_weight) OVER ({SO_FAR})", _whole=f"sum(_weight) OVER ({ORDER})")


def with_shares(lines: DataFrame) -> DataFrame:
    """`amount` loses its share of the order's discount, and any tax that is in it."""
    sign = "IF(is_return, -1, 1)"
    discount = f"coalesce({_share('order_discount')} * {sign}, 0)"
    lines = with_sql(
        _with_weights(lines), amount=rounded(f"amount - {discount}"), discount=rounded(f"discount + {discount}")
    )
    tax = f"""CASE
        WHEN _has_line_tax THEN tax
        WHEN order_tax IS NOT NULL THEN {rounded(f"{_share('order_tax')} * {sign}")}
        WHEN prices_include_tax AND tax_rate >= 0 THEN {rounded(f"amount - {rounded('amount / (1 + tax_rate)')}")}
    END"""
    lines = with_sql(with_sql(lines, tax=tax), amount=rounded("amount - IF(prices_include_tax, coalesce(tax, 0), 0)"))
    return with_sql(lines, reporting_amount=rounded("amount * fx_rate"))


def refunds(lines: DataFrame, extras: Sequence[str] = ()) -> DataFrame:
    """A return for each order with a refund. It names no product, and has the time and place of the order's first line.

    A refund is money paid back, tax included. What is more than the goods cost was for shipping, which is not revenue.
    """
    sold = with_sql(
        lines.where("order_refund > 0 AND NOT is_return"),
        _net=f"sum(amount) OVER ({ORDER})",
        _paid=rounded(f"sum(amount + coalesce(tax, 0)) OVER ({ORDER})"),
        _place=f"row_number() OVER ({IN_TURN})",
    ).where("_place = 1 AND _paid > 0")
    back = "least(order_refund, _paid)"
    sold = with_sql(sold, amount=rounded(f"-{_part(back, '_net', '_paid')}"))
    no_text = ("product_id", "description", "bad_values", WARNINGS)
    return with_sql(
        sold.withColumns({name: F.lit(None).cast("string") for name in (*no_text, *extras)}),
        # No id that is read has small letters.
        line_id="'refund'",
        line_seq="1",
        **dict.fromkeys(("is_return", "is_order_refund"), "true"),
        is_product="false",
        quantity=rounded("-1"),
        unit_price="-amount",
        tax=rounded(f"-{back} - amount"),
        reporting_amount=rounded("amount * fx_rate"),
        **dict.fromkeys(("discount", "landed_amount"), rounded("0")),
        **dict.fromkeys(("unit_cost", "reporting_cost", "stock_level", "tax_rate"), NO_NUMBER),
    )


def settled(lines: DataFrame, feeds: Sequence[str], extras: Sequence[str] = ()) -> DataFrame:
    """Of accepted lines: those of `feeds` with their shares and refunds, and the others as they are."""
    is_theirs, columns = F.col("feed").isin(list(feeds)), [*map(quoted, lines.columns)]
    shared = with_shares(lines.where(is_theirs))
    return lines.where(~is_theirs).union(shared.select(*columns)).union(refunds(shared, extras).select(*columns))
