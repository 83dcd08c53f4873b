"""How runs hold up: over many small ones, on long logs, and when one customer or one invoice has very many rows."""

import argparse
import json
import shutil
import statistics
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from deltalake import DeltaTable

import retail_lake

HEADER = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,CustomerID,Country,City"
OPENING = datetime(2026, 1, 1)


def timed_run(folder, engine, name, lines):
    file = folder / "landing/web" / f"{name}.csv"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join([HEADER, *lines, ""]))
    settings = retail_lake.load_settings(landing=folder / "landing", lake=folder / "lake", engine=engine)
    started = time.perf_counter()
    retail_lake.run(settings)
    return time.perf_counter() - started


def small_run(folder, engine, run):
    day = OPENING + timedelta(days=run)
    lines = [f"{run}-{n // 4},P{run + n},1,{day},{n % 40},{run * 5 + n // 4},UK,York" for n in range(200)]
    return timed_run(folder, engine, run, lines)


def small_runs(folder, engine):
    seconds = []
    for run in range(50):
        seconds.append(small_run(folder, engine, run))
        files = max(len(DeltaTable(log.parent).file_uris()) for log in folder.glob("lake/*/*/_delta_log"))
        print(f"run {run + 1}: {seconds[-1]:.1f} s, at most {files} live files in a table", flush=True)
    print(f"The last run took {seconds[-1] / seconds[4]:.2f} times as long as the fifth.")


def lengthen(log, commits):
    """With empty commits, after which the table's checkpoint is the same."""
    (table := DeltaTable(log.parent)).create_checkpoint()
    empty = json.dumps({"commitInfo": {"timestamp": time.time_ns() // 10**6, "operation": "WRITE"}})
    for version in range(table.version() + 1, commits + 1):
        (log / f"{version:020}.json").write_text(empty)
    shutil.copy(log / f"{table.version():020}.checkpoint.parquet", log / f"{commits:020}.checkpoint.parquet")
    last = log / "_last_checkpoint"
    last.write_text(json.dumps(json.loads(last.read_text()) | {"version": commits}))


def long_logs(folder, engine):
    """Delta keeps a month of commits. Each table's log is given as many as the runs would make."""
    runs = iter(range(100))
    small_run(folder, engine, next(runs))
    for label, commits in {"a new lake": 0, "a run every 5 minutes": 8_640, "a run a minute": 43_200}.items():
        for log in folder.glob("lake/*/*/_delta_log") if commits else ():
            lengthen(log, commits)
        # Over as many runs as there are between two compactions.
        seconds = [small_run(folder, engine, next(runs)) for _ in range(12)][1:]
        print(f"{label}: {statistics.mean(seconds):.1f} s a run", flush=True)


def one_customer(rows):
    return [f"{n},A,1,{OPENING + timedelta(minutes=n)},1,7,UK,{('York', 'Bath')[n % 2]}" for n in range(rows)]


def one_invoice(rows):
    """All on one product at one time, which makes them one record: the worst case."""
    return [f"1,A,{n + 1},{OPENING},1,7,UK,York" for n in range(rows)]


def skew(folder, engine):
    """Each is loaded, and then gains a late line, which makes the run work all of it out again."""
    late = [f"1,B,1,{OPENING - timedelta(days=1)},1,7,UK,Hull"]
    for shape, sizes in ((one_invoice, (10, 1_000, 10_000)), (one_customer, (20_000, 200_000))):
        for rows in sizes:
            own = folder / f"{shape.__name__}_{rows}"
            load, again = timed_run(own, engine, "all", shape(rows)), timed_run(own, engine, "late", late)
            note = " (warming up)" if rows == 10 else ""
            print(f"{shape.__name__}, {rows:,} rows: load {load:.1f} s, a late line {again:.1f} s{note}", flush=True)


if __name__ == "__main__":
    trials = {"small-runs": small_runs, "long-logs": long_logs, "skew": skew}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--engine", choices=("spark", "sail"), default="spark")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        trials[options.trial](Path(name), options.engine)
