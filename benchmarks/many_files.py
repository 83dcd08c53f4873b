"""A run with nothing new, on a lake that has taken very many small files, fifty to a load."""

import argparse
import statistics
import tempfile
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from measure import Contender

import retail_lake
from retail_lake.intake import take
from retail_lake.lakehouse.storage import Folder
from retail_lake.state import runs
from retail_lake.state.lake import open_lake

FILES_A_LOAD = 50
HEADER = "InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID,Country"
STATE = ("_inbox/_manifests", "ops")


def grow(settings, loads):
    """Each load is an intake of its own, which is not shown the earlier folders. One run then builds them all."""
    lake, landing = open_lake(settings), Path(settings.landing)
    for load in loads:
        (folder := landing / f"web/{load}").mkdir(parents=True)
        for number in range(load * FILES_A_LOAD, (load + 1) * FILES_A_LOAD):
            at = datetime(2025, 1, 1) + timedelta(minutes=number)
            (folder / f"orders-{number}.csv").write_text(f"{HEADER}\n{number},A,Jar,1,{at},2.50,{number % 999},UK\n")
        earlier = [f"web/{other}" for other in range(load)]
        take(Folder(settings.landing), lake.inbox, [settings.feeds["web"].source], ignore=earlier)
    retail_lake.run(settings)
    for _ in loads[1:]:  # The log is as long as if each load had had its run.
        log = runs.RunLog.read(lake.tables)
        runs.record(lake.tables, replace(log.published, run_id=log.next_id))
        lake.upkeep.compact_crowded([runs.RUNS.name])


def measure(settings, label):
    landing, lake = Path(settings.landing), Path(settings.lake)
    idle = [Contender("sail", landing, lake, {}).only_run() for _ in range(3)]
    seconds, peak = statistics.median(one.seconds for one in idle), max(one.peak_bytes for one in idle)
    size = sum(file.stat().st_size for name in STATE for file in (lake / name).rglob("*") if file.is_file())
    print(f"{label}: {seconds:.2f} s, {peak / 1e6:.0f} MB of memory, {size / 1e6:.1f} MB of state", flush=True)


def main(folder, sizes):
    settings, done = retail_lake.load_settings(landing=folder / "landing", lake=folder / "lake", engine="sail"), 0
    for files in sizes:
        grow(settings, range(done, done := files // FILES_A_LOAD))
        measure(settings, f"{files:,} files")
    retail_lake.maintain(settings, keep_hours=0)
    measure(settings, "after `maintain`")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs="+", default=[10_000])
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), parser.parse_args().files)
