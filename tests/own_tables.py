"""Two chained own tables, one with a null group and one with no groups, and the same four in plain SQL."""

from pathlib import Path

SOURCE = '''
from pyspark.sql import functions as F

import retail_lake


@retail_lake.table(key=["date_key", "store"], by="date_key")
def store_days(fact_sales):
    """One row per store and day."""
    return fact_sales.groupBy("date_key", "store").agg(F.sum("reporting_amount").alias("revenue"))


@retail_lake.table(key=["store"], by="store")
def best_days(store_days):
    """One row per store."""
    return store_days.groupBy("store").agg(F.max("revenue").alias("best"), F.count("*").alias("days"))


@retail_lake.table(key=["customer"], by="customer_id")
def baskets(sales):
    """One row per customer. Its groups include null, and it has an array."""
    return sales.groupBy("customer_id").agg(
        F.array_sort(F.collect_set("product_id")).alias("products")
    ).withColumn("customer", F.coalesce("customer_id", F.lit("nobody")))


@retail_lake.table(key="feed")
def reject_counts(rejects):
    """One row per feed."""
    return rejects.groupBy("feed").count()
'''
NAMES = ("store_days", "best_days", "baskets", "reject_counts")
STORE_DAYS = "SELECT date_key, store, sum(reporting_amount) AS revenue FROM fact_sales GROUP BY date_key, store"
BASKETS = "SELECT customer_id, count(DISTINCT product_id) FROM sales GROUP BY 1"
IN_SQL = {
    "date_key, store, revenue FROM store_days": STORE_DAYS,
    "store, best, days FROM best_days": f"SELECT store, max(revenue), count(*) FROM ({STORE_DAYS}) AS d GROUP BY store",
    "customer_id, array_length(products) FROM baskets": BASKETS,
    'feed, "count" FROM reject_counts': "SELECT feed, count(*) FROM rejects GROUP BY feed",
}


def declare(shop, source=SOURCE):
    folder = Path(shop.root, "tables")
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(source)
    shop.options["tables"] = str(folder)
    return shop


def rows(shop):
    return {table: sorted(shop.rows(f"SELECT {table}"), key=repr) for table in IN_SQL}


def checked_rows(shop):
    """The own tables' rows, each of which is what SQL makes of our tables."""
    found = rows(shop)
    assert found == {table: sorted(shop.rows(sql), key=repr) for table, sql in IN_SQL.items()}
    return found
