"""A database table as a source of deliveries: all of it lands once, and then the rows that have changed.

A row that has left the table lands too, with a flag. So what is built from the inbox needs no rule but that the later
row wins. The inbox keeps a copy of the table as it was last delivered, to compare with.
"""

import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import fs

from retail_lake.intake.database import connection as database
from retail_lake.intake.database.copies import GONE, Comparison
from retail_lake.intake.database.fetching import EXTRA, Fetcher
from retail_lake.intake.database.table import DatabaseTable
from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.headers import Header
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.ledger import Delivery, Ledger, Stamp
from retail_lake.intake.landing.listing import LandingFile
from retail_lake.intake.landing.load import Load
from retail_lake.intake.refusal import RefusedFile
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder


@dataclass(frozen=True)
class Notes:
    """What a copy says of itself."""

    # In the order of the file's own, with `GONE`.
    columns: Sequence[str] = ()
    # The table, its cursor and its columns, as they were when `latest` was the cursor's last time.
    read_from: Sequence[str | None] = ()
    latest: str | None = None


def _notes(held: Any) -> Notes:
    """From a Parquet file's metadata. The first release wrote none."""
    return Notes(**json.loads(notes)) if (notes := (held.metadata or {}).get(b"notes")) else Notes(held.schema.names)


def _restored(copies: Folder, name: str, file: Path) -> Notes:
    import pyarrow.parquet as pq

    if not copies.exists(name):
        raise RefusedFile(f"{copies.uri} has lost its copy of the table; restore {name} from a backup")
    fs.copy_files(copies.path(name), str(file), source_filesystem=copies.filesystem)
    return _notes(pq.read_metadata(file))


def scrub_copies(table: DatabaseTable, inbox: Inbox) -> None:
    """Erases in the copies what a fetch now would, so that the two still compare equal."""
    import pyarrow.parquet as pq

    assert table.source.scrub, "nothing has been erased"
    copies, draft = inbox.table_copies(table.source.name), "draft"
    for name in copies.files():
        path, beside = copies.path(name), copies.path(draft)
        if not name.endswith(".parquet"):
            continue
        try:
            held = pq.ParquetFile(path, filesystem=copies.filesystem)
        except pa.ArrowInvalid:  # A kill tore it before its delivery was committed.
            copies.delete(name)
            continue
        schema, columns = held.schema_arrow.with_metadata(held.metadata.metadata or {}), _notes(held.metadata).columns
        with held, pq.ParquetWriter(beside, schema, filesystem=copies.filesystem) as writer:
            for batch in held.iter_batches():
                rows = table.source.scrub(pa.Table.from_batches([batch]).rename_columns([*columns]))
                writer.write_table(rows.rename_columns(schema.names).cast(schema))
        copies.filesystem.move(beside, path)


def _fetch(
    table: DatabaseTable, fetcher: Fetcher, comparison: Comparison, before: Notes, now: Notes
) -> tuple[int, bool]:
    """How many rows the table has, and whether all were read. A row that goes leaves no time, but changes the count."""
    if before.latest and (before.columns, before.read_from) == (now.columns, now.read_from):
        fetcher.fetch(comparison.fetched, since=datetime.fromisoformat(before.latest) - table.look_back)
        if (rows := comparison.take(is_whole=False)) == fetcher.count():
            return rows, False
    fetcher.fetch(comparison.fetched)
    return comparison.take(is_whole=True), True


def _refuse_losses(table: DatabaseTable, before: Notes, now: Notes, emptied: int) -> None:
    if lost := [name for name in before.columns if name in table.source.columns and name not in now.columns]:
        raise RefusedFile(
            f"the table {table.name} no longer has a column {', '.join(lost)}; give its new name in `columns`, "
            f"or `withdraw --latest {table.path}` to go on without it"
        )
    if emptied and not table.allow_empty:
        raise RefusedFile(
            f"the table {table.name} is empty, and had {emptied:,} rows; "
            "if all were meant to go, set `allow_empty: true`"
        )


