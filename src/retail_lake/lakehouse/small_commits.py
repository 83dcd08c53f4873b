"""Appending or merging a few rows into a table on this machine, with `deltalake`.

It takes a tenth of a second, where the engine takes seconds to plan the same commit.
"""

from collections import Counter
from pathlib import Path

import pyarrow as pa
from deltalake import DeltaTable

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.frames.ranges import DELTALAKES_TIME, Ranges
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.folder import FolderTables, require_files
from retail_lake.lakehouse.tables.store import MAX_ROWS_PER_FILE, TARGET_BYTES

# A MERGE here writes all that it rewrites as one file. The engine takes over above this, and splits such a file again.
MOST_BYTES_READ = 4 * TARGET_BYTES


def _as_held(held: DeltaTable, changes: Staged, columns: list[str]) -> pa.Table:
    """With the table's own types, and its spelling of each name."""
    fields = {field.name.lower(): field.with_nullable(True) for field in pa.schema(held.schema().to_arrow())}
    own = pa.schema(pa.field(name, pa.string()) if name == "_change" else fields[name.lower()] for name in columns)
    return pa.Table.from_batches(changes.record_batches(columns)).rename_columns(own.names).cast(own)


def append(tables: FolderTables, table: Table, changes: Staged, columns: list[str]) -> None:
    tables.append_small(table, _as_held(tables.open(table.name), changes, columns))


def may_merge(tables: FolderTables, table: Table, changes: Staged, bound: Ranges) -> bool:
    """A table that has been given one of Delta's later features is left to the engine."""
    held = tables.open(table.name)
    files = tables.data_files(
        table.name, held, bound.sql(table.ordered_by, DELTALAKES_TIME) if table.ordered_by else None
    )
    require_files(held, files)
    read = sum(Path(file).stat().st_size for file in files)
    return changes.count <= MAX_ROWS_PER_FILE and read <= MOST_BYTES_READ and held.protocol().min_writer_version <= 2


def merge(tables: FolderTables, table: Table, changes: Staged, columns: list[str], on: str) -> None:
    """`on` calls the table `t` and the changes `s`."""
    held = tables.open(table.name)
    rows = _as_held(held, changes, [*columns, "_change"])
    values = {f"t.{name}": f"s.{name}" for name in map(quoted, rows.column_names[:-1])}
    done = (
        held.merge(rows, on, source_alias="s", target_alias="t")
        .when_matched_delete("s._change = 'delete'")
        .when_matched_update(values, "s._change = 'update'")
        .when_not_matched_insert(values, "s._change = 'insert'")
        .execute()
    )
    due = Counter(rows["_change"].to_pylist())
    for kind, past in {"insert": "inserted", "update": "updated", "delete": "deleted"}.items():
        if (count := done[f"num_target_rows_{past}"]) < due[kind]:
            raise LakeError(f"A MERGE {past} {count:,} rows of {table.name}, and not {due[kind]:,}.")
