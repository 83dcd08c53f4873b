"""Where a pipeline's tables are: under a folder, or in a catalog. A table's name is `layer/table`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from retail_lake.lakehouse.errors import VersionExpired
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.declaration import Table

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame, SparkSession
    from pyspark.sql.streaming.query import StreamingQuery
    from pyspark.sql.streaming.readwriter import DataStreamWriter
    from pyspark.sql.types import StructField, StructType

# A MERGE rewrites each file that it touches, so these bound the price of correcting one old row.
MAX_ROWS_PER_FILE = 125_000
TARGET_BYTES = 4 * 2**20
SESSION_ENDED = ("INVALID_HANDLE.SESSION_", "session_id is no longer usable")
STATISTICS = "delta.dataSkippingStatsColumns"
# The version of a table whose catalog will not say which it has. It stands for the newest.
UNTOLD = -1
Mode = Literal["append", "overwrite"]
T = TypeVar("T")


def new_table_properties(table: Table, rows: DataFrame) -> dict[str, str]:
    """Statistics cost time for every row, and help only on columns that follow the files' order."""
    types = dict(rows.dtypes)
    statistics = [name for name in table.statistics if not types[name].startswith(("boolean", "binary", "array"))]
    # A workspace may turn deletion vectors on for new tables, and many readers cannot open those.
    skipping = {STATISTICS: ",".join(map(_as_a_path, statistics))} if statistics else {}
    return {"delta.enableDeletionVectors": "false", **skipping}


def _as_a_path(column: str) -> str:
    return column if column.isascii() and column.isidentifier() else quoted(column)


def no_rows(spark: SparkSession, schema: StructType) -> DataFrame:
    return spark.range(0).selectExpr(
        *[f"CAST(NULL AS {f.dataType.simpleString()}) AS {quoted(f.name)}" for f in schema]
    )


def stream_writer(rows: DataFrame, checkpoint: str) -> DataStreamWriter:
    writer = rows.writeStream.format("delta").options(checkpointLocation=checkpoint, mergeSchema="true")
    return writer.trigger(availableNow=True)


def _is_stopped(spark: SparkSession) -> bool:
    """Only Spark Connect's sessions say."""
    return getattr(spark, "is_stopped", False)


class Tables(ABC):
    """`files` holds what is not a table, such as checkpoints. The session starts when it is first needed."""

    def __init__(self, files: Folder, session: Callable[[bool], SparkSession]) -> None:
        self.files = files
        self._session = session
        self._spark: SparkSession | None = None

    def start(self, is_small: bool) -> SparkSession:
        if self._spark is None or _is_stopped(self._spark):
            self._spark = self._session(is_small)
        return self._spark

    @property
    def spark(self) -> SparkSession:
        return self.start(is_small=False)

    def ask(self, question: Callable[[SparkSession], T]) -> T:
        """A Spark Connect server ends a session that has been idle, as a dashboard's often is. A new one is asked."""
        spark = self.spark
        try:
            return question(spark)
        except Exception as error:
            if not (_is_stopped(spark) or any(sign in str(error) for sign in SESSION_ENDED)):
                raise
        spark.stop()
        return question(self.spark)

    @abstractmethod
    def sql_name(self, name: str) -> str:
        """What Spark SQL calls the table."""

    @abstractmethod
    def version(self, name: str) -> int | None:
        """The table's newest version, or None if there is no such table."""

    @abstractmethod
    def read(self, name: str, version: int | None = None) -> DataFrame: ...

    @abstractmethod
    def start_stream(self, table: Table, rows: DataFrame, checkpoint: str) -> StreamingQuery:
        """Makes the table first if need be, since a stream would make it without its properties."""

    @abstractmethod
    def _save(self, table: Table, rows: DataFrame, mode: Mode, properties: Mapping[str, str]) -> None: ...

    def held(self) -> AbstractContextManager[None]:
        """For as long as the caller is their only writer, and drops none."""
        return nullcontext()

    def exists(self, name: str) -> bool:
        return self.version(name) is not None

    def versions(self, names: Iterable[str]) -> dict[str, int]:
        """Of those tables that exist."""
        return {name: version for name in names if (version := self.version(name)) is not None}

    def only_newest(self, versions: Mapping[str, int]) -> set[str]:
        """Those of the tables that give their newest version, whichever is asked for."""
        return set()

    def select(self, name: str, version: int = UNTOLD) -> str:
        return f"SELECT * FROM {self.sql_name(name)}" + f" VERSION AS OF {version:d}" * (version != UNTOLD)

    def selects(self, versions: Mapping[str, int]) -> dict[str, str]:
        """By table, a query for that version or, where the catalog hides it, for the newest."""
        hidden = self.only_newest(versions)
        return {name: self.select(name, UNTOLD if name in hidden else at) for name, at in versions.items()}

    def detail(self, name: str) -> dict[str, Any]:
        return self.spark.sql(f"DESCRIBE DETAIL {self.sql_name(name)}").collect()[0].asDict()

    def write(self, table: Table, rows: DataFrame, mode: Mode) -> None:
        """Appending adds any new columns; overwriting replaces the schema, and keeps the table's history."""
        self._save(table, rows, mode, new_table_properties(table, rows))

    def differing(self, name: str, version: int) -> tuple[DataFrame, DataFrame]:
        """Rows of that version and of the newest, among which are all that the two do not share."""
        if self.only_newest({name: version}):
            raise VersionExpired(f"The catalog shows only the newest version of {name}.")
        return self.read(name, version), self.read(name)

    def add_columns(self, name: str, fields: Sequence[StructField]) -> None:
        columns = ", ".join(f"{quoted(field.name)} {field.dataType.simpleString()}" for field in fields)
        self.spark.sql(f"ALTER TABLE {self.sql_name(name)} ADD COLUMNS ({columns})")

    def read_small(self, name: str, where: str = "true") -> list[dict[str, Any]]:
        """Few enough rows to fit in memory; none if the table does not exist. `where` may call it `{table}`."""
        return self.query_small(name, f"SELECT * FROM {{table}} WHERE {where}")

    def query_small(self, name: str, sql: str) -> list[dict[str, Any]]:
        """The same of a whole query."""
        query = sql.replace("{table}", self.sql_name(name))
        return list(self.spark.sql(query).toArrow().to_pylist()) if self.exists(name) else []

    def replace_small(self, table: Table, rows: pa.Table) -> None:
        self.write(table, self.spark.createDataFrame(rows), "overwrite")

    def append_small(self, table: Table, rows: pa.Table) -> None:
        self.write(table, self.spark.createDataFrame(rows), "append")
