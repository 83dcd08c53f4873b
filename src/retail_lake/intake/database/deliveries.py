"""A database table as a source of deliveries: all of it lands once, and then the rows that have changed.

A row that has left the table lands too, with its last values and a flag. So what is built from the inbox needs no rule
but that the later row wins. The table is held in memory, to be compared.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

import pyarrow as pa

from retail_lake.intake import limits
from retail_lake.intake.database import connection as database
from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.composed import composed
from retail_lake.intake.formats.headers import Header, bind, match_key, missing
from retail_lake.intake.formats.personal import hashed
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.ledger import Delivery, Ledger, Stamp
from retail_lake.intake.landing.listing import LandingFile
from retail_lake.intake.landing.load import Load
from retail_lake.intake.refusal import RefusedFile
from retail_lake.intake.source import Source
from retail_lake.lakehouse.errors import LakeError

# In a copy of the table our columns have our names. These two cannot clash with those.
EXTRA, GONE = "+", "-gone"


@dataclass(frozen=True)
class DatabaseTable:
    source: Source
    url_variable: str
    """The environment variable that holds the URL, which is read only to connect."""
    name: str
    key: str
    """Like `deleted`, one of the source's columns."""
    deleted: str
    allow_empty: bool = False

    @property
    def path(self) -> str:
        """Stands where a file's path would."""
        return f"database:{self.source.name}"


def take_table(table: DatabaseTable, inbox: Inbox, ledger: Ledger, load: Load) -> None:
    """Adds a delivery to `load`, unless the table is as it last was. `RefusedFile` leaves the load unchanged."""
    import pyarrow.parquet as pq

    try:
        now, unknown = _read(table)
    except LakeError as error:
        raise RefusedFile(str(error)) from None
    # The copy of a delivery counts only once a manifest lists that delivery.
    copies = inbox.table_copies(table.source.name)
    earlier = [delivery for delivery in ledger.deliveries.values() if delivery.path == table.path]
    last = max((delivery.id for delivery in earlier), default=None)
    delivery = builds_on = max(ledger.deliveries | load.manifest.deliveries, default=0) + 1
    places: Sequence[int] = range(now.num_rows)
    for name in copies.files().keys() - {f"{last}.parquet"}:
        copies.delete(name)
    if last:
        if not copies.exists(f"{last}.parquet"):
            raise RefusedFile(f"{copies.uri} has lost its copy of the table; restore {last}.parquet from a backup")
        before = pq.ParquetFile(pa.BufferReader(copies.read(f"{last}.parquet"))).read()
        if last not in ledger.retired:
            _refuse_losses(table, before, now)
        now = _with_gone_rows(now, before, table.key)
        whole = ledger.deliveries[last].builds_on
        lacks_some = any(old.id >= (whole or last) and old.id in ledger.retired for old in earlier)
        # A withdrawal of the last delivery stands until the table changes.
        if now.equals(before) and (last in ledger.retired or not lacks_some):
            return
        places = range(now.num_rows)
        if whole and not lacks_some and now.schema == before.schema:
            builds_on, places = whole, _changed(now, before, table.key)
    if places:
        copy = pa.BufferOutputStream()
        pq.write_table(now, copy)
        copies.write(f"{delivery}.parquet", copy.getvalue().to_pybytes())
        file = LandingFile(table.path, Stamp(0, 0, 0), table.source)
        rows = load.land(file, delivery, [_rows(table, now, places, unknown)])
        landed = Delivery(delivery, table.source.name, table.path, rows, mtime_ns=0, builds_on=builds_on)
        load.manifest.deliveries[delivery] = landed


