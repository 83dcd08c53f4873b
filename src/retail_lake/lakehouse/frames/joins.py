"""Putting frames together, in ways that stay linear on both engines."""

from collections.abc import Iterable

from retail_lake.lakehouse.spark import DataFrame


def union(frames: Iterable[DataFrame]) -> DataFrame:
    """As a balanced tree, since a plan can be nested only so deep."""
    middle = len(frames := [*frames]) // 2
    return union(frames[:middle]).unionByName(union(frames[middle:])) if middle else frames[0]


def among(rows: DataFrame, others: DataFrame, *on: str) -> DataFrame:
    """The rows that equal one of `others` in the columns `on`.

    Sail's semi-join visits every pair that matches, so a key that is common on both sides would take its square.
    """
    return rows.join(others.select(*on).distinct(), list(on), "left_semi")
