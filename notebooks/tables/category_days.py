"""The own table that the notebook 07_own_table shows. This is a module, not a notebook."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

import retail_lake


@retail_lake.table(key=["date_key", "category"], by="date_key")
def category_days(fact_sales: DataFrame, dim_product: DataFrame) -> DataFrame:
    """One row per category and day on which it sold or took back anything."""
    lines = fact_sales.join(dim_product.select("product_key", "category"), "product_key")
    return lines.groupBy("date_key", "category").agg(F.sum("reporting_amount").alias("net_revenue"))
