"""The catalogue's entries."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.lakehouse.tables.declaration import Date, Flag, Number, Text, Timestamp
from retail_lake.notation.currencies import signs_of
from retail_lake.silver import catalogue, entries
from retail_lake.silver.records import (
    OF_ANY_ROW,
    Lookups,
    Sameness,
    SilverTable,
    checked,
    is_a_groups_total,
    is_a_total,
)
from retail_lake.silver.values.layers import read_all, with_sql
from retail_lake.silver.values.numbers import are_foreign, costs, signs_in
from retail_lake.silver.values.text import ids, is_damaged, texts
from retail_lake.silver.values.times import on_the_shops_clock, times
from retail_lake.silver.values.typed import flags

MONEY = ("unit_cost", "unit_price")
SUPPLY = ("lead_time_days", "pack_size")


def rules() -> list[Rule]:
    return [
        Rule("missing_product", F.col("product_id").isNull()),
        Rule("damaged_id", F.expr(is_damaged("product_id"))),
        *entries.date_rules(),
    ]


def parse(products: DataFrame, feed: Feed, _: Lookups, given: Collection[str]) -> DataFrame:
    own_signs = literal(signs_of(feed.currency))
    products = with_sql(
        products,
        **{name: f"IF({are_foreign(signs_in(name), own_signs)}, 'foreign', {name})" for name in MONEY if name in given},
        _is_for_ever=entries.IS_FOR_EVER,
        currency=literal(feed.currency),
    )
    products = read_all(
        products,
        ids("product_id"),
        texts("name", "category", "subcategory", "brand"),
        costs(feed, *MONEY, *SUPPLY),
        times(feed, "valid_from"),
        flags("is_deleted"),
        given=given,
    )
    landed = on_the_shops_clock("_ingested_at", feed) if feed.changes == "from_arrival" else "NULL"
    arrived_on = f"CAST(IF(valid_from IS NULL, {landed}, NULL) AS DATE)"
    products = with_sql(products, arrived_on=arrived_on, is_deleted="coalesce(is_deleted, false)")
    is_total = f"{is_a_total('product_id', 'name')} OR {is_a_groups_total('category', lacking='product_id')}"
    return checked(products, feed, rules(), [*MONEY, *SUPPLY, "is_deleted"], is_total)


PRODUCTS = SilverTable(
    "silver/products",
    kinds=("products",),
    parse=parse,
    grain="One row per accepted catalogue entry: a product, from a date if it has one.",
    columns={
        "product_id": Text("The product's code."),
        "name": Text("The product's name."),
        "category": Text("The product's category in the catalogue."),
        "unit_cost": Number("What one unit costs the retailer; null if unknown."),
        "is_deleted": Flag("Whether the product's row has left the database table that it came from."),
        "subcategory": Text("The product's place within its category."),
        "brand": Text("The product's brand."),
        "unit_price": Number("The catalogue's price for one unit; null if unknown."),
        "currency": Text("The three-letter code of the catalogue's currency."),
        "lead_time_days": Number("Days from ordering the product to having it; null if unknown."),
        "pack_size": Number("The units in which it is ordered; null if unknown."),
        "valid_from": Timestamp("When the entry takes effect; null if it has no date."),
        "arrived_on": Date("Under `changes: from_arrival`, the day on which an entry with no date landed."),
        **OF_ANY_ROW,
    },
    sameness=Sameness(
        facts=("product_id", "name", "category", "unit_cost", "unit_price", "valid_from"),
        occasion=entries.occasion(undated="CAST(arrived_on AS STRING), ''"),
    ),
    group="product_id",
    as_partner=catalogue.prices,
)
