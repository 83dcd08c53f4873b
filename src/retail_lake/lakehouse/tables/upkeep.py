"""Compacting and vacuuming tables: by `deltalake` in this process, or by Spark."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.paths import for_deltalake
from retail_lake.lakehouse.steps import at_once
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.store import TARGET_BYTES, Tables

if TYPE_CHECKING:
    from deltalake import DeltaTable

USUAL_HOURS = 168
# With Delta's defaults.
RETENTIONS = {"delta.deletedFileRetentionDuration": "interval 1 week", "delta.logRetentionDuration": "interval 30 days"}
# A run compacts a table that has more small files than this, not counting one for each partition.
MOST_SMALL_FILES = 10
# A sort that needs more memory than this spills to disk.
SORTING_BYTES = 2**30


def _hours_in(interval: str) -> float:
    """Of one such as `interval 2 weeks 3 days`."""
    parts = re.findall(r"([0-9.]+) *(week|day|hour|minute|second)", interval.lower())
    return sum(timedelta(**{f"{unit}s": float(count)}) / timedelta(hours=1) for count, unit in parts)


def _sizes_and_bounds(table: "DeltaTable", column: str) -> list[tuple[int, Any, Any]]:
    """Of each file. Its least and greatest value of the column are None where the log does not have them."""
    files = table.get_add_actions(flatten=True)
    sizes, names = files["size_bytes"].to_pylist(), (f"min.{column}", f"max.{column}")
    bounds = [files[name].to_pylist() if name in files.column_names else [None] * len(sizes) for name in names]
    return [*zip(sizes, *bounds, strict=True)]


def is_scattered(files: Sequence[tuple[int, Any, Any]]) -> bool:
    """Whether one value is, on average, within the bounds of several files that make up a quarter of the table.

    Each file is given as its size and its least and greatest value. The share keeps a table from being sorted again
    for a few late rows.
    """
    if not (bounded := [file for file in files if file[1] is not None and file[1] < file[2]]):
        return False
    whole = max(high for *_, high in bounded) - min(low for _, low, _ in bounded)
    read = sum(size * ((high - low) / whole) for size, low, high in bounded)
    return bool(read > max(2 * TARGET_BYTES, sum(size for size, *_ in files) / 4))


class Upkeep(ABC):
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def compact_crowded(self, names: Iterable[str]) -> None:
        for name in names:
            self._compact_if_crowded(name)

    def _compact_if_crowded(self, name: str) -> None:
        if self._tables.exists(name) and self._small_files(name) > MOST_SMALL_FILES:
            self.compact(name)

    @abstractmethod
    def live_files(self, name: str) -> int: ...

    @abstractmethod
    def _small_files(self, name: str) -> int: ...

    @abstractmethod
    def compact(self, name: str, ordered_by: str | None = None) -> None:
        """OPTIMIZE, and bring the log's checkpoint up to date. It may sort a table that is far from that order."""

    @abstractmethod
    def vacuum(self, name: str, keep: timedelta, spared_version: int | None, its_age: timedelta) -> int | None:
        """Delete files that were replaced more than `keep` ago. Returns how many, if the engine says."""


class InProcessUpkeep(Upkeep):
    """Takes milliseconds where a Spark job takes seconds."""

    def __init__(self, tables: FolderTables) -> None:
        super().__init__(tables)
        self._open, self._snapshot, self._log = tables.open, tables.snapshot, tables.log

    def live_files(self, name: str) -> int:
        return len(self._snapshot(name).file_uris())

    def _small_files(self, name: str) -> int:
        files = self._snapshot(name).get_add_actions()
        sizes = zip(files["path"].to_pylist(), files["size_bytes"].to_pylist(), strict=True)
        partitions = [path.rpartition("/")[0] for path, size in sizes if size < TARGET_BYTES / 2]
        return len(partitions) - len(set(partitions))

    def compact(self, name: str, ordered_by: str | None = None) -> None:
        from deltalake import WriterProperties

        table = self._open(name)
        writing: dict[str, Any] = {
            "target_size": TARGET_BYTES,
            "writer_properties": WriterProperties(compression="SNAPPY"),
        }
        if ordered_by and is_scattered(_sizes_and_bounds(table, ordered_by)):
            table.optimize.z_order([ordered_by], max_spill_size=SORTING_BYTES, **writing)
        else:
            table.optimize.compact(**writing)
        table.create_checkpoint()
        self._log(name).thin_checkpoints()

    def vacuum(self, name: str, keep: timedelta, spared_version: int | None, its_age: timedelta) -> int:
        folder = self._tables.files / name
        # Given a folder as an option, `deltalake` tries to delete folders too, and fails. So it only names the files.
        only_names = for_deltalake(folder.uri)[1] is not None
        deleted = self._open(name).vacuum(
            retention_hours=keep // timedelta(hours=1),
            dry_run=only_names,
            enforce_retention_duration=False,
            full=True,
            keep_versions=None if spared_version is None else [spared_version],
        )
        if only_names:
            deleted = sorted(folder.files(recursive=True).keys() & deleted)
            for file in deleted:
                folder.delete(file)
        return len(deleted)


class SparkUpkeep(Upkeep):
    """Spark writes its own checkpoints, every ten commits."""

    def compact_crowded(self, names: Iterable[str]) -> None:
        at_once(self._compact_if_crowded, names)

    def live_files(self, name: str) -> int:
        return int(self._tables.detail(name)["numFiles"])

    def _small_files(self, name: str) -> int:
        detail = self._tables.detail(name)
        # The detail does not say how many partitions there are, so a partitioned table waits for `maintain`.
        small = int(detail["numFiles"] - detail["sizeInBytes"] // (TARGET_BYTES // 2) - 1)
        return 0 if detail["partitionColumns"] else small

    def compact(self, name: str, ordered_by: str | None = None) -> None:
        """Spark does not show its files' bounds, and sorting each time would rewrite the whole table."""
        self._tables.spark.sql(f"OPTIMIZE {self._tables.sql_name(name)}").collect()

    def vacuum(self, name: str, keep: timedelta, spared_version: int | None, its_age: timedelta) -> None:
        if keep < timedelta(hours=USUAL_HOURS):
            raise SettingsError(f"Spark keeps replaced files for at least {USUAL_HOURS} hours; raise --keep-hours.")
        # A version's files can only have been replaced since it was published.
        hours, table = math.ceil(max(keep, its_age) / timedelta(hours=1)), self._tables.sql_name(name)
        held = self._tables.detail(name)["properties"]
        # Delta goes by these, and ignores VACUUM's own RETAIN. One that is longer already may be the user's.
        if short := [key for key, usual in RETENTIONS.items() if _hours_in(held.get(key, usual)) < hours]:
            raised = ", ".join(f"'{key}' = 'interval {hours} hours'" for key in short)
            self._tables.spark.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ({raised})")
        self._tables.spark.sql(f"VACUUM {table}").collect()
