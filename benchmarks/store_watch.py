"""How well the watch on stores finds ten store-days that are taken out of a lake's sales, and how often it errs."""

import argparse
import random

import retail_lake
from retail_lake.audit.publication import published_reader
from retail_lake.audit.store_watch import gaps_in
from retail_lake.kpis.catalogue import Shape
from retail_lake.kpis.runner import Kpis
from retail_lake.state.lake import open_lake
from retail_lake.state.runs import RunLog

TRADED = """SELECT DISTINCT store, CAST(sold_at AS DATE) AS day FROM fact_sales
    WHERE channel = 'pos' AND store <> 'Unknown' AND date_key < (SELECT max(date_key) FROM fact_sales) ORDER BY ALL"""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", help="the settings of a lake in a folder, which is not changed")
    parser.add_argument("--times", type=int, default=10)
    asked = parser.parse_args()
    lake = open_lake(retail_lake.load_settings(asked.config))
    run, reader = RunLog.read(lake.tables).published, published_reader(lake)
    shape, days = Shape.of(run.versions, run.rules), [tuple(row.values()) for row in reader.rows(TRADED)]
    print(
        f"{len(days):,} store-days with sales; {len(gaps_in(Kpis(reader, lake.settings, shape)))} flagged as they are"
    )
    for seed in range(asked.times):
        gone = set(random.Random(seed).sample(days, 10))
        left = "SELECT * FROM gold.fact_sales WHERE NOT list_contains($gone, store || CAST(sold_at AS DATE))"
        without = reader.holding("fact_sales", left, {"gone": [f"{store}{day}" for store, day in gone]})
        flagged = {(gap.store, gap.date) for gap in gaps_in(Kpis(without, lake.settings, shape))}
        print(f"seed {seed}: {len(flagged & gone)} of 10 found, {len(flagged - gone)} other days flagged")
