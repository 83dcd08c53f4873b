"""Bronze: a table a feed, with every landed row as the text that was written, and where it came from."""

from functools import partial

from retail_lake.config import Feed
from retail_lake.intake.inbox.parquet import load_of
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.stream import Loads, ingest, rows_held
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work, feeds_of


def table(feed: Feed) -> str:
    return f"bronze/{feed.name}"


def rows(lake: Lake, work: Work, feed: Feed) -> DataFrame:
    """As silver reads them: with no values in the deliveries that `withdraw` found it could not parse."""
    held = lake.tables.read(table(feed))
    if not (unparsed := work.unparsed(feed.name)):
        return held
    is_parsed, ours = ~F.col("_delivery").isin(unparsed), feed.source.columns
    return held.withColumns({name: F.when(is_parsed, F.col(name)) for name in held.columns if name in ours})


def _new_loads(lake: Lake, work: Work) -> dict[str, Loads]:
    return {
        table(feed): Loads(lake.inbox.data(feed.name), lake.inbox.schema(work.ledger, feed.source), rows, load_of)
        for feed in feeds_of(lake.settings, work.ledger)
        if (rows := work.new_rows(feed.name))
    }


def build(lake: Lake, work: Work, steps: Steps) -> None:
    take = partial(ingest, lake.tables, engine=lake.settings.engine)
    steps.side_by_side({name: partial(take, name, loads) for name, loads in _new_loads(lake, work).items()})


def is_up_to_date(lake: Lake, work: Work) -> bool:
    return all(rows_held(lake.tables, name, loads) == loads.rows for name, loads in _new_loads(lake, work).items())