def _text(value: object) -> str:
    """As an export to CSV would write it."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:f}" if isinstance(value, Decimal) else str(value)


def _column(source: Source, ours: str, theirs: str, values: Sequence[object]) -> pa.Array:
    """Personal data is hashed here, so that the copy of the table has none either."""
    texts = arrays.strings([*map(_text, values)])
    texts = texts if ours.startswith(EXTRA) else composed(texts)
    is_personal = match_key(theirs) in map(match_key, source.personal)
    return arrays.strings([*map(hashed, texts.to_pylist())]) if is_personal else texts


def _read(table: DatabaseTable) -> tuple[pa.Table, tuple[str, ...]]:
    """The rows in a fixed order, and the names of the columns that were not read."""
    if not (url := os.environ.get(table.url_variable)):
        raise LakeError(f"{table.url_variable} is not set; set it to the database's URL")
    with database.one_instant(url) as connection:
        fields = list(database.column_types(connection, table.name))
        if lacking := ", ".join(missing(fields, table.source)):
            raise LakeError(f"the table {table.name} has no column {lacking}; give its own name in `columns`")
        header = bind(fields, table.source)
        positions = header.columns | {EXTRA + name: position for name, position in header.extras.items()}
        names = sorted(positions)
        theirs = [fields[positions[name]] for name in names]
        schema = pa.schema(dict.fromkeys(names, pa.string()))
        batches = [
            pa.record_batch([*map(partial(_column, table.source), names, theirs, batch)], schema=schema)
            for batch in database.batches(connection, table.name, theirs, limits.CURSOR_ROWS)
        ]
    rows = pa.Table.from_batches(batches, schema).sort_by([(name, "ascending") for name in names])
    return rows.append_column(GONE, pa.repeat(False, rows.num_rows)), header.unknown


def _refuse_losses(table: DatabaseTable, before: pa.Table, now: pa.Table) -> None:
    if lost := [name for name in before.column_names if name in table.source.columns and name not in now.column_names]:
        raise RefusedFile(
            f"the table {table.name} no longer has a column {', '.join(lost)}; give its new name in `columns`, "
            f"or `withdraw --latest {table.path}` to go on without it"
        )
    if not now.num_rows and not table.allow_empty and (held := before[GONE].to_pylist().count(False)):
        raise RefusedFile(
            f"the table {table.name} is empty, and had {held:,} rows; if all were meant to go, set `allow_empty: true`"
        )


def _with_gone_rows(now: pa.Table, before: pa.Table, key: str) -> pa.Table:
    """They come first, so that a row that is still there wins if its key differs only in how it is written."""
    import pyarrow.compute as pc

    # An earlier release kept its copy as the text was written.
    held = {name: before[name].combine_chunks() for name in before.column_names}
    before = pa.table(held | {name: composed(held[name]) for name in held if not name.startswith((EXTRA, GONE))})
    gone = before.filter(pc.invert(pc.is_in(before[key], now[key].combine_chunks())))
    columns = {
        name: gone[name] if name in gone.column_names else pa.repeat("", gone.num_rows) for name in now.column_names
    }
    gone = pa.table(columns | {GONE: pa.repeat(True, gone.num_rows)})
    return pa.concat_tables([gone.sort_by([(name, "ascending") for name in gone.column_names]), now])


def _likeness(key: str) -> str:
    """The same for keys that differ only in how they are written."""
    return re.sub(r"[.,]00?\s*$|\W", "", unicodedata.normalize("NFKC", key)).upper()


def _by_likeness(rows: pa.Table, key: str) -> dict[str, list[tuple[object, ...]]]:
    groups = defaultdict(list)
    for written, *row in zip(*(column.to_pylist() for column in (rows[key], *rows.columns)), strict=True):
        groups[_likeness(written)].append(tuple(row))
    return groups


def _changed(now: pa.Table, before: pa.Table, key: str) -> list[int]:
    """The places of the rows that differ, and of any with a like key, so that the same one wins as in the whole."""
    old, new = _by_likeness(before, key), _by_likeness(now, key)
    likenesses = map(_likeness, now[key].to_pylist())
    return [place for place, likeness in enumerate(likenesses) if new[likeness] != old.get(likeness)]


def _rows(table: DatabaseTable, copy: pa.Table, places: Sequence[int], unknown: tuple[str, ...]) -> Rows:
    import pyarrow.compute as pc

    values = {name: copy[name].take(arrays.integers(places)).combine_chunks() for name in copy.column_names}
    values[table.deleted] = pc.if_else(values.pop(GONE), "true", values.get(table.deleted, ""))
    columns = {name: position for position, name in enumerate(values) if not name.startswith(EXTRA)}
    extras = {name[1:]: position for position, name in enumerate(values) if name.startswith(EXTRA)}
    header = Header(tuple(values), columns, extras, unknown)
    # In text that is split on commas, as here, a point in a number is a decimal point.
    return Rows(header, ",", dict(enumerate(values.values())), arrays.integers(place + 1 for place in places))
