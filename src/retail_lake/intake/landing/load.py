"""One load in the making: its rows, with their lineage, and its manifest."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pyarrow as pa

from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.extras import with_stored_names
from retail_lake.intake.formats.headers import match_key
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.ledger import Ledger, Manifest, Notes
from retail_lake.intake.inbox.parquet import LINEAGE, PLACE, ParquetSink, inbox_schema
from retail_lake.intake.landing.listing import LandingFile


class Load(ExitStack):
    """Leaving it closes any Parquet file that a failure left open."""

    def __init__(self, inbox: Inbox, ledger: Ledger) -> None:
        super().__init__()
        self.manifest = Manifest(inbox.next_load(), datetime.now(UTC))
        self._inbox = inbox
        self._ledger = ledger
        self._sinks: dict[str, ParquetSink] = {}

    def land(
        self,
        file: LandingFile,
        delivery: int,
        blocks: Iterable[Rows],
        places: Callable[[Rows], pa.Array] | None = None,
    ) -> int:
        """Adds all of `blocks` and counts their rows. If reading them fails, the load is left as it was.

        `places` gives the rows' `_place`. Either all the files of a load have it, or none.
        """
        source, manifest = file.source.name, self.manifest
        sink = self._sink(source)
        extras = manifest.extra_names.get(source) or self._ledger.extra_names.get(source, {})
        unknown = dict.fromkeys(manifest.unknown_columns.get(source, []))
        present = set(manifest.present_columns.get(source) or self._ledger.present_columns.get(source, []))
        first_row = self.last_row(source) + 1
        count = 0
        try:
            for rows in blocks:
                extras = with_stored_names(extras, list(rows.header.extras), file.source)
                unknown |= dict.fromkeys(rows.header.unknown)
                table = self._table(rows, file, delivery, first_row + count, extras)
                present.update(name for name in file.source.columns if table[name].null_count < len(rows))
                if places:
                    table = table.append_column(PLACE, places(rows))
                    present.add(PLACE)
                sink.add(table)
                count += len(rows)
        except Exception:
            sink.drop()
            raise
        sink.keep()
        if count:
            manifest.rows[source] = manifest.rows.get(source, 0) + count
            manifest.present_columns[source] = sorted({*present, *extras.values()})
            if extras:
                manifest.extra_names[source] = extras
            if unknown:
                manifest.unknown_columns[source] = list(unknown)
        return count

    def note(self, notes: Notes) -> None:
        self.manifest = replace(self.manifest, notes={**self.manifest.notes, **notes})

    def last_row(self, source: str) -> int:
        return self._ledger.rows.get(source, 0) + self.manifest.rows.get(source, 0)

    def commit(self) -> Manifest | None:
        """None if there is nothing to record."""
        if not (self.manifest.files or self.manifest.deliveries or self.manifest.notes):
            return None
        for source, sink in self._sinks.items():
            sink.finish()
            if sink.names:
                self.manifest.parquet[source] = sink.names
        self._inbox.commit(self.manifest, self._ledger)
        return self.manifest

    def _sink(self, source: str) -> ParquetSink:
        if source not in self._sinks:
            self._sinks[source] = ParquetSink(self._inbox.data(source), self.manifest.load)
            self.callback(self._sinks[source].close)
        return self._sinks[source]

    def _table(self, rows: Rows, file: LandingFile, delivery: int, first_row: int, extras: dict[str, str]) -> pa.Table:
        length = len(rows)
        microseconds = (self.manifest.created_at - datetime.fromtimestamp(0, UTC)) // timedelta(microseconds=1)
        columns = {
            **dict.fromkeys(extras.values(), pa.nulls(length, pa.string())),
            **{extras[match_key(name)]: rows.values[position] for name, position in rows.header.extras.items()},
            **rows.columns(file.source),
            "_file": arrays.repeated(file.path, length),
            "_delivery": arrays.repeated(delivery, length),
            "_load_id": arrays.repeated(self.manifest.load, length),
            "_row": arrays.counting(first_row, length),
            "_ingested_at": arrays.repeated(microseconds, length).view(LINEAGE["_ingested_at"]),
            "_raw": arrays.sparse_strings(rows.raw, length),
        }
        schema = inbox_schema(file.source, extras.values())
        table = pa.Table.from_arrays([columns[name] for name in schema.names], schema=schema)
        return file.source.scrub(table) if file.source.scrub else table
