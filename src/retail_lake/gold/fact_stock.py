"""Stock lists, in a lake that has them."""

from retail_lake.gold.columns import DATE_KEY, PRODUCT_KEY, date_key, extra_columns, or_unknown, product_key
from retail_lake.gold.facts import rows_of
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.silver.records import KEY
from retail_lake.silver.stock import STOCK


def _touched(build: Build) -> Groups:
    lines, held = (rows_of(build, name, build.touched["stock"], KEY, "listed_on") for name in ("stock", "fact_stock"))
    return Groups(held, {"stock": lines})


@table(
    key=("feed", KEY),
    touched=_touched,
    ordered_by="listed_on",
    in_step=("date_key",),
    columns={
        **STOCK.fields("feed", KEY, "listed_on"),
        **{"date_key": DATE_KEY, "product_key": PRODUCT_KEY},
        **STOCK.fields("location", "on_hand", "on_order"),
    },
    refers_to={"product_key": "dim_product", "date_key": "dim_date"},
    restates="stock",
    sums={"on_hand": "on_hand"},
)
def fact_stock(stock: DataFrame) -> DataFrame:
    """One row per product, location and day of a stock list. Sum on_hand within a day, never across days."""
    return stock.select(
        *("feed", KEY, "listed_on", date_key("listed_on"), product_key()),
        *(or_unknown("location"), "on_hand", "on_order"),
        *extra_columns(stock),
    )
