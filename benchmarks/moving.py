"""The time that intake takes to see that loaded files have only been tidied: python benchmarks/moving.py [FILES ...]

Such a run has no other step, since nothing lands.
"""

import gzip
import shutil
import sys
import tempfile
import time
from pathlib import Path

import retail_lake
from retail_lake.bronze.arrivals import take_arrivals
from retail_lake.state.lake import open_lake

HEADER = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice\n"


def move(file, folder):
    file.rename(folder / file.name)


def move_with_new_time(file, folder):
    shutil.copyfile(file, folder / file.name)
    file.unlink()


def pack(file, folder):
    packed = folder / f"{file.name}.gz"
    packed.write_bytes(gzip.compress(file.read_bytes()))
    shutil.copystat(file, packed)
    file.unlink()


TIDYING = {"Moved": move, "Moved, with new times": move_with_new_time, "Copied": shutil.copy2, "Gzipped": pack}


def seconds_after(tidy, count, root):
    done = root / "landing/web/done"
    done.mkdir(parents=True)
    files = [done.parent / f"{number}.csv" for number in range(count)]
    for number, file in enumerate(files):
        file.write_text(HEADER + "".join(f"{number},A{line},1,2026-01-05,10\n" for line in range(1 + number % 50)))
    lake = open_lake(retail_lake.load_settings(landing=root / "landing", lake=root / "lake"))
    take_arrivals(lake, is_published=False)
    for file in files:
        tidy(file, done)
    started = time.perf_counter()
    taken = take_arrivals(lake, is_published=False)
    seconds = time.perf_counter() - started
    if taken.manifest.rows or taken.refused or taken.skipped:
        raise SystemExit("The files were not all recognised.")
    return seconds


def main():
    counts = [*map(int, sys.argv[1:] or [1_000, 10_000])]
    print("| Seconds |", *(f"{count:,} files |" for count in counts))
    print("|---|" + "--:|" * len(counts))
    for name, tidy in TIDYING.items():
        print(f"| {name} |", end="")
        for count in counts:
            with tempfile.TemporaryDirectory() as folder:
                print(f" {seconds_after(tidy, count, Path(folder)):.2f} |", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
