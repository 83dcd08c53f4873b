"""Bronze: a table a feed, with every landed row as the text that was written, and where it came from."""

from collections.abc import Iterable

from retail_lake.config import Feed
from retail_lake.intake.inbox.parquet import load_of
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.search import Stored
from retail_lake.lakehouse.spark import DataFrame, F, from_arrow_schema
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.stream import Loads, ingest, rows_held
from retail_lake.lakehouse.tables.declaration import Long, Personal, Table, Text, Timestamp
from retail_lake.lakehouse.tables.store import no_rows
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work, feeds_of

LINEAGE = {
    "_file": Text("The file's path in landing."),
    "_delivery": Long("Which content of that file."),
    "_line": Long("The line in the file."),
    "_load_id": Long("The intake that took the row."),
    "_row": Long("The row's place among all of the feed's; a later one wins."),
    "_ingested_at": Timestamp("When intake took the row, in UTC."),
    "_separator": Text("The file's field separator."),
    "_fault": Text("Why the line could not be split into the header's fields."),
    "_raw": Personal("The text of such a line."),
}


def table(feed: str, columns: Iterable[str] = ()) -> Table:
    return Table(
        f"bronze/{feed}",
        key=("_row",),
        ordered_by="_load_id",
        in_step=("_row",),
        grain="One row per record that landed for this feed, each value as the text that was written.",
        columns=dict.fromkeys(columns, Text("As written in the file.")) | LINEAGE,
    )


def stored(feed: str) -> Stored:
    return Stored(table(feed).name)


def unpublished(feed: str, work: Work) -> Stored:
    """The rows that have landed since the last published run."""
    return stored(feed).within("_load_id", Ranges.above(work.published_load))


def rows(lake: Lake, work: Work, feed: Feed) -> DataFrame:
    """All of them, as silver reads them."""
    if feed.name not in work.ledger.rows:
        return no_rows(lake.tables.spark, from_arrow_schema(lake.inbox.schema(work.ledger, feed.source)))
    return as_read(lake.tables.read(table(feed.name).name), work, feed)


def as_read(held: DataFrame, work: Work, feed: Feed) -> DataFrame:
    """With no values in the deliveries that `withdraw` found it could not parse."""
    if not (unparsed := work.unparsed(feed.name)):
        return held
    is_parsed, ours = ~F.col("_delivery").isin(unparsed), feed.source.columns
    return held.withColumns({name: F.when(is_parsed, F.col(name)) for name in held.columns if name in ours})


def _new_loads(lake: Lake, work: Work, feed: Feed) -> Loads:
    schema = lake.inbox.schema(work.ledger, feed.source)
    return Loads(lake.inbox.data(feed.name), schema, work.new_rows(feed.name), load_of)


def _with_new_rows(lake: Lake, work: Work) -> dict[str, Feed]:
    return {table(feed.name).name: feed for feed in feeds_of(lake.settings, work.ledger) if work.new_rows(feed.name)}


def update(lake: Lake, work: Work, steps: Steps, bronze: Table) -> None:
    if feed := _with_new_rows(lake, work).get(bronze.name):
        steps.run(bronze.name, lambda: ingest(lake.tables, bronze, _new_loads(lake, work, feed), lake.settings.engine))


def is_up_to_date(lake: Lake, work: Work) -> bool:
    new = {name: _new_loads(lake, work, feed) for name, feed in _with_new_rows(lake, work).items()}
    return all(rows_held(lake.tables, name, loads) == loads.rows for name, loads in new.items())
