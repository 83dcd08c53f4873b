"""Finding erased customers' rows in bronze, and rewriting them. It needs only the hashes, so any run can finish it."""

import pyarrow as pa

from retail_lake.bronze import tables as bronze
from retail_lake.bronze.erasure.scrubbing import Person, Scrubber, scrubbers
from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.readers.table_files import identifier
from retail_lake.lakehouse.tables.declaration import dotted
from retail_lake.state.erasures import Erased
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work, feeds_of


def rows_in_bronze(lake: Lake, feed: str, scrubber: Scrubber) -> tuple[pa.Table, dict[int, Person]] | None:
    """Some rows, and which of them are whose. Only the distinct ids and the broken lines leave the engine besides."""
    name = bronze.table(feed).name
    if (version := lake.tables.version(name)) is None:
        return None
    reader, held = reader_for(lake.tables, {name: version}), dotted(name)
    columns = reader.query(f"SELECT * FROM {held} LIMIT 0").column_names
    tests, values = ["_raw IS NOT NULL"], dict[str, str]()
    for column in scrubber.id_columns(columns):
        written = scrubber.theirs(column, reader.query(f"SELECT DISTINCT {identifier(column)} FROM {held}")[0])
        if own := {f"id{len(values) + place}": text for place, text in enumerate(written)}:
            tests.append(f"{identifier(column)} IN ({', '.join(f'${parameter}' for parameter in own)})")
            values |= own
    wanted = " OR ".join(tests)
    if order := scrubber.order_columns(columns):
        key = f"concat_ws('|', CAST(_delivery AS VARCHAR), {', '.join(map(identifier, order))})"
        wanted = f"{key} IN (SELECT {key} FROM {held} WHERE {wanted})"
    rows = reader.query(f"SELECT * FROM {held} WHERE {wanted} ORDER BY _row", values)
    return rows, scrubber.owners(rows)


def rewrite_bronze(lake: Lake, work: Work, merger: Merger) -> None:
    """One commit a table. It comes once bronze has all that intake took."""
    ledger = work.ledger
    for feed, scrubber in scrubbers(feeds_of(lake.settings, ledger), ledger, Erased.of(ledger)).items():
        rows, owners = rows_in_bronze(lake, feed, scrubber) or (pa.table({}), {})
        if owners:
            columns = [name for name in rows.column_names if name in ("_row", "_load_id", "_raw") or name[0] != "_"]
            before, after = (
                merger.scratch.holding(lake.tables.spark, some.select(columns))
                for some in (rows.take(sorted(owners)), scrubber.scrubbed(rows, owners))
            )
            merger.match(bronze.table(feed), after, before)
