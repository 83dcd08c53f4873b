# Databricks notebook source
# MAGIC %md
# MAGIC # Transforms, and a table of your own
# MAGIC
# MAGIC The pipeline's functions work on any DataFrame. `docs/extending.md` lists them.

# COMMAND ----------

import bootstrap

if bootstrap.install_missing():
    dbutils.library.restartPython()

# COMMAND ----------

import bootstrap
from pyspark.sql import functions as F

from retail_lake import run, sql, transforms

settings = bootstrap.settings(dbutils, tables=bootstrap.ROOT / "notebooks/tables")
spark.conf.set("spark.sql.session.timeZone", "UTC")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Three rows, as a spreadsheet might give them
# MAGIC
# MAGIC They are read as a feed's are. `03/02/2026` could be either of two days, so it is not guessed.

# COMMAND ----------

written = [
    ("17850.0", "£1,234.50", "2026-02-03 09:30"),
    ("'00123", "(12.00)", "03/02/2026"),
    ("9", "free", "2026-02-04"),
]
typed = (
    spark.createDataFrame(written, "invoice string, paid string, paid_at string")
    .transform(transforms.read_ids, "invoice")
    .transform(transforms.read_numbers, "paid")
    .transform(transforms.read_times, "paid_at")
)
accepted, rejected = transforms.split(
    typed, [transforms.Rule("no_amount", F.col("paid").isNull()), transforms.Rule("no_date", F.col("paid_at").isNull())]
)
display(accepted.transform(transforms.with_retail_calendar, "paid_at"))
display(rejected)

# COMMAND ----------

# MAGIC %md
# MAGIC ## An own table
# MAGIC
# MAGIC `tables/category_days.py` marks a function with `@retail_lake.table`. It stays a plain function, so try it.

# COMMAND ----------

from tables.category_days import category_days

inputs = {name: transforms.read_table(settings, name, spark=spark) for name in ("fact_sales", "dim_product")}
display(category_days(**inputs).orderBy(F.desc("net_revenue")).limit(10))

# COMMAND ----------

# MAGIC %md
# MAGIC A run whose `tables` setting names that folder publishes it with gold, and later works out only the days that
# MAGIC changed. To keep it in the other notebooks' runs, put `tables:` in the file that their `config` widget names.

# COMMAND ----------

print(run(settings, spark=spark).status)
by_category = "SELECT category, sum(net_revenue) AS net_revenue FROM category_days GROUP BY category ORDER BY 2 DESC"
display(sql(settings, by_category, spark=spark).to_pandas())
