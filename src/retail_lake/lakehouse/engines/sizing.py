"""Fitting a Spark that we started to the size of each run. Any other session stays as it is."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from weakref import WeakSet

from retail_lake.lakehouse.steps import Steps

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# Not sessions, since PySpark makes a new object for one each time that it is asked for.
own_contexts: WeakSet[object] = WeakSet()


def for_a_small_run() -> dict[str, str]:
    """Each task writes its query's code again, which costs more than its rows. Several tables share the cores."""
    tasks = str(max(1, (os.cpu_count() or 1) // Steps.at_a_time))
    return {
        "spark.sql.shuffle.partitions": tasks,
        "spark.sql.leafNodeDefaultParallelism": tasks,
        # Adaptive execution makes a job of each stage, and plans again after each.
        "spark.sql.adaptive.enabled": "false",
    }


@contextmanager
def sized(spark: SparkSession, *, is_small: bool) -> Iterator[None]:
    wanted = for_a_small_run() if is_small and vars(spark).get("_sc") in own_contexts else {}
    before = {key: spark.conf.get(key, None) for key in wanted}
    for key, value in wanted.items():
        spark.conf.set(key, value)
    try:
        yield
    finally:
        for key, held in before.items():
            if held is None:
                spark.conf.unset(key)
            else:
                spark.conf.set(key, held)
