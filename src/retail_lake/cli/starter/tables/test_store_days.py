"""Run with `pytest tables`, after `pip install pytest chispa`."""

from decimal import Decimal
from pathlib import Path

from chispa import assert_df_equality
from store_days import store_days

from retail_lake import load_settings
from retail_lake.transforms import spark_session


def test_a_return_counts_against_its_own_day() -> None:
    spark = spark_session(load_settings(Path(__file__).parents[1] / "retail-lake.yml"))
    sales = spark.createDataFrame(
        [
            (20260105, "LEEDS", False, Decimal(10)),
            (20260105, "LEEDS", False, Decimal(5)),
            (20260106, "LEEDS", True, Decimal(-5)),
        ],
        "date_key int, store string, is_return boolean, reporting_amount decimal(18,4)",
    )
    expected = spark.createDataFrame(
        [(20260105, "LEEDS", Decimal(15), 0), (20260106, "LEEDS", Decimal(-5), 1)],
        "date_key int, store string, net_revenue decimal(28,4), returned_lines long",
    )
    assert_df_equality(store_days(sales), expected, ignore_row_order=True, ignore_nullable=True)
