"""Stock lists: what each location had of each product at the end of a day."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.tables.declaration import Number, Text, Timestamp
from retail_lake.silver.records import (
    KEY,
    OF_A_TIMED_ROW,
    Lookups,
    Sameness,
    SilverTable,
    checked,
    has_fault,
    is_a_groups_total,
    is_a_total,
    is_in_the_future,
    is_unreadable,
    key_of,
)
from retail_lake.silver.values.layers import read_all, with_sql
from retail_lake.silver.values.numbers import numbers
from retail_lake.silver.values.text import ids, is_damaged
from retail_lake.silver.values.times import times


def rules() -> list[Rule]:
    return [
        Rule("missing_product", F.col("product_id").isNull()),
        Rule("damaged_id", F.expr(is_damaged("product_id", "location"))),
        Rule("invalid_date", is_unreadable("listed_on")),
        Rule("ambiguous_date", has_fault("ambiguous", "listed_on")),
        Rule("future_date", is_in_the_future("listed_on")),
        Rule("invalid_quantity", is_unreadable("on_hand")),
        Rule("ambiguous_number", has_fault("ambiguous", "on_hand", "on_order")),
        Rule("value_too_large", has_fault("too_large", "on_hand")),
    ]


def parse(stock: DataFrame, feed: Feed, _: Lookups, given: Collection[str]) -> DataFrame:
    readings = ids("product_id", "location"), numbers(feed, "on_hand", "on_order"), times(feed, "listed_on")
    stock = with_sql(
        read_all(stock, *readings, given=given),
        listed_on="date_trunc('DAY', listed_on)",
        **{KEY: key_of("CAST(CAST(listed_on AS DATE) AS STRING)", "coalesce(location, '')", "product_id")},
    )
    is_total = f"{is_a_total('product_id')} OR {is_a_groups_total('location', lacking='product_id')}"
    return checked(stock, feed, rules(), ["on_order"], is_total)


STOCK = SilverTable(
    "silver/stock",
    kinds=("stock",),
    parse=parse,
    grain="One row per accepted line of a stock list: a product in a location on a day.",
    columns={
        "listed_on": Timestamp("The start of the day at whose end the stock was held."),
        "location": Text("The store or the warehouse."),
        "product_id": Text("The product's code."),
        "on_hand": Number("Units held."),
        "on_order": Number("Units ordered and not yet received; null if the list does not say."),
        KEY: Text("The day, the location and the product as one text."),
        **OF_A_TIMED_ROW,
    },
    sameness=Sameness(facts=("product_id", "location", "listed_on", "on_hand"), is_a_list=True),
    group=KEY,
    times=("listed_on",),
)
