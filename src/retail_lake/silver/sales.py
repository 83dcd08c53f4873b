"""Sales: one row per invoice line, from the web shops and the tills."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.config.kinds import RARE
from retail_lake.intake.formats.personal import hashed
from retail_lake.lakehouse.frames.keys import dimension_key
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.silver import invoices, line_amounts, orders
from retail_lake.silver.records import (
    ROW,
    TOTAL_ROW,
    Lookups,
    Sameness,
    SilverTable,
    checked,
    has_fault,
    is_a_groups_total,
    is_a_total,
    is_in_the_future,
    is_unreadable,
)
from retail_lake.silver.values.layers import read_all, with_sql
from retail_lake.silver.values.numbers import NUMBER, numbers, rounded
from retail_lake.silver.values.places import COUNTRY, cities, with_known_country
from retail_lake.silver.values.text import identifier, ids, is_damaged, optional_ids, texts
from retail_lake.silver.values.times import times

OPTIONAL = ("discount", "discount_rate", "unit_price", "unit_cost", "stock_level", "tax_rate", "delivered_at")


def with_values(lines: DataFrame, feed: Feed, lookups: Lookups, given: Collection[str]) -> DataFrame:
    return read_all(
        with_known_country(lines, lookups.countries) if "country" in given else lines,
        ids("invoice_id", "product_id"),
        optional_ids("line_id", "customer_id", "store", "cashier_id", "pay_mode"),
        texts("description"),
        *line_amounts.readings(feed),
        numbers(feed, "stock_level"),
        times(feed, "sold_at", "delivered_at"),
        cities("city"),
        COUNTRY,
        given=given,
    )


def _known_customer(feed: Feed) -> str:
    """A feed that keeps only a hash of its customers has one for the anonymous too."""
    written = [*feed.anonymous_customers, *(map(hashed, feed.anonymous_customers) if feed.personal_columns else ())]
    is_anonymous = " OR ".join(f"customer_id = {identifier(literal(text))}" for text in written)
    return f"IF({is_anonymous}, NULL, customer_id)" if written else "customer_id"


def with_defaults(lines: DataFrame, feed: Feed) -> DataFrame:
    return with_sql(
        lines,
        store=invoices.store_of(feed),
        customer_id=_known_customer(feed),
        cashier_id="IF(startswith(cashier_id, 'ERR_'), NULL, cashier_id)",
    )


def with_orders(lines: DataFrame, feed: Feed) -> DataFrame:
    """A return is a line of a return's invoice, whatever its sign, or where the feed allows it a negative line."""
    is_return = invoices.is_cancellation(feed)
    if feed.negative_quantity == "return":
        is_return += f" OR {line_amounts.is_written_as_a_return()}"
    scope = invoices.scope_of(feed, at="IF(sold_at > _latest_credible, NULL, sold_at)")
    return with_sql(
        lines,
        is_return=f"coalesce({is_return}, false)",
        order_id=invoices.order_id_of(feed),
        _scope=scope,
        _invoice=invoices.invoice_of("invoice_id", scope),
    )


def with_totals_marked(lines: DataFrame, has_line_amounts: bool) -> DataFrame:
    """A total is known by its label. One with none names no product, and has the sum of its invoice's other lines."""
    is_total = f"{is_a_total('product_id', 'description')} OR {is_a_groups_total('invoice_id', lacking='product_id')}"
    if has_line_amounts:
        whole = f"OVER ({invoices.INVOICE})"
        # Beside a single line, an item with no code may just cost the same, unless it lacks a price too.
        fewest = f"IF(NOT _has_unit_price AND max(IF(_has_unit_price, 1, 0)) {whole} = 1, 1, 2)"
        is_total += f""" OR coalesce(
            _has_own_amount AND product_id IS NULL AND description IS NULL
            AND count(product_id) {whole} >= {fewest}
            AND amount * 2 = sum(amount) {whole} AND (quantity IS NULL OR quantity * 2 = sum(quantity) {whole}),
            false)"""
    return with_sql(lines, _is_total=is_total)


