"""What a join costs: the same sales as one flat file, and as lines with a table of orders."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

OF_A_LINE = (
    "n // 4 AS InvoiceNo, n % 4 AS LineID, 'P' || n * 7 % 5000 AS StockCode, 1 + n % 3 AS Quantity, 2.5 AS UnitPrice"
)
OF_AN_ORDER = (
    "TIMESTAMP '2025-01-01' + n // 4 * INTERVAL 1 MINUTE + INTERVAL {hours} HOUR AS InvoiceDate, "
    "n // 4 * 13 % 50000 AS CustomerID, 'France' AS Country"
)
JOINED = {
    "web": {
        "join": {"orders": {"using": "InvoiceNo"}},
        "columns": {name: f"orders.{name}" for name in ("InvoiceDate", "CustomerID", "Country")},
    },
    "orders": {"kind": "table", "key": "InvoiceNo"},
}


def land(root, name, first, stop, *, is_joined, hours=0):
    """A correction, which moves orders by some `hours`, lands no lines where those are a table apart."""
    order, rows = OF_AN_ORDER.format(hours=hours), f"FROM range({first}, {stop}) AS numbers(n)"
    files = {"web": f"SELECT {OF_A_LINE}, {order} {rows}"}
    if is_joined:
        files = {"orders": f"SELECT n // 4 AS InvoiceNo, {order} {rows} WHERE n % 4 = 0"}
        files |= {} if hours else {"web": f"SELECT {OF_A_LINE} {rows}"}
    for feed, sql in files.items():
        (folder := root / "landing" / feed).mkdir(parents=True, exist_ok=True)
        duckdb.sql(sql).write_csv(str(folder / f"{name}.csv"))


def command(root, *arguments):
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "retail_lake", *arguments], cwd=root, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return time.perf_counter() - started, done.stdout


def measure(engine, rows, *, is_joined):
    """Seconds by step, and a digest of the facts."""
    steps = {"full load": (0, rows, 0), "10,000 more": (rows, rows + 10_000, 0), "one changed order": (400, 404, 1)}
    with tempfile.TemporaryDirectory() as name:
        root, seconds = Path(name), {}
        settings = {"landing": "landing", "lake": "lake", "engine": engine, "feeds": JOINED if is_joined else {}}
        (root / "retail-lake.yml").write_text(json.dumps(settings))
        for place, (step, (first, stop, hours)) in enumerate(steps.items()):
            land(root, place, first, stop, is_joined=is_joined, hours=hours)
            seconds[step] = command(root, "run")[0]
        return seconds, command(
            root, "sql", "SELECT sum(hash(sales_key, sold_at, amount, customer_key)) FROM fact_sales"
        )[1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--times", type=int, default=3)
    parser.add_argument("--engines", nargs="+", default=["sail", "spark"])
    asked = parser.parse_args()
    for engine in asked.engines:
        runs = [[measure(engine, asked.rows, is_joined=way) for way in (False, True)] for _ in range(asked.times)]
        if len({facts for pair in runs for _, facts in pair}) != 1:
            raise SystemExit("The flat file and the join give different facts.")
        for step in runs[0][0][0]:
            flat, joined = (statistics.median(pair[way][0][step] for pair in runs) for way in (0, 1))
            print(f"{engine}, {step}: flat {flat:.1f} s, joined {joined:.1f} s, {joined / flat:.2f} times", flush=True)
