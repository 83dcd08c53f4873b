"""Intake from a Postgres table with a cursor: all of it, nothing new, a hundred changes, and a delete."""

import argparse
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import retail_lake
from retail_lake.bronze.arrivals import take_arrivals
from retail_lake.state.lake import open_lake

sys.path.append(str(Path(__file__).parents[1]))
from tests.postgres import execute, server

TABLE = """CREATE TABLE web AS SELECT n / 4 AS "InvoiceNo", mod(n, 4) AS "LineID", 'P' || mod(n, 5000) AS "StockCode",
    1 AS "Quantity", 2.5 AS "UnitPrice", timestamp '2025-01-01' + n * interval '1 second' AS "InvoiceDate",
    now() - n * interval '1 second' AS updated_at FROM generate_series(1, {rows}) AS n"""
CHANGES = {
    "all of it": "CREATE INDEX ON web (updated_at)",
    "nothing new": "SELECT 1",
    "a hundred changed": 'UPDATE web SET "Quantity" = 2, updated_at = now() WHERE "InvoiceNo" BETWEEN 5001 AND 5025',
    "one deleted": 'DELETE FROM web WHERE "InvoiceNo" = 9 AND "LineID" = 1',
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    with server() as new_database, tempfile.TemporaryDirectory() as folder:
        os.environ["SHOP_URL"] = url = new_database()
        execute(url, TABLE.format(rows=parser.parse_args().rows))
        (landing := Path(folder, "landing")).mkdir()
        feeds = {"web": {"database": {"url_env": "SHOP_URL", "cursor": "updated_at"}}}
        lake = open_lake(retail_lake.load_settings(landing=landing, lake=Path(folder, "lake"), feeds=feeds))
        for name, statement in CHANGES.items():
            execute(url, statement)
            started, taken = time.perf_counter(), take_arrivals(lake, is_published=False)
            seconds, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
            if taken.refused:
                raise SystemExit(taken.refused[0].reason)
            landed = taken.manifest.rows.get("web", 0) if taken.manifest else 0
            print(f"{name}: {landed:,} rows landed in {seconds:.1f} s; most memory so far {peak:.0f} MB", flush=True)
