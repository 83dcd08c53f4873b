"""Reading a table, or its latest changes, into a local Parquet file of text."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from retail_lake.intake import limits
from retail_lake.intake.database import connection as database
from retail_lake.intake.database.table import DatabaseTable
from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.composed import composed
from retail_lake.intake.formats.headers import bind, match_key, missing
from retail_lake.intake.formats.personal import hashed
from retail_lake.intake.source import Source
from retail_lake.lakehouse.errors import LakeError

if TYPE_CHECKING:
    from sqlalchemy import Connection

# In a copy of the table our columns have our names, and the user's extra ones start with this.
EXTRA = "+"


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


class Fetcher:
    """`connection` sees the database at one instant."""

    def __init__(self, connection: Connection, table: DatabaseTable) -> None:
        self._connection, self._table = connection, table
        fields = list(database.column_types(connection, table.name))
        if lacking := ", ".join(missing(fields, table.source)):
            raise LakeError(f"the table {table.name} has no column {lacking}; give its own name in `columns`")
        header = bind(fields, table.source)
        positions = header.columns | {EXTRA + name: position for name, position in header.extras.items()}
        self.columns = {name: fields[positions[name]] for name in sorted(positions)}
        """The table's name for each column of the copy."""
        self.cursor = next(
            (name for name in fields if table.cursor and match_key(name) == match_key(table.cursor)), None
        )
        if table.cursor and not self.cursor:
            raise LakeError(f"the table {table.name} has no column {table.cursor}; correct `cursor`")
        self.unknown = tuple(name for name in header.unknown if name != self.cursor)

    def count(self) -> int:
        return database.count(self._connection, self._table.name)

    def latest_change(self) -> datetime | None:
        if not self.cursor or (latest := database.latest(self._connection, self._table.name, self.cursor)) is None:
            return None
        try:
            return datetime.fromisoformat(str(latest) if isinstance(latest, date | str) else "")
        except ValueError:
            raise LakeError(f"{self._table.name}.{self.cursor} holds no times, so it cannot be the `cursor`") from None

    def fetch(self, file: Path, since: datetime | None = None) -> None:
        import pyarrow.parquet as pq

        source, names, theirs = self._table.source, [*self.columns], [*self.columns.values()]
        schema, changed = (
            pa.schema(dict.fromkeys(names, pa.string())),
            (self.cursor, since) if self.cursor and since else None,
        )
        with pq.ParquetWriter(file, schema) as writer:
            for batch in database.batches(self._connection, self._table.name, theirs, limits.CURSOR_ROWS, changed):
                rows = pa.table([*map(partial(_column, source), names, theirs, batch)], schema=schema)
                writer.write_table(source.scrub(rows) if source.scrub else rows)
