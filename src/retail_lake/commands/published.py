"""The KPIs of a published run, for a caller that will ask many questions of them."""

from retail_lake.audit.counts import Tally
from retail_lake.kpis.catalogue import READ_OF_BRONZE, Shape
from retail_lake.kpis.runner import SAME_FOR_ANY_FILTER, Kpis
from retail_lake.lakehouse.readers import reader_for
from retail_lake.state.lake import Lake
from retail_lake.state.runs import Run

# Spark takes longer to plan a KPI than to hand over a small table, so up to this many landed rows they are copied.
MOST_ROWS_COPIED = 500_000


def kpis_of_a_run(lake: Lake, run: Run) -> Kpis:
    reader = reader_for(lake.tables, run.versions)
    if run.tally and sum(feed.landed for feed in Tally(run.tally).by_feed().values()) <= MOST_ROWS_COPIED:
        ours = [name for name in run.versions if name not in run.own_tables]
        reader = reader.nearby({name: READ_OF_BRONZE if name.startswith("bronze/") else "*" for name in ours})
    return Kpis(reader, lake.settings, Shape.of(run.versions, run.rules)).holding(*SAME_FOR_ANY_FILTER)