def _blocks(table: DatabaseTable, fetcher: Fetcher, batches: Iterator[pa.RecordBatch]) -> Iterator[Rows]:
    import pyarrow.compute as pc

    for batch in batches:
        *texts, is_gone, places = batch.columns
        values = dict(zip(fetcher.columns, texts, strict=True))
        values[table.deleted] = pc.if_else(is_gone, arrays.scalar("true"), values.get(table.deleted, arrays.scalar("")))
        columns = {name: position for position, name in enumerate(values) if not name.startswith(EXTRA)}
        extras = {name[1:]: position for position, name in enumerate(values) if name.startswith(EXTRA)}
        # In text that is split on commas, as here, a point in a number is a decimal point.
        yield Rows(
            Header(tuple(values), columns, extras, fetcher.unknown), ",", dict(enumerate(values.values())), places
        )


def take_table(table: DatabaseTable, inbox: Inbox, ledger: Ledger, load: Load, *, in_whole: bool = False) -> None:
    """Adds a delivery to `load`, unless the table is as it last was. `RefusedFile` leaves the load unchanged.

    `in_whole` compares every row, whatever its cursor says.
    """
    # The copy of a delivery counts only once a manifest lists that delivery.
    copies = inbox.table_copies(table.source.name)
    earlier = [delivery for delivery in ledger.deliveries.values() if delivery.path == table.path]
    last = max(earlier, key=lambda delivery: delivery.id, default=None)
    for name in copies.files().keys() - {f"{last and last.id}.parquet"}:
        copies.delete(name)
    with tempfile.TemporaryDirectory(prefix="retail-lake-") as scratch, ExitStack() as stack:
        try:
            if not (url := os.environ.get(table.url_variable)):
                raise LakeError(f"{table.url_variable} is not set; set it to the database's URL")
            with database.one_instant(url) as connection:
                fetcher = Fetcher(connection, table)
                identity, latest = table.identity(fetcher.columns), fetcher.latest_change()
                comparison = Comparison(
                    Path(scratch), [*fetcher.columns], identity, keeps_last_values=table.keeps_last_values
                )
                stack.enter_context(comparison)
                before = _restored(copies, f"{last.id}.parquet", comparison.before) if last else Notes()
                comparison.start_from(before.columns)
                read_from = [table.name, fetcher.cursor, *fetcher.columns.values()]
                now = Notes([*fetcher.columns, GONE], read_from, latest.isoformat() if latest else None)
                rows, is_whole = _fetch(table, fetcher, comparison, Notes() if in_whole else before, now)
        except LakeError as error:
            raise RefusedFile(str(error)) from None
        builds_on = None
        if last:
            is_withdrawn = last.id in ledger.retired
            if not is_withdrawn:
                _refuse_losses(table, before, now, emptied=0 if rows else comparison.rows_before())
            lacks_some = any(old.id >= (last.builds_on or last.id) and old.id in ledger.retired for old in earlier)
            # A withdrawal of the last delivery stands until the table changes.
            if before.columns == now.columns:
                if not comparison.has_changed(is_whole=is_whole) and (is_withdrawn or not lacks_some):
                    return
                builds_on = None if lacks_some else last.builds_on
        elif not rows:
            return
        delivery = max(ledger.deliveries | load.manifest.deliveries, default=0) + 1
        copies.create()
        saved = comparison.save(json.dumps(asdict(now)))
        fs.copy_files(str(saved), copies.path(f"{delivery}.parquet"), destination_filesystem=copies.filesystem)
        blocks = _blocks(table, fetcher, comparison.rows(only_changed=builds_on is not None))
        landed = load.land(LandingFile(table.path, Stamp(0, 0, 0), table.source), delivery, blocks)
        load.manifest.deliveries[delivery] = Delivery(
            delivery, table.source.name, table.path, landed, mtime_ns=0, builds_on=builds_on or delivery
        )
