"""The KPIs of a published run, for a caller that will ask many questions of them."""

from functools import cache, partial

from retail_lake.audit.counts import Tally
from retail_lake.kpis.catalogue import Shape, names_read_of
from retail_lake.kpis.runner import SAME_FOR_ANY_FILTER, Kpis
from retail_lake.lakehouse.readers import reader_for
from retail_lake.silver.outcomes import HOLDS
from retail_lake.state.lake import Lake
from retail_lake.state.runs import Run

# Spark takes longer to plan a KPI than to hand over a small table, so up to this many landed rows they are copied.
MOST_ROWS_COPIED = 1_500_000


def kpis_of_a_run(lake: Lake, run: Run) -> Kpis:
    reader, shape = reader_for(lake.tables, run.versions), Shape.of(run.versions, run.rules)
    names_read = cache(partial(names_read_of, shape=shape))

    def is_read(table: str, column: str) -> bool:
        # Rows that were set aside are shown whole.
        return table in HOLDS or column.lower() in names_read(table)

    if run.tally and sum(feed.landed for feed in Tally(run.tally).by_feed().values()) <= MOST_ROWS_COPIED:
        reader = reader.nearby([name for name in run.versions if name not in run.own_tables], is_read)
    return Kpis(reader, lake.settings, shape).holding(*SAME_FOR_ANY_FILTER)
