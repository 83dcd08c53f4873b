"""Customers: one row per version, a new one each time that a customer buys from another place."""

from retail_lake.gold.columns import UNKNOWN, UNKNOWN_KEY, or_unknown
from retail_lake.lakehouse.frames import scd2
from retail_lake.lakehouse.frames.joins import among
from retail_lake.lakehouse.frames.keys import dimension_key
from retail_lake.lakehouse.spark import DataFrame, F, SparkSession


def timeline(sales: DataFrame) -> DataFrame:
    """Says which `customer_key` is valid at the time of each sale."""
    customer = ("person_key", "customer_source", "customer_id")
    events = sales.where("person_key IS NOT NULL").select(*customer, "sold_at", "country", "city")
    key = dimension_key(F.col("customer_source"), F.col("customer_id"), F.unix_micros("valid_from"))
    return scd2.timeline(events, "person_key", "sold_at", ["country", "city"]).withColumn("customer_key", key)


def dim_customer(instants: DataFrame) -> DataFrame:
    return scd2.versions(instants, "person_key", "sold_at").select(
        *("customer_key", "person_key", F.col("customer_source").alias("source"), "customer_id"),
        *(or_unknown("city"), or_unknown("country"), "valid_from", "valid_to", "is_current"),
    )


def unknown_customer(spark: SparkSession) -> DataFrame:
    return spark.range(1).selectExpr(
        *[f"{UNKNOWN_KEY}L AS {column}" for column in ("customer_key", "person_key")],
        *[f"'{UNKNOWN}' AS {column}" for column in ("source", "customer_id", "city", "country")],
        *("TIMESTAMP '1970-01-01' AS valid_from", "CAST(NULL AS TIMESTAMP) AS valid_to", "true AS is_current"),
    )


def with_customer_key(rows: DataFrame, instants: DataFrame) -> DataFrame:
    return scd2.with_value_in_force(rows, instants, "person_key", "sold_at", "customer_key")


def stale_keys(facts: DataFrame, instants: DataFrame) -> DataFrame:
    """The right `customer_key` for each customer and time at which a fact has another."""
    held = facts.select("person_key", "sold_at", F.col("customer_key").alias("_held"))
    mine = among(held, instants, "person_key")
    return with_customer_key(mine, instants).where("_held != customer_key").drop("_held").distinct()
