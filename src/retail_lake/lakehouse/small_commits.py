"""Appending or merging a few rows into a table on this machine, with `deltalake`.

It takes a tenth of a second, where the engine takes seconds to plan the same commit.
"""

from collections import Counter
from pathlib import Path

import pyarrow as pa
from deltalake import DeltaTable, WriterProperties

from retail_lake.lakehouse.engines import DICTIONARY_BYTES
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.frames.ranges import DELTALAKES_TIME, Ranges
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.data_files import require_files
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.log import after_the_commit_on
from retail_lake.lakehouse.tables.store import MAX_ROWS_PER_FILE, TARGET_BYTES

# A MERGE here holds the files that it rewrites in memory.
MOST_BYTES_READ = 32 * TARGET_BYTES
# It writes them as one file unless the table has this property, which Spark does not let us give a new table.
FILE_SIZE = "delta.targetFileSize"
MOST_BYTES_IN_A_FILE = 4 * TARGET_BYTES
WRITING = WriterProperties(compression="SNAPPY", dictionary_page_size_limit=DICTIONARY_BYTES)


def _as_held(held: DeltaTable, changes: Staged, columns: list[str]) -> pa.Table:
    """With the table's own types, and its spelling of each name."""
    fields = {field.name.lower(): field.with_nullable(True) for field in pa.schema(held.schema().to_arrow())}
    own = pa.schema(pa.field(name, pa.string()) if name == "_change" else fields[name.lower()] for name in columns)
    return pa.Table.from_batches(changes.record_batches(columns)).rename_columns(own.names).cast(own)


def append(tables: FolderTables, table: Table, changes: Staged, columns: list[str]) -> None:
    tables.append_small(table, _as_held(tables.snapshot(table.name), changes, columns))


def _bytes_within(tables: FolderTables, table: Table, held: DeltaTable, bound: Ranges) -> int:
    where = bound.sql(table.ordered_by, DELTALAKES_TIME) if table.ordered_by else None
    require_files(tables.files / table.name, held, files := tables.data_files(table.name, held, where))
    return sum(Path(file).stat().st_size for file in files)


def ready_to_merge(tables: FolderTables, table: Table, changes: Staged, bound: Ranges) -> DeltaTable | None:
    """None if the MERGE is left to the engine: it is large, or the table has one of Delta's later features."""
    held = tables.open(table.name)
    if changes.count > MAX_ROWS_PER_FILE or held.protocol().min_writer_version > 2:
        return None
    if (read := _bytes_within(tables, table, held, bound)) > MOST_BYTES_READ:
        return None
    if read > MOST_BYTES_IN_A_FILE and FILE_SIZE not in held.metadata().configuration:
        held.alter.set_table_properties({FILE_SIZE: str(TARGET_BYTES)})
    return held


def merge(tables: FolderTables, held: DeltaTable, table: Table, changes: Staged, columns: list[str], on: str) -> None:
    """`on` calls the table `t` and the changes `s`."""
    rows = _as_held(held, changes, [*columns, "_change"])
    values = {f"t.{name}": f"s.{name}" for name in map(quoted, rows.column_names[:-1])}
    hooks = after_the_commit_on(held.version())
    done = (
        held.merge(rows, on, "s", "t", writer_properties=WRITING, post_commithook_properties=hooks)
        .when_matched_delete("s._change = 'delete'")
        .when_matched_update(values, "s._change = 'update'")
        .when_not_matched_insert(values, "s._change = 'insert'")
        .execute()
    )
    due = Counter(rows["_change"].to_pylist())
    for kind, past in {"insert": "inserted", "update": "updated", "delete": "deleted"}.items():
        if (count := done[f"num_target_rows_{past}"]) < due[kind]:
            raise LakeError(f"A MERGE {past} {count:,} rows of {table.name}, and not {due[kind]:,}.")
