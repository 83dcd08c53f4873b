"""Exporting a database's tables, as they were at one instant, to one or more targets."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from retail_lake.intake import limits
from retail_lake.intake.database import connection as database
from retail_lake.intake.database.typed import check_columns, typed
from retail_lake.intake.targets import Destination
from retail_lake.lakehouse.snapshots import LINEAGE, Schemas, Snapshot, manifest_name, with_lineage

if TYPE_CHECKING:
    from sqlalchemy import Connection


def export(url: str, schemas: Schemas, targets: Sequence[Destination]) -> Snapshot:
    """Only the columns of `schemas` are read.

    The files are made on the local disk first, so that a slow target keeps no transaction open, and a fault in the
    last row publishes nothing. No target gets the manifest until every one has the data.
    """
    with TemporaryDirectory(prefix="snapshot-") as temporary:
        staging = Path(temporary)
        snapshot = _stage(url, schemas, staging)
        manifest = staging / "manifest.json"
        manifest.write_text(snapshot.model_dump_json(indent=2), encoding="utf-8")
        for target in targets:
            for name in chain.from_iterable(snapshot.files.values()):
                target.put(name, staging / name)
        for target in targets:
            target.put(manifest_name(snapshot.run_id), manifest)
    return snapshot


def _stage(url: str, schemas: Schemas, staging: Path) -> Snapshot:
    rows, files = {}, {}
    with database.one_instant(url) as connection:
        now = datetime.now(UTC)
        run_id = f"{now:%Y%m%dT%H%M%S%f}Z-{secrets.token_hex(3)}"
        for table, schema in schemas.items():
            check_columns(table, schema, database.column_types(connection, table))
        for table, schema in schemas.items():
            batches = _batches(connection, table, schema, (run_id, now, table))
            folder = staging / table / f"ingest_date={now:%Y-%m-%d}" / f"run_id={run_id}"
            written = list(_write(batches, with_lineage(schema), folder))
            files[table] = [file.relative_to(staging).as_posix() for file in written]
            rows[table] = sum(pq.read_metadata(file).num_rows for file in written)
    return Snapshot(run_id=run_id, exported_at=now, finished_at=datetime.now(UTC), rows=rows, files=files)


def _batches(
    connection: Connection, table: str, schema: pa.Schema, lineage: Iterable[object]
) -> Iterator[pa.RecordBatch]:
    constants = [pa.scalar(value, kind) for value, kind in zip(lineage, LINEAGE.values(), strict=True)]
    for batch in database.batches(connection, table, schema.names, limits.CURSOR_ROWS):
        columns = [typed(table, column, values) for column, values in zip(schema, batch, strict=True)]
        columns += [pa.repeat(constant, len(batch[0])) for constant in constants]
        yield pa.record_batch(columns, schema=with_lineage(schema))


def _write(batches: Iterator[pa.RecordBatch], schema: pa.Schema, folder: Path) -> Iterator[Path]:
    """An empty table still gets a file, which shows its columns."""
    folder.mkdir(parents=True)
    number = 0
    while (first := list(islice(batches, 1))) or not number:
        file = folder / f"part-{number:05}.parquet"
        with pq.ParquetWriter(file, schema, compression="snappy") as writer:
            for batch in chain(first, islice(batches, limits.PARQUET_ROWS // limits.CURSOR_ROWS - 1)):
                writer.write_batch(batch)
        yield file
        number += 1