def with_reporting_amounts(lines: DataFrame, lookups: Lookups) -> DataFrame:
    return with_sql(
        lookups.exchange.with_rate(lines, "sold_at"),
        reporting_amount=rounded("amount * fx_rate"),
        reporting_cost=rounded(f"{rounded('quantity * unit_cost')} * fx_rate"),
    )


def rules() -> list[Rule]:
    return [
        Rule("missing_invoice", F.col("invoice_id").isNull()),
        Rule("damaged_id", F.expr(is_damaged("invoice_id", "line_id", "product_id", "customer_id"))),
        Rule("invalid_date", is_unreadable("sold_at")),
        Rule("ambiguous_date", has_fault("ambiguous", "sold_at")),
        Rule("future_date", is_in_the_future("sold_at")),
    ]


def _with_worth(lines: DataFrame) -> DataFrame:
    """A reject claims no worth that is in doubt, and a total is no money of its own in any currency."""
    is_in_doubt = f"_has_no_code OR _has_foreign_sign OR reasons = '{TOTAL_ROW}'"
    return with_sql(
        lines,
        amount=f"IF({is_in_doubt}, NULL, amount)",
        landed_amount=f"IF({is_in_doubt}, NULL, try_cast(amount + discount AS {NUMBER}))",
        currency=f"IF(reasons = '{TOTAL_ROW}', NULL, currency)",
    )


def parse(lines: DataFrame, feed: Feed, lookups: Lookups, given: Collection[str]) -> DataFrame:
    given = {*given, *["discount_rate"] * ("discount" in given)}
    lines = with_values(line_amounts.with_marks_noted(lines, feed, given), feed, lookups, given)
    lines = with_orders(line_amounts.with_currency(with_defaults(lines, feed), feed, given), feed)
    lines = with_totals_marked(line_amounts.with_amounts(lines, feed, given), has_line_amounts="amount" in given)
    lines, of_the_order = orders.with_tax_and_order_amounts(lines, feed, [role for role in RARE if role in given])
    all_rules = [*rules(), *line_amounts.rules(feed), *of_the_order]
    lines = checked(with_reporting_amounts(lines, lookups), feed, all_rules, OPTIONAL, is_total="_is_total")
    namespace, customer = F.lit(feed.customer_namespace), F.col("customer_id")
    is_product = ~F.col("product_id").isin(*feed.non_product_codes) if feed.non_product_codes else F.lit(True)
    return _with_worth(lines).withColumns(
        {
            "is_product": F.col("product_id").isNotNull() & is_product & ~F.col("_is_coupon"),
            "is_order_refund": F.lit(False),
            "channel": F.lit(feed.kind),
            "customer_source": F.when(customer.isNotNull(), namespace),
            "person_key": F.when(customer.isNotNull(), dimension_key(namespace, customer)),
        }
    )


TABLE = SilverTable(
    "silver/sales",
    kinds=("web", "pos"),
    parse=parse,
    columns=(
        *("channel", "store", "invoice_id", "order_id", "line_id", "sold_at", "product_id", "description"),
        *("is_return", "quantity", "unit_price", "discount", "amount", "unit_cost", "tax_rate"),
        *("currency", "fx_rate", "reporting_amount", "reporting_cost"),
        *("customer_source", "customer_id", "person_key", "city", "country"),
        *("pay_mode", "cashier_id", "stock_level", "delivered_at"),
        *("is_product", "is_order_refund", "landed_amount", *orders.COLUMNS, "_scope"),
    ),
    sameness=Sameness(
        facts=("invoice_id", "product_id", "sold_at", "quantity", "unit_price", "store", "customer_id"),
        scope="_scope",
        line="coalesce(concat('line ', line_id), concat('product ', product_id), '')",
        occasion="IF(line_id IS NULL, concat(CAST(unix_micros(sold_at) AS STRING), ' ', coalesce(store, '')), _scope)",
        has_own_id="line_id IS NOT NULL",
        steady={"store": "upper(store)", "day": "CAST(sold_at AS DATE)", "product": "product_id"},
    ),
    occurred_at="sold_at",
    # An order's refund has the lineage of one of its lines.
    key=(*ROW, "is_order_refund"),
)
