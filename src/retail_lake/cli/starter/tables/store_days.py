"""An example of a table of your own. Change it, add others beside it, or delete it; the next run follows."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

import retail_lake


# `by` lets a run work out again only the days that changed. Leave it out if one day's rows depend on another's.
@retail_lake.table(key=["date_key", "store"], by="date_key")
def store_days(fact_sales: DataFrame) -> DataFrame:
    """One row per store and day on which it sold or took back anything."""
    return fact_sales.groupBy("date_key", "store").agg(
        F.sum("reporting_amount").alias("net_revenue"),
        F.count_if(F.col("is_return")).alias("returned_lines"),
    )
