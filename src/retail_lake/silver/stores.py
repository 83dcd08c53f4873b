"""The list of stores, and what it tells of a sale."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.lakehouse.tables.declaration import Date, Number, Text
from retail_lake.silver.joins import key_in
from retail_lake.silver.records import KEY, OF_ANY_ROW, Lookups, Sameness, SilverTable, checked, has_fault, is_a_total
from retail_lake.silver.values.layers import Reading, read_all, with_sql
from retail_lake.silver.values.numbers import costs
from retail_lake.silver.values.places import COUNTRY, cities, with_known_country
from retail_lake.silver.values.text import NO_TEXT, ids, is_damaged, listed, says_nothing, texts
from retail_lake.silver.values.typed import days

OPTIONAL = ("opened_on", "closed_on", "floor_area", "channel")
CHANNELS = {
    "web": ("WEB", "ONLINE", "WEBSHOP", "WEBSITE", "INTERNET", "ECOMMERCE"),
    "pos": ("POS", "SHOP", "STORE", "INSTORE", "TILL", "RETAIL", "OFFLINE", "PHYSICAL"),
}
_WRITTEN = "upper(translate(@, ' -', ''))"
_CHANNEL = (
    f"CASE {' '.join(f'WHEN {_WRITTEN} IN {listed(words)} THEN {ours!r}' for ours, words in CHANNELS.items())} END"
)
CHANNEL = Reading(
    ["channel"],
    [{"@": _CHANNEL, "@_fault": f"IF({says_nothing('@')} OR {_CHANNEL} IS NOT NULL, NULL, 'invalid')"}],
    when_absent={"@_fault": NO_TEXT},
)


def parse(stores: DataFrame, feed: Feed, lookups: Lookups, given: Collection[str]) -> DataFrame:
    stores = read_all(
        with_known_country(stores, lookups.countries) if "country" in given else stores,
        *(ids("store_id"), texts("name", "region"), cities("city"), COUNTRY, CHANNEL),
        *(days(feed, "opened_on", "closed_on"), costs(feed, "floor_area")),
        given=given,
    )
    rules = [
        Rule("missing_key", F.col("store_id").isNull()),
        Rule("damaged_id", F.expr(is_damaged("store_id"))),
        Rule("ambiguous_date", has_fault("ambiguous", "opened_on", "closed_on")),
    ]
    return checked(stores, feed, rules, OPTIONAL, is_a_total("store_id", "name"))


def each_once(stores: DataFrame) -> DataFrame:
    """Each store once. Of two feeds that list it, the first by name counts, whichever came first."""
    rank = F.row_number().over(Window.partitionBy("store_id").orderBy("feed"))
    return stores.withColumn("_rank", rank).where("_rank = 1").drop("_rank")


def _as_partner(stores: DataFrame) -> DataFrame:
    return each_once(stores).selectExpr(
        f"store_id AS {KEY}", *(f"{name} AS _its_{name}" for name in ("channel", "city", "country"))
    )


def with_stores(lines: DataFrame, stores: DataFrame) -> DataFrame:
    """A sale takes its store's channel. One at a till, with no place of its own, takes the store's place too."""
    key = key_in("stores")
    lines = with_sql(lines, **{key: "upper(coalesce(store, IF(channel = 'web', 'ONLINE', NULL)))"})
    lines = lines.join(stores.withColumnRenamed(KEY, key), key, "left")
    at_a_till = "coalesce(_its_channel, channel) = 'pos'"
    return with_sql(
        lines,
        channel="coalesce(_its_channel, channel)",
        **{name: f"coalesce({name}, IF({at_a_till}, _its_{name}, NULL))" for name in ("city", "country")},
    )


STORES = SilverTable(
    "silver/stores",
    kinds=("stores",),
    parse=parse,
    grain="One row per accepted entry of a list of stores.",
    columns={
        "store_id": Text("The store's id, in upper case."),
        "name": Text("The store's name."),
        "region": Text("The retailer's own region."),
        "city": Text("Where the store is."),
        "country": Text("Where the store is."),
        "opened_on": Date("Its first day of trading."),
        "closed_on": Date("Its last day of trading."),
        "floor_area": Number("In the file's own unit."),
        "channel": Text("web or pos."),
        **OF_ANY_ROW,
    },
    sameness=Sameness(facts=("store_id", "name", "city"), is_a_list=True),
    group="store_id",
    as_partner=_as_partner,
)
