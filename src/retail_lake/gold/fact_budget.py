"""The budget by day, in a lake that has one."""

from retail_lake.gold.columns import DATE_KEY, UNKNOWN
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.spark import DataFrame, F, Window
from retail_lake.lakehouse.tables.declaration import Number, Text
from retail_lake.silver.budget import BUDGET


def _days_that_count(budget: DataFrame, dim_date: DataFrame) -> DataFrame:
    """Where a feed's periods overlap, a day belongs to the one that came last."""
    periods = budget.groupBy("feed", "period", "starts_on", "ends_on").agg(F.max("source_row").alias("_came_at"))
    days = periods.join(dim_date, F.expr("date BETWEEN CAST(starts_on AS DATE) AND CAST(ends_on AS DATE)"))
    rank = F.row_number().over(Window.partitionBy("feed", "date_key").orderBy(F.col("_came_at").desc()))
    return (
        days.withColumn("_rank", rank)
        .where("_rank = 1")
        .selectExpr(
            *("feed", "period", "date_key", "datediff(date, CAST(starts_on AS DATE)) AS _before"),
            "datediff(CAST(ends_on AS DATE), CAST(starts_on AS DATE)) + 1 AS _days",
        )
    )


def _share_of(days: str) -> str:
    """What a period's first days come to, in ten-thousandths: whole pennies until the last, which has the rest."""
    return f"IF({days} = _days, _whole, ((_whole DIV 100) * ({days}) DIV _days) * 100)"


@table(
    key=("feed", "date_key", "store", "category"),
    ordered_by="date_key",
    columns={
        **BUDGET.fields("feed", "period"),
        "date_key": DATE_KEY,
        "store": Text("The store's id, in upper case; Unknown if the amount is for no one store."),
        "category": Text("The category, in upper case; Unknown if the amount is for no one category."),
        "budget": Number("The day's even share of the period's amount, in the reporting currency."),
    },
    refers_to={"date_key": "dim_date"},
)
def fact_budget(budget: DataFrame, dim_date: DataFrame) -> DataFrame:
    """One row per day, store and category of a budget. A period's days add up to its amount exactly."""
    named = (F.coalesce(F.upper(name), F.lit(UNKNOWN)).alias(name) for name in ("store", "category"))
    amounts = budget.groupBy("feed", "period", *named).agg(F.expr("sum(CAST(budget * 10000 AS BIGINT)) AS _whole"))
    share = f"CAST({_share_of('_before + 1')} - {_share_of('_before')} AS DECIMAL(20,0))"
    return amounts.join(_days_that_count(budget, dim_date), ["feed", "period"]).selectExpr(
        *("feed", "period", "date_key", "store", "category"),
        f"CAST({share} * CAST(0.0001 AS DECIMAL(4,4)) AS DECIMAL(18,4)) AS budget",
    )
