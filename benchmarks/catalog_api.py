"""A new server on a lake in a local Spark's catalog: the time to start it, and to ask each route once.

The floor starts that Spark, and reads the log of runs and one row of each table.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from api import WHOLE, client_of, server_of, timed

from retail_lake import load_settings
from retail_lake.lakehouse.steps import at_once
from retail_lake.serve.routes import ROUTES
from retail_lake.simulate import simulate
from retail_lake.state.lake import open_lake
from retail_lake.state.runs import RunLog


def loaded(folder, rows):
    """The settings file. Only one process at a time can have the catalog open, so the run has its own."""
    folder.mkdir(parents=True, exist_ok=True)
    (config := folder / "retail-lake.yml").write_text("landing: landing\nlake: lake\ncatalog: spark_catalog\n")
    if not (folder / "landing").exists():
        simulate(load_settings(config), rows=rows, seed=1, chain=True)
    subprocess.run([sys.executable, "-m", "retail_lake", "run", "--config", config], check=True, stdout=sys.stderr)
    return config


def floor(config):
    started, tables = time.perf_counter(), open_lake(load_settings(config)).tables
    selects = [f"{tables.select(*table)} LIMIT 1" for table in RunLog.read(tables).published.versions.items()]
    at_once(lambda select: tables.spark.sql(select).collect(), selects)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets simulated feeds and their lake, which a later call reuses")
    parser.add_argument("--rows", type=int, default=100_000)
    options = parser.parse_args()
    config = loaded(options.folder, options.rows)
    started = time.perf_counter()
    with server_of("--config", config) as url, client_of(url) as client:
        start = time.perf_counter() - started
        seconds = {path: timed(client, path, WHOLE, "miss") for path in ROUTES}
    totals = {"all routes": sum(seconds.values()), "starting the server": start, "the floor": floor(config)}
    for name, spent in (seconds | totals).items():
        print(f"{name:<32}{spent:>8.1f} s")


if __name__ == "__main__":
    main()
