"""Writes one source's rows of one load to as few Parquet files as is sensible."""

import os
import re
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import pyarrow as pa

from retail_lake.intake import limits
from retail_lake.intake.source import Source
from retail_lake.lakehouse.storage import Folder

LINEAGE = {
    "_file": pa.string(),
    "_delivery": pa.int64(),
    "_line": pa.int64(),
    "_load_id": pa.int64(),
    "_row": pa.int64(),
    "_ingested_at": pa.timestamp("us", "UTC"),
    "_separator": pa.string(),
    "_fault": pa.string(),
    "_raw": pa.string(),
}

# Only of rows that were read again: the `_row` whose place they have in the order in which later rows win.
PLACE = "_place"

_NAME = re.compile(r"(\d+)-\d+-[0-9a-f]+\.parquet")


def load_of(name: str) -> int | None:
    """The load that wrote a file. None if intake did not."""
    match = _NAME.fullmatch(name)
    return int(match[1]) if match else None


def inbox_schema(source: Source, extras: Iterable[str], *, has_place: bool = False) -> pa.Schema:
    # A column that landed as an extra may since have become one of the source's own.
    ours = {name.casefold() for name in source.columns}
    names = [*source.columns, *(name for name in extras if name.casefold() not in ours)]
    return pa.schema(dict.fromkeys(names, pa.string()) | LINEAGE | ({PLACE: pa.int64()} if has_place else {}))


class ParquetSink:
    """Takes a landing file's blocks with `add`, then `keep` or `drop` for all of them.

    A landing file is held in memory until it is kept. One that is too large for that goes to Parquet files
    with nothing else in them, so that dropping it is deleting those.
    """

    def __init__(self, folder: Folder, load: int) -> None:
        self.names: list[str] = []
        self._folder = folder
        self._load = load
        self._kept = _Buffer()
        self._undecided = _Buffer()
        self._first_undecided_name: int | None = None
        self._open = ExitStack()
        self._writer: Any = None
        self._written = 0

    def add(self, table: pa.Table) -> None:
        self._undecided.add(table)
        if self._undecided.is_full:
            if self._first_undecided_name is None:
                self.finish()
                self._first_undecided_name = len(self.names)
            self._write(self._undecided)

    def keep(self) -> None:
        self._first_undecided_name = None
        for table in self._undecided.drain():
            self._kept.add(table)
            if self._kept.is_full:
                self._write(self._kept)

    def drop(self) -> None:
        self._undecided.drain()
        if self._first_undecided_name is not None:
            self.close()
            while len(self.names) > self._first_undecided_name:
                self._folder.delete(self.names.pop())
            self._first_undecided_name = None

    def finish(self) -> None:
        """Writes all that was kept."""
        self._write(self._kept)
        self.close()

    def close(self) -> None:
        self._writer = None
        self._open.close()

    def _write(self, buffer: "_Buffer") -> None:
        tables = buffer.drain()
        if not tables:
            return
        # Extra columns are only ever added, so the last block has them all.
        schema = tables[-1].schema
        if self._writer is None or self._written >= limits.PARQUET_ROWS or not self._writer.schema.equals(schema):
            self._start_file(schema)
        table = pa.concat_tables(tables, promote_options="default").select(schema.names)
        self._writer.write_table(table, row_group_size=len(table))
        self._written += len(table)

    def _start_file(self, schema: pa.Schema) -> None:
        import pyarrow.parquet as pq

        self.close()
        self._folder.create()
        self.names.append(f"{self._load:010}-{len(self.names):04}-{os.urandom(8).hex()}.parquet")
        path = self._folder.path(self.names[-1])
        stream = self._open.enter_context(self._folder.filesystem.open_output_stream(path, compression=None))
        writer = pq.ParquetWriter(
            stream,
            schema,
            compression="snappy",
            use_dictionary=[name for name in schema.names if name not in ("_line", "_row")],
            write_statistics=["_load_id", "_delivery", "_row"],
        )
        self._writer = self._open.enter_context(writer)
        self._written = 0


class _Buffer:
    """Up to a row group of blocks."""

    def __init__(self) -> None:
        self._tables: list[pa.Table] = []
        self._rows = self._bytes = 0

    @property
    def is_full(self) -> bool:
        return self._rows >= limits.ROW_GROUP_ROWS or self._bytes >= limits.ROW_GROUP_BYTES

    def add(self, table: pa.Table) -> None:
        self._tables.append(table)
        self._rows += len(table)
        self._bytes += table.get_total_buffer_size()

    def drain(self) -> list[pa.Table]:
        tables, self._tables = self._tables, []
        self._rows = self._bytes = 0
        return tables
