"""The list of customers."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.lakehouse.frames.keys import dimension_key
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.tables.declaration import Long, Personal, Text, Timestamp
from retail_lake.silver import entries
from retail_lake.silver.records import OF_ANY_ROW, Lookups, Sameness, SilverTable, checked
from retail_lake.silver.values.layers import read_all, with_sql
from retail_lake.silver.values.places import COUNTRY, cities, with_known_country
from retail_lake.silver.values.text import is_damaged, optional_ids
from retail_lake.silver.values.times import times


def parse(customers: DataFrame, feed: Feed, lookups: Lookups, given: Collection[str]) -> DataFrame:
    customers = with_sql(customers, _is_for_ever=entries.IS_FOR_EVER)
    customers = read_all(
        with_known_country(customers, lookups.countries) if "country" in given else customers,
        *(optional_ids("customer_id"), cities("city"), COUNTRY, times(feed, "valid_from")),
        given=given,
    )
    namespace, customer = F.lit(feed.customer_namespace), F.col("customer_id")
    rules = [Rule("missing_key", customer.isNull()), Rule("damaged_id", F.expr(is_damaged("customer_id")))]
    return checked(customers, feed, [*rules, *entries.date_rules()]).withColumns(
        {"customer_source": namespace, "person_key": F.when(customer.isNotNull(), dimension_key(namespace, customer))}
    )


CUSTOMERS = SilverTable(
    "silver/customers",
    kinds=("customers",),
    parse=parse,
    grain="One row per accepted entry of a list of customers: a customer, from a date if it has one.",
    columns={
        "customer_source": Text("The namespace of customer_id."),
        "customer_id": Personal("The source's id for the customer."),
        "person_key": Long("The customer."),
        **dict.fromkeys(("city", "country"), Personal("Where the customer lives.")),
        "valid_from": Timestamp("When the entry takes effect; null if it has no date."),
        **OF_ANY_ROW,
    },
    sameness=Sameness(facts=("customer_id", "city", "valid_from"), occasion=entries.occasion(), is_a_list=True),
    group="customer_id",
)
