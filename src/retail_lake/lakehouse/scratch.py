"""Results that several steps share. Serverless Spark has no `cache`, so they are kept as Parquet files."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.parquet as pq

from retail_lake.lakehouse.paths import for_engine
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.storage import Folder


@dataclass(frozen=True)
class Staged:
    """A computed DataFrame. Its size and single columns are read from its files, with no Spark job."""

    rows: DataFrame
    folder: Folder

    @cached_property
    def _paths(self) -> list[str]:
        names = self.folder.files()
        return [self.folder.path(name) for name in names if name.endswith(".parquet") and name[0] not in "._"]

    @cached_property
    def count(self) -> int:
        return sum(pq.read_metadata(path, filesystem=self.folder.filesystem).num_rows for path in self._paths)

    def batches(self, column: str) -> Iterator[pa.Array]:
        for path in self._paths:
            with pq.ParquetFile(path, filesystem=self.folder.filesystem, coerce_int96_timestamp_unit="us") as file:
                yield from (batch[0] for batch in file.iter_batches(columns=[column]))

    def distinct(self, column: str) -> set[object]:
        return {value for batch in self.batches(column) for value in batch.unique().to_pylist()}


class Scratch:
    """Emptied on the way in as well as out, so what a killed run left does not pile up."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def __enter__(self) -> "Scratch":
        self._folder.remove()
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.remove()

    def stage(self, rows: DataFrame) -> Staged:
        folder = self._folder / uuid.uuid4().hex
        path = for_engine(rows.sparkSession, folder.uri)
        rows.write.option("compression", "snappy").parquet(path)
        # An engine may write no file for no rows.
        stored = rows.sparkSession.read.schema(rows.schema).parquet(path) if folder.files() else rows.limit(0)
        return Staged(stored, folder)
