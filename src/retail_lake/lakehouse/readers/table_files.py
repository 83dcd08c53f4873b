"""DuckDB's SQL for the rows in a local Delta table's files. It needs no extension, since they are plain Parquet."""

import glob
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable

from retail_lake.lakehouse.errors import LakeError, one_line

TYPES = {"string": "VARCHAR", "long": "BIGINT", "short": "SMALLINT", "byte": "TINYINT", "timestamp": "TIMESTAMPTZ"}
# What Arrow says of a type, and Parquet does not keep.
_ONLY_IN_MEMORY = re.compile(r"\blarge_|_view\b| not null\b|(?<=list<)\w+: ")


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _type(delta_type: Any) -> str:
    if delta_type.type == "array":
        return _type(delta_type.element_type) + "[]"
    if delta_type.type == "struct":
        return f"STRUCT({', '.join(f'{identifier(field.name)} {_type(field.type)}' for field in delta_type.fields)})"
    return TYPES.get(delta_type.type, str(delta_type.type))


def _shape(schema: pa.Schema) -> int:
    return hash((*schema.names, _ONLY_IN_MEMORY.sub("", "|".join(map(str, schema.types)))))


@lru_cache(maxsize=10_000)
def _shape_as_saved(file: str, _saved_at: int) -> int:
    with Path(file).open("rb") as content:
        return _shape(pq.read_schema(content))


def _shape_of(file: str) -> int:
    try:
        return _shape_as_saved(file, Path(file).stat().st_mtime_ns)
    except (OSError, pa.ArrowInvalid) as error:
        raise LakeError(f"{file} cannot be read: {one_line(error)}") from error


def from_files(files: Iterable[str], *, are_alike: bool = True, partitioned: bool = False) -> str:
    paths = ", ".join(text(glob.escape(file)) for file in files)
    return f"FROM read_parquet([{paths}], union_by_name = {not are_alike}, hive_partitioning = {partitioned})"


class TableFiles:
    """Of one version of a table."""

    def __init__(self, table: DeltaTable) -> None:
        self.table = table

    @cached_property
    def types(self) -> dict[str, str]:
        """By quoted name."""
        return {identifier(field.name): _type(field.type) for field in self.table.schema().fields}

    @cached_property
    def _own_shape(self) -> int:
        return _shape(pa.schema(self.table.schema().to_arrow()))

    def rows_in(self, files: Sequence[str]) -> str:
        """A query, whose times have their zone. Files with just the table's columns are far quicker to plan for."""
        if {*map(_shape_of, files)} == {self._own_shape}:
            return from_files(files)
        nulls = ", ".join(f"NULL::{kind} AS {column}" for column, kind in self.types.items())
        if not files:
            return f"SELECT {nulls} WHERE false"
        # The empty row gives a column to files that are older than it.
        # A count over a union still reads its first column, so that is one that no file has.
        empty = f'SELECT NULL::BOOLEAN AS "(nothing)", {nulls} WHERE false'
        rows = from_files(files, are_alike=False, partitioned=bool(self.table.metadata().partition_columns))
        casts = ", ".join(f"{column}::{kind} AS {column}" for column, kind in self.types.items())
        return f"SELECT {casts} FROM ({empty} UNION ALL BY NAME {rows})"
