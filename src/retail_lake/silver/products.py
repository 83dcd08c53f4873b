"""The catalogue."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.lakehouse.tables.declaration import Flag, Number, Text
from retail_lake.notation.currencies import signs_of
from retail_lake.silver.records import (
    OF_ANY_ROW,
    Lookups,
    Sameness,
    SilverTable,
    checked,
    is_a_groups_total,
    is_a_total,
)
from retail_lake.silver.values.layers import Reading, read_all, with_sql
from retail_lake.silver.values.numbers import are_foreign, costs, signs_in
from retail_lake.silver.values.text import NO_TEXT, ids, is_damaged, says_nothing, texts

_YES = "lower(is_deleted) IN ('true', 't', 'yes', 'y', '1')"
_NO = f"lower(is_deleted) IN ('false', 'f', 'no', 'n', '0') OR {says_nothing('is_deleted')}"
DELETED = Reading(
    ["is_deleted"],
    [{"@": f"coalesce({_YES}, false)", "@_fault": f"IF({_NO} OR {_YES}, NULL, 'invalid')"}],
    when_absent={"@": "false", "@_fault": NO_TEXT},
)


def rules() -> list[Rule]:
    return [Rule("missing_product", F.col("product_id").isNull()), Rule("damaged_id", F.expr(is_damaged("product_id")))]


def parse(products: DataFrame, feed: Feed, _: Lookups, given: Collection[str]) -> DataFrame:
    has_foreign_cost = are_foreign(signs_in("unit_cost"), literal(signs_of(feed.currency)))
    products = with_sql(products, unit_cost=f"IF({has_foreign_cost}, 'foreign', unit_cost)")
    readings = ids("product_id"), texts("name", "category"), costs(feed, "unit_cost"), DELETED
    products = read_all(products, *readings, given=given)
    is_total = f"{is_a_total('product_id', 'name')} OR {is_a_groups_total('category', lacking='product_id')}"
    return checked(products, feed, rules(), ["unit_cost", "is_deleted"], is_total)


PRODUCTS = SilverTable(
    "silver/products",
    kinds=("products",),
    parse=parse,
    grain="One row per accepted catalogue entry.",
    columns={
        "product_id": Text("The product's code."),
        "name": Text("The product's name."),
        "category": Text("The product's category in the catalogue."),
        "unit_cost": Number("What one unit costs the retailer; null if unknown."),
        "is_deleted": Flag("Whether the product's row has left the database table that it came from."),
        **OF_ANY_ROW,
    },
    sameness=Sameness(facts=("product_id", "name", "category", "unit_cost")),
    group="product_id",
)
