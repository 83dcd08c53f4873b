"""What a run cannot go below: starting its engine, and making its commits in their order, each of one row."""

import io
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from retail_lake import load_settings
from retail_lake.lakehouse.engines.sizing import sized
from retail_lake.lakehouse.session import columns_for
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.stream import Loads, ingest
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.state.lake import open_lake

# The tables that the benchmark's increment changes. Each wave waits for the one before.
WAVES = (
    ("bronze/web", "bronze/pos", "bronze/inventory", "bronze/shipments"),
    ("silver/sales", "silver/inventory", "silver/shipments"),
    ("silver/rejects", "silver/duplicates", "gold/dim_customer", "gold/fact_inventory"),
    ("gold/fact_sales", "gold/fact_shipments"),
    ("ops/runs",),
)
MERGED = ("silver/shipments", "gold/dim_customer", "gold/fact_shipments")


def commit(tables, engine, load, name):
    table, row = Table(name, ("_load_id",)), pa.table({"_load_id": [load]})
    if table.layer == "bronze":
        pq.write_table(row, content := io.BytesIO())
        (folder := tables.files / "_inbox" / name).write(f"{load}.parquet", content.getvalue())
        ingest(tables, table, Loads(folder, row.schema, {load: 1}, lambda file: int(file.split(".")[0])), engine)
    elif load == 1 and table.layer != "ops":
        tables.write(table, tables.spark.sql("SELECT 1L AS _load_id"), "overwrite")
    elif name in MERGED:
        merge = tables.open(name).merge(row, "t._load_id = s._load_id - 1", source_alias="s", target_alias="t")
        merge.when_matched_update_all().when_not_matched_insert_all().execute()
    else:
        tables.append_small(table, row)


def run(lake, engine):
    tables, steps = open_lake(load_settings(lake=lake, engine=engine)).tables, Steps()
    load = len(tables.read_small("ops/runs")) + 1
    spark = steps.run("start", partial(tables.start, is_small=True))
    with columns_for(spark), sized(spark, is_small=True):
        for wave in WAVES:
            steps.side_by_side({name: partial(commit, tables, engine, load, name) for name in wave})
    return steps.seconds
