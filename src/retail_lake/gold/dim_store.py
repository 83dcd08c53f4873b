"""Stores, in a lake that has a list of them."""

from retail_lake.gold.columns import STORE, STORE_KEY, UNKNOWN, extra_columns, or_unknown, store_key
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.tables.declaration import Flag
from retail_lake.silver.stores import STORES, each_once

DETAILS = ("opened_on", "closed_on", "floor_area")


def _touched(build: Build) -> Groups:
    seen = build.search.find("SELECT DISTINCT store, channel FROM sales", sales=build.stored("sales"))
    return Groups(lambda rows: rows, {"sales": seen})


@table(
    key="store_key",
    touched=_touched,
    passes_on="stores",
    columns={
        **STORE_KEY,
        **STORES.fields("store_id", "name", "region", "city", "country", *DETAILS, "channel"),
        "is_listed": Flag("False for a store that only sales name."),
    },
)
def dim_store(stores: DataFrame, sales: DataFrame) -> DataFrame:
    """One row per store that the list or a sale names. Key 0 is Unknown."""
    unknown = sales.sparkSession.range(1).selectExpr(f"'{UNKNOWN}' AS _name", "CAST(NULL AS STRING) AS channel")
    named = sales.selectExpr(f"{STORE} AS _name", "channel").unionByName(unknown)
    seen = named.groupBy(F.upper("_name").alias("store_id")).agg(
        F.min("_name").alias("_name"), F.min("channel").alias("_channel")
    )
    return (
        each_once(stores)
        .join(seen, "store_id", "full_outer")
        .select(
            *(store_key("store_id"), "store_id", F.coalesce("name", "_name", "store_id").alias("name")),
            *map(or_unknown, ("region", "city", "country")),
            *DETAILS,
            F.coalesce("channel", "_channel", F.lit(UNKNOWN)).alias("channel"),
            F.col("feed").isNotNull().alias("is_listed"),
            *extra_columns(stores),
        )
    )
