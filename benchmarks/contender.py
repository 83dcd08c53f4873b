"""One process of one contender. It runs once, and then again for each line on its input; each run prints its steps."""

import json
import sys
from functools import partial
from pathlib import Path

from calls import counts


def duckdb(landing, lake):
    from duckdb_script import Script

    Script(landing, lake).run()
    return {}


def ours(landing, lake, **settings):
    import retail_lake

    return retail_lake.run(retail_lake.load_settings(landing=landing, lake=lake, **settings)).timings


def stock(landing, lake):
    """Our pipeline in the session that Delta's quick start makes, one table at a time."""
    from delta import configure_spark_with_delta_pip
    from pyspark.sql import SparkSession

    from retail_lake import load_settings
    from retail_lake.bronze.arrivals import take_arrivals
    from retail_lake.lakehouse.engines.local_spark import DELTA
    from retail_lake.lakehouse.steps import Steps
    from retail_lake.pipeline import execute
    from retail_lake.state.lake import open_lake

    builder = SparkSession.builder.master("local[*]").config(map=DELTA | {"spark.driver.host": "127.0.0.1"})
    lake = open_lake(load_settings(landing=landing, lake=lake), configure_spark_with_delta_pip(builder).getOrCreate())
    return execute(lake, "run", take_arrivals, Steps(at_a_time=1)).timings


def floor(_, lake, engine):
    import floor

    return floor.run(lake, engine)


CONTENDERS = {
    "duckdb": duckdb,
    "stock": stock,
    **dict.fromkeys(("catalog", "connect"), partial(ours, catalog="spark_catalog")),
    **{engine: partial(ours, engine=engine) for engine in ("spark", "sail")},
    **{f"floor-{engine}": partial(floor, engine=engine) for engine in ("spark", "sail")},
}

if __name__ == "__main__":
    name, folders = sys.argv[1], [Path(argument) for argument in sys.argv[2:]]
    while True:
        steps = CONTENDERS[name](*folders)
        print("steps", json.dumps([steps, counts]), flush=True)
        counts.clear()
        if not sys.stdin.readline():
            break
