"""A join that stays linear on both engines."""

from retail_lake.lakehouse.spark import DataFrame


def among(rows: DataFrame, others: DataFrame, *on: str) -> DataFrame:
    """The rows that equal one of `others` in the columns `on`.

    Sail's semi-join visits every pair that matches, so a key that is common on both sides would take its square.
    """
    return rows.join(others.select(*on).distinct(), list(on), "left_semi")
