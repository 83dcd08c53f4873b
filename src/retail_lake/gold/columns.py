"""What the facts and dimensions agree on."""

from retail_lake.lakehouse.frames.keys import dimension_key
from retail_lake.lakehouse.spark import Column, DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Int, Long, Text
from retail_lake.silver.extras import carried

UNKNOWN = "Unknown"
UNKNOWN_KEY = 0

DATE_KEY = Int("The day in dim_date, as yyyymmdd.")
PRODUCT_KEY = Long("The product in dim_product; 0 is Unknown.")
STORE_KEY = {"store_key": Long("With a list of stores: the store in dim_store; 0 is Unknown.")}
# What gold calls a sale's store.
STORE = f"coalesce(store, IF(channel = 'web', 'Online', '{UNKNOWN}'))"
CUSTOMER_KEYS = {
    "customer_key": Long("The version of the customer in dim_customer; 0 is Unknown."),
    "person_key": Long("The customer, whatever the version. Count customers by this."),
}
ORDER_KEY = Text("The order; count orders by this. Null on a return or a parcel that no single earlier order fits.")


def or_unknown(column: str) -> Column:
    return F.coalesce(column, F.lit(UNKNOWN)).alias(column)


def key_or_unknown(column: str) -> Column:
    return F.coalesce(column, F.lit(UNKNOWN_KEY).cast("long")).alias(column)


def product_key() -> Column:
    product = F.col("product_id")
    return F.when(product.isNotNull(), dimension_key(product)).otherwise(UNKNOWN_KEY).alias("product_key")


def store_key(store: str) -> Column:
    id_ = F.upper(F.col(store))
    return F.when(id_ != UNKNOWN.upper(), dimension_key(id_)).otherwise(UNKNOWN_KEY).alias("store_key")


def date_key(at: str) -> Column:
    return F.expr(f"CAST(year({at}) * 10000 + month({at}) * 100 + day({at}) AS INT) AS date_key")


def extra_columns(rows: DataFrame) -> list[str]:
    """The user's, which a fact passes on."""
    return [quoted(column) for column in rows.columns if column.startswith(carried(""))]
