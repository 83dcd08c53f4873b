"""Removing all that a table in a folder has of its earlier versions: their files, and their statistics in its log.

VACUUM is not enough. A commit lists the bounds of the files that it adds and removes, and a checkpoint repeats both.
"""

import json
from urllib.parse import unquote

import pyarrow as pa

from retail_lake.lakehouse.lock import require_lease
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.log import LAST_CHECKPOINT, LOG, checkpoint_file, is_a_commit_from


def mark(tables: FolderTables, name: str) -> None:
    """Commits a version that names no file, with which the log can begin."""
    require_lease(tables.files)
    table = tables.open(name)
    table.alter.set_table_properties({"history_starts_at": str(table.version() + 1)}, raise_if_not_exists=False)


def _without_removed_files(log: Folder, checkpoint: str, version: int) -> None:
    import pyarrow.parquet as pq

    actions = pq.read_table(pa.BufferReader(log.read(checkpoint)))
    actions = actions.filter(actions["remove"].is_null())
    pq.write_table(actions, content := pa.BufferOutputStream())
    log.write(".draft", content.getvalue().to_pybytes())
    log.filesystem.move(log.path(".draft"), log.path(checkpoint))
    log.write(LAST_CHECKPOINT, json.dumps({"version": version, "size": len(actions)}).encode())


def purge(tables: FolderTables, name: str, version: int) -> None:
    """Leaves `version`, which is a `mark` or later than one, and the versions after it. It can be repeated."""
    require_lease(tables.files, afresh=True)
    folder, checkpoint = tables.files / name, checkpoint_file(version)
    log = folder / LOG
    if not log.exists(checkpoint):
        tables.open(name, version).create_checkpoint()
    _without_removed_files(log, checkpoint, version)
    for file in sorted(log.files(recursive=True)):
        if not is_a_commit_from(version, file) and file not in (checkpoint, LAST_CHECKPOINT):
            log.delete(file)
    versions = range(version, (tables.version(name) or version) + 1)
    paths = {path for at in versions for path in tables.open(name, at).get_add_actions()["path"].to_pylist()}
    for file in folder.files(recursive=True).keys() - paths - {*map(unquote, paths)}:
        if not file.startswith(f"{LOG}/"):
            folder.delete(file)
