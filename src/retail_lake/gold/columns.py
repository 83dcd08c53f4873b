"""What the facts and dimensions agree on."""

from retail_lake.lakehouse.frames.keys import dimension_key
from retail_lake.lakehouse.spark import Column, F

UNKNOWN = "Unknown"
UNKNOWN_KEY = 0


def or_unknown(column: str) -> Column:
    return F.coalesce(column, F.lit(UNKNOWN)).alias(column)


def key_or_unknown(column: str) -> Column:
    return F.coalesce(column, F.lit(UNKNOWN_KEY).cast("long")).alias(column)


def product_key() -> Column:
    product = F.col("product_id")
    return F.when(product.isNotNull(), dimension_key(product)).otherwise(UNKNOWN_KEY).alias("product_key")


def date_key(at: str) -> Column:
    return F.expr(f"CAST(year({at}) * 10000 + month({at}) * 100 + day({at}) AS INT) AS date_key")
