"""Putting frames together, in ways that stay linear on both engines."""

from collections.abc import Iterable
from functools import reduce

from retail_lake.lakehouse.spark import DataFrame


def union(frames: Iterable[DataFrame]) -> DataFrame:
    return reduce(lambda left, right: left.unionByName(right), frames)


def among(rows: DataFrame, others: DataFrame, *on: str) -> DataFrame:
    """The rows that equal one of `others` in the columns `on`.

    Sail's semi-join visits every pair that matches, so a key that is common on both sides would take its square.
    """
    return rows.join(others.select(*on).distinct(), list(on), "left_semi")
