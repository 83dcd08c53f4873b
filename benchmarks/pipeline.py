"""The pipeline's speed and memory: on Spark and Sail, beside the release, stock Spark settings and a DuckDB script."""

import argparse
import compileall
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from itertools import pairwise
from pathlib import Path

import duckdb
from deltalake import DeltaTable
from measure import Contender
from rich.console import Console
from rich.table import Table

from retail_lake.simulate import simulate

sys.path.append(str(Path(__file__).parents[1]))
from tests.platforms.servers import connect_server

CONTENDERS = ("spark", "released-spark", "floor-spark", "stock", "sail", "released-sail", "floor-sail", "duckdb")
# Each pair adds several minutes a round.
IF_ASKED_FOR = ("catalog", "released-catalog", "connect", "released-connect")
SECONDS_A_REQUEST = 0.1
RELEASE = "57416b6"
RATIOS = (
    *((f"{other}-{engine}", engine) for other in ("released", "floor") for engine in ("spark", "sail")),
    *((f"released-{name}", name) for name in ("catalog", "connect")),
    *(("stock", "spark"), ("sail", "duckdb")),
)
STAGES = FULL, COLD, WARM, IDLE = ("full load", "increment", "increment, warm", "nothing new")
INCREMENT, DAYS = 10_000, 450
# For any size, since rows from the future would be rejected.
LAST_DAY = date(2026, 12, 3)
TOTALS = {
    "fact_sales": "count(*), sum(amount), sum(reporting_amount), count(*) FILTER (customer_key = 0)",
    "fact_inventory": "count(*), sum(quantity_change)",
    "fact_shipments": "count(*), sum(delivery_days)",
    "dim_customer": "count(*) FILTER (customer_key != 0)",
}
console = Console(width=120)


def deliveries(folder, rows):
    """Landing as it is after the full load and after each of two increments."""
    spans = [(rows, DAYS), *[(INCREMENT, max(1, DAYS * INCREMENT // rows))] * 2]
    start = LAST_DAY - timedelta(sum(days for _, days in spans))
    for number, (size, days) in enumerate(spans):
        simulate(folder / "world", rows=size, days=days, seed=1, new_files=True, start=start)
        landed = shutil.copytree(folder / "world", folder / str(number), copy_function=link_or_copy)
        yield landed


def link_or_copy(source, target):
    """Only the rates file changes once it is written."""
    if Path(source).name == "fx_rates.csv":
        shutil.copy(source, target)
    elif source.endswith(".csv") and not Path(target).exists():
        Path(target).hardlink_to(source)


def released_source(folder):
    """Its place on Python's path, ahead of the installed package."""
    command = ["git", "-C", Path(__file__).parents[1], "archive", RELEASE, "src"]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
        archive.extractall(folder, filter="data")
    return {"PYTHONPATH": str(folder / "src")}


def race(name, states, folder):
    home = folder / name
    variables = released_source(home) if name.startswith("released-") else {}
    with ExitStack() as running:
        if name.endswith("connect"):
            (home / "lake").mkdir(parents=True)
            url = running.enter_context(connect_server(home / "lake"))
            variables |= {"SPARK_REMOTE": url, "REQUEST_DELAY": str(SECONDS_A_REQUEST)}
        results = stages(name, states, home / "landing", home / "lake", variables)
    found = None if name.startswith("floor") else totals(home / "lake")
    shutil.rmtree(home)
    return results, found


def stages(name, states, landing, lake, variables):
    # As an installation does, so that no contender spends its time compiling.
    compileall.compile_dir(variables.get("PYTHONPATH", Path(__file__).parents[1] / "src"), quiet=1)
    start = partial(Contender, name.removeprefix("released-"), landing, lake, variables)

    def land(state):
        shutil.copytree(states[state], landing, copy_function=link_or_copy, dirs_exist_ok=True)

    land(0)
    results = {FULL: start().only_run()}
    land(1)
    contender = start()
    results[COLD] = contender.first_run()
    land(2)
    results[WARM] = contender.next_run()
    results[COLD].seconds += contender.stop()
    if not name.startswith(("stock", "floor")):
        results[IDLE] = start().only_run()
    return results


def median(races):
    """For each stage the run of middling length, with the highest memory of them all."""
    by_stage = {stage: sorted((one[stage] for one in races), key=lambda m: m.seconds) for stage in races[0]}
    return {
        stage: replace(runs[len(runs) // 2], peak_bytes=max(run.peak_bytes for run in runs))
        for stage, runs in by_stage.items()
    }


def totals(lake):
    gold = {log.parent.name: log.parent for log in lake.rglob("*gold*/*/_delta_log")}
    files = {table: DeltaTable(gold[table]).file_uris() for table in TOTALS}
    return [duckdb.sql(f"SELECT {sums} FROM read_parquet({files[table]})").fetchall() for table, sums in TOTALS.items()]


def show(name, results):
    table = Table(name, *results)
    for step in dict.fromkeys(step for measured in results.values() for step in measured.steps):
        table.add_row(step, *[f"{m.steps[step]:.2f}" if step in m.steps else "" for m in results.values()])
    for name in dict.fromkeys(name for measured in results.values() for name in measured.counts):
        table.add_row(name, *[str(m.counts.get(name, 0)) for m in results.values()], style="italic")
    table.add_row("seconds in all", *[f"{m.seconds:.2f}" for m in results.values()], style="bold")
    table.add_row("peak GB", *[f"{m.peak_bytes / 1e9:.1f}" for m in results.values()], style="bold")
    console.print(table)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000], help="one or more sizes of history")
    parser.add_argument("--only", nargs="+", choices=CONTENDERS + IF_ASKED_FOR, default=CONTENDERS)
    parser.add_argument("--times", type=int, default=3, help="how many runs each figure is the median of")
    options = parser.parse_args()
    seconds = {}
    for rows in options.rows:
        console.rule(f"{rows:,} rows")
        with tempfile.TemporaryDirectory() as name:
            states, found = list(deliveries(Path(name), rows)), {}
            races = {contender: [] for contender in options.only}
            for contender in [*options.only] * options.times:  # In turn, so that a slow spell falls on all alike.
                results, found[contender] = race(contender, states, Path(name))
                races[contender].append(results)
            for contender in options.only:
                results = median(races[contender])
                show(contender, results)
                seconds[contender, rows] = {stage: measured.seconds for stage, measured in results.items()}
        found = {contender: totals for contender, totals in found.items() if totals}
        if any(one != other for one, other in pairwise(found.values())):
            raise SystemExit(f"The totals differ: {found}")
        console.print(f"The totals of {', '.join(found)} agree.")

    pairs = [((a, rows), (b, rows)) for rows in options.rows for a, b in RATIOS]
    pairs += [((name, rows), (name, options.rows[0])) for rows in options.rows[1:] for name in options.only]
    table = Table("Time of", "over time of", *STAGES[:3])
    for pair in (pair for pair in pairs if set(pair) <= seconds.keys()):
        ratios = [f"{seconds[pair[0]][stage] / seconds[pair[1]][stage]:.2f}" for stage in STAGES[:3]]
        table.add_row(*[f"{name}, {rows:,}" for name, rows in pair], *ratios)
    console.print(table)


if __name__ == "__main__":
    main()
