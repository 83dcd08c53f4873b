"""Snapshots as they are stored: Parquet for each table, and the manifest that commits them all."""

import logging
import re
from collections.abc import Mapping
from datetime import datetime

import pyarrow as pa
from pydantic import BaseModel, ValidationError

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder

log = logging.getLogger(__name__)

MANIFESTS = "_manifests"
LINEAGE = {"_run_id": pa.string(), "_exported_at": pa.timestamp("us", "UTC"), "_source_table": pa.string()}
# What is exported: by table, its columns and their types.
Schemas = Mapping[str, pa.Schema]


class Snapshot(BaseModel, frozen=True):
    """A manifest. Run ids sort in the order in which their snapshots were taken."""

    run_id: str
    exported_at: datetime
    finished_at: datetime
    # Both by table. Files are named from the top of the target.
    rows: dict[str, int]
    files: dict[str, list[str]]


def manifest_name(run_id: str) -> str:
    return f"{MANIFESTS}/run_id={run_id}.json"


def with_lineage(schema: pa.Schema) -> pa.Schema:
    return pa.schema([*schema, *LINEAGE.items()])


def run_ids(folder: Folder) -> list[str]:
    """Of the runs that have a manifest, oldest first."""
    names = (re.fullmatch(r"run_id=(.+)\.json", name) for name in (folder / MANIFESTS).files())
    return sorted(name[1] for name in names if name)


def read_manifest(folder: Folder, run_id: str) -> Snapshot | None:
    """None for one that was cut short as it was written, and so commits nothing."""
    name = manifest_name(run_id)
    try:
        return Snapshot.model_validate_json(folder.read(name))
    except ValidationError as error:
        if error.errors()[0]["type"] != "json_invalid":
            raise LakeError(f"{folder.uri}/{name} is not a snapshot's manifest. Remove it.") from error
    log.warning("Run %s is ignored: its manifest in %s is unfinished.", run_id, folder.uri)
    return None


def check_files(folder: Folder, snapshot: Snapshot, schemas: Schemas) -> None:
    """From the files' footers. Spark would read a lost column as nulls, and widen some types without a word."""
    import pyarrow.parquet as pq

    remedy = f"Export again, and remove {folder.uri}/{manifest_name(snapshot.run_id)} to pass over this run."
    for table, schema in schemas.items():
        if table not in snapshot.files:
            raise LakeError(f"Run {snapshot.run_id} has no table {table}. {remedy}")
        rows = 0
        for name in snapshot.files[table]:
            try:
                footer = pq.read_metadata(folder.path(name), filesystem=folder.filesystem)
            except (OSError, pa.ArrowInvalid) as error:
                raise LakeError(f"{name} is missing, or is not Parquet. {remedy}") from error
            found = {column.name: column.type for column in footer.schema.to_arrow_schema()}
            for column in with_lineage(schema):
                if column.name not in found:
                    raise LakeError(f"{name} has no column {column.name}. {remedy}")
                if found[column.name] != column.type:
                    raise LakeError(f"In {name}, {column.name} is {found[column.name]}, not {column.type}. {remedy}")
            rows += footer.num_rows
        if rows != snapshot.rows[table]:
            listed = f"its manifest lists {snapshot.rows[table]:,}"
            raise LakeError(f"Run {snapshot.run_id} has {rows:,} rows of {table}, but {listed}. {remedy}")


def snapshots_due(
    landing: Folder, schemas: Schemas, taken: Mapping[str, Mapping[str, int]], *, allow_empty: bool = False
) -> list[Snapshot]:
    """The checked snapshots to read, oldest first. `taken` has the rows by table of each run that has been read.

    Those are not opened again, unless an older one arrives late: then only they can say which of its rows are stale.
    """
    listed = run_ids(landing)
    new = {id_: found for id_ in listed if id_ not in taken and (found := read_manifest(landing, id_))}
    if not new:
        return []
    later = [id_ for id_ in taken if id_ > min(new)]
    again = {id_: found for id_ in later if id_ in listed and (found := read_manifest(landing, id_))}
    if lost := sorted(later - again.keys()):
        raise LakeError(f"Run {min(new)} is older than run {lost[0]}, which has been read and removed. Remove it too.")
    due = [snapshot for _, snapshot in sorted((new | again).items())]
    for snapshot in due:
        check_files(landing, snapshot, schemas)
    # Only the newest decides what is deleted. It is held against the last that was read, or else against its batch.
    earlier = [taken[max(taken)]] if taken else [snapshot.rows for snapshot in due]
    for table in schemas:
        had = max(rows.get(table, 0) for rows in earlier)
        if had and not due[-1].rows[table] and not allow_empty:
            raise LakeError(
                f"{table} is empty in run {due[-1].run_id}, and had {had:,} rows, so nothing was changed. "
                "Export again from the right database or, if all were meant to go, run with --allow-empty."
            )
    return due
