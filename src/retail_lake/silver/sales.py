"""Sales, from the web shops and the tills."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.config.kinds import RARE
from retail_lake.intake.formats.personal import hashed
from retail_lake.lakehouse.frames.keys import dimension_key
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.lakehouse.tables.declaration import Field, Flag, Int, Long, Number, Personal, Text, Timestamp
from retail_lake.silver import catalogue, invoices, line_amounts, orders, stores
from retail_lake.silver.records import (
    OF_A_TIMED_ROW,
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
from retail_lake.silver.values.exchange import RATE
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
    lines = (
        lines.transform(line_amounts.with_marks_noted, feed, given)
        .transform(with_values, feed, lookups, given)
        .transform(with_defaults, feed)
        .transform(line_amounts.with_currency, feed, given)
    )
    rare = [role for role in RARE if role in given]
    if feed.price_from_catalogue:
        lines = catalogue.with_prices(lines, lookups.partners["products"], ["discount", "unit_cost", *rare])
    lines = (
        lines.transform(with_orders, feed)
        .transform(line_amounts.with_amounts, feed, given)
        .transform(with_totals_marked, has_line_amounts="amount" in given)
    )
    lines, of_the_order = orders.with_tax_and_order_amounts(lines, feed, rare)
    all_rules = [*rules(), *line_amounts.rules(feed), *of_the_order]
    lines = lines.transform(with_reporting_amounts, lookups).transform(checked, feed, all_rules, OPTIONAL, "_is_total")
    namespace, customer = F.lit(feed.customer_namespace), F.col("customer_id")
    is_product = ~F.col("product_id").isin(*feed.non_product_codes) if feed.non_product_codes else F.lit(True)
    lines = lines.transform(_with_worth).withColumns(
        {
            "is_product": F.col("product_id").isNotNull() & is_product & ~F.col("_is_coupon"),
            "is_order_refund": F.lit(False),
            "channel": F.lit(feed.kind),
            "customer_source": F.when(customer.isNotNull(), namespace),
            "person_key": F.when(customer.isNotNull(), dimension_key(namespace, customer)),
        }
    )
    return stores.with_stores(lines, lookups.partners["stores"]) if feed.has_stores else lines


SALES = SilverTable(
    "silver/sales",
    kinds=("web", "pos"),
    parse=parse,
    grain="One row per accepted invoice line, of any web shop or till, and one per order's refund.",
    columns={
        "channel": Text("web or pos."),
        "store": Text("The store's id or city; in gold, Online for a web shop."),
        "invoice_id": Text("The invoice, as written."),
        "order_id": Text("The order's number, which a return shares with its sale."),
        "line_id": Text("The source's own id for the line."),
        "sold_at": Timestamp("The time of the sale, on the shop's clock. Read it in a UTC session."),
        "product_id": Text("The product's code."),
        "description": Text("The product's name on the line."),
        "is_return": Flag("Whether goods or money went back."),
        "quantity": Number("Units; negative on a return."),
        "unit_price": Number("In the row's currency, before discount."),
        "discount": Number("In the row's currency."),
        "amount": Number("After discount and without tax, in the row's currency; negative on a return."),
        "unit_cost": Number("What one unit cost the retailer; null if unknown."),
        "tax_rate": Number("The line's rate of tax."),
        "currency": Text("The row's three-letter currency code."),
        "fx_rate": Field(RATE, "The worth of one unit of the row's currency in the reporting currency, on the day."),
        "reporting_amount": Number("The amount in the reporting currency. Sum this for revenue."),
        "reporting_cost": Number("The line's cost in the reporting currency; null if unknown."),
        "customer_source": Text("The namespace of customer_id."),
        "customer_id": Personal("The source's id for the customer."),
        "person_key": Long("The customer. Count customers by this."),
        "city": Text("The city of the sale."),
        "country": Text("The country of the sale."),
        "pay_mode": Text("How the customer paid."),
        "cashier_id": Personal("Who rang up the sale."),
        "stock_level": Number("The stock that the source reported with the sale."),
        "delivered_at": Timestamp("When the source says that it was delivered."),
        "is_product": Flag("False for postage, fees and the like."),
        "is_order_refund": Flag("Whether this is a refund on the whole order, which has no line in the file."),
        "landed_amount": Number("What the line was worth as it landed, before discounts."),
        "prices_include_tax": Flag("Whether the line's price was written with its tax."),
        "tax": Number("In the row's currency."),
        **{f"order_{x}": Number(f"The whole order's {x}, if it is stated.") for x in ("discount", "tax", "refund")},
        "_scope": Text("Where the invoice's number is unique; empty if that is the whole feed."),
        "line_seq": Int("Tells apart one delivery's lines for the same product, time and store."),
        **OF_A_TIMED_ROW,
    },
    sameness=Sameness(
        facts=("invoice_id", "product_id", "sold_at", "quantity", "unit_price", "store", "customer_id"),
        scope="_scope",
        line="coalesce(concat('line ', line_id), concat('product ', product_id), '')",
        occasion="IF(line_id IS NULL, concat(CAST(unix_micros(sold_at) AS STRING), ' ', coalesce(store, '')), _scope)",
        has_own_id="line_id IS NOT NULL",
        steady={"store": "upper(store)", "day": "CAST(sold_at AS DATE)", "product": "product_id"},
    ),
    group="order_id",
    times=("sold_at",),
    # An order's refund has the lineage of one of its lines.
    key=(*ROW, "is_order_refund"),
    is_a_line="NOT is_order_refund",
)
