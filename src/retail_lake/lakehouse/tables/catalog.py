"""Tables in a catalog."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Lock
from typing import TYPE_CHECKING, Any

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.session import HOW_TO_CONNECT
from retail_lake.lakehouse.sql import literal, quoted
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.access import explaining_refusals
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.store import MAX_ROWS_PER_FILE, STATISTICS, Mode, Tables, no_rows, stream_writer

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame, SparkSession
    from pyspark.sql.streaming.query import StreamingQuery

# A question to the catalog is mostly waiting.
QUESTIONS_AT_A_TIME = 6
# Open-source Spark takes an unknown catalog's name for a schema's.
NO_CATALOG = ("NO_SUCH_CATALOG_EXCEPTION", "CATALOG_NOT_FOUND", "SCHEMA_NOT_FOUND")
# Commits that change no row. Databricks makes most of these by itself too.
HOUSEKEEPING = {
    *("OPTIMIZE", "VACUUM START", "VACUUM END", "COMPUTE STATS", "UPGRADE PROTOCOL", "ROW TRACKING BACKFILL"),
    *("SET TBLPROPERTIES", "UNSET TBLPROPERTIES", "CHANGE COLUMN", "CHANGE COLUMNS", "CLUSTER BY"),
    *("ADD CONSTRAINT", "DROP CONSTRAINT"),
}
# What Delta keeps among a table's properties for itself, and refuses from anyone else.
_ITS_OWN = (
    "delta.rowTracking.",
    "delta.columnMapping.maxColumnId",
    "delta.constraints.",
    "delta.inCommitTimestampEnablement",
)


class CatalogTables(Tables):
    """Managed tables at `<catalog>.<prefix><layer>.<table>`: a schema a layer, so that gold can be granted alone."""

    def __init__(
        self,
        files: Folder,
        session: Callable[[bool], SparkSession],
        catalog: str,
        schema_prefix: str,
        comments: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(files, session)
        self._catalog = catalog
        self._schema_prefix = schema_prefix
        self._comments = comments or {}  # On the schemas, by layer.
        self._has_catalog = False
        self._making_schema = Lock()

    def schema_name(self, layer: str) -> str:
        return f"{quoted(self._catalog)}.{quoted(self._schema_prefix + layer)}"

    def sql_name(self, name: str) -> str:
        layer, table = name.split("/")
        return f"{self.schema_name(layer)}.{quoted(table)}"

    def _require_catalog(self) -> None:
        """Otherwise a misspelt catalog would look like an empty lake."""
        if self._has_catalog:
            return
        spark = self.spark
        from pyspark.errors import PySparkException

        try:
            spark.sql(f"SHOW SCHEMAS IN {quoted(self._catalog)}").collect()
        except PySparkException as error:
            if not any(code in str(error) for code in NO_CATALOG):
                raise
            others = ", ".join(row[0] for row in spark.sql("SHOW CATALOGS").collect())
            raise LakeError(
                f"There is no catalog `{self._catalog}`; this Spark has {others}. Set `catalog` to one of those, or "
                f"create it. If this is the wrong Spark, {HOW_TO_CONNECT}."
            ) from error
        self._has_catalog = True

    def create_schema(self, layer: str) -> None:
        """Asks first, since even IF NOT EXISTS needs the right to create one."""
        with self._making_schema, explaining_refusals():
            self._require_catalog()
            if not self.spark.catalog.databaseExists(self.schema_name(layer)):
                comment = f" COMMENT {literal(text)}" if (text := self._comments.get(layer)) else ""
                self.spark.sql(f"CREATE SCHEMA IF NOT EXISTS {self.schema_name(layer)}{comment}")

    def exists(self, name: str) -> bool:
        with explaining_refusals():
            self._require_catalog()
            return self.ask(lambda spark: spark.catalog.tableExists(self.sql_name(name)))

    def version(self, name: str) -> int | None:
        return int(self._history(name, 1)[0]["version"]) if self.exists(name) else None

    def _history(self, name: str, count: int) -> list[dict[str, Any]]:
        """The last commits, the newest first."""
        with explaining_refusals():
            commits = self.spark.sql(f"DESCRIBE HISTORY {self.sql_name(name)} LIMIT {count:d}")
            return list(commits.select("version", "timestamp", "operation").toArrow().to_pylist())

    def renewed(self, versions: Mapping[str, int], since: datetime) -> dict[str, int] | None:
        """Versions with the same rows as these, each committed after `since`. None if some rows have changed."""

        def newest_alike(name: str) -> dict[str, Any] | None:
            if not self.exists(name):
                return None
            [newest] = self._history(name, 1)
            count = newest["version"] - versions[name]
            later = self._history(name, count) if count > 0 else []
            return newest if len(later) == count and all(c["operation"] in HOUSEKEEPING for c in later) else None

        def recent(name: str, newest: dict[str, Any]) -> int:
            if newest["timestamp"] > since:
                return int(newest["version"])
            now = literal(datetime.now(UTC).isoformat())
            self.spark.sql(f"ALTER TABLE {self.sql_name(name)} SET TBLPROPERTIES (renewed_at = {now})")
            return int(self._history(name, 1)[0]["version"])

        with ThreadPoolExecutor(QUESTIONS_AT_A_TIME) as pool:
            commits = [commit for commit in pool.map(newest_alike, versions) if commit]
            if len(commits) < len(versions):
                return None
            return dict(zip(versions, pool.map(recent, versions, commits), strict=True))

    def versions(self, names: Iterable[str]) -> dict[str, int]:
        names = list(names)
        self.start(is_small=False)  # Here, where the caller's own session can be found.
        with ThreadPoolExecutor(QUESTIONS_AT_A_TIME) as pool:
            found = zip(names, pool.map(self.version, names), strict=True)
            return {name: version for name, version in found if version is not None}

    def read(self, name: str, version: int | None = None) -> DataFrame:
        reader = self.spark.read
        return (reader if version is None else reader.option("versionAsOf", version)).table(self.sql_name(name))

    def start_stream(self, table: Table, rows: DataFrame, checkpoint: str) -> StreamingQuery:
        if not self.exists(table.name):
            self.write(table, no_rows(self.spark, rows.schema), "append")
        if ".connect." not in type(self.spark).__module__:
            # Without Spark Connect, `toTable` fails in a thread whose active session has not been set.
            self.spark._jsparkSession.setActiveSession(self.spark._jsparkSession)
        return stream_writer(rows, checkpoint).toTable(self.sql_name(table.name))

    def _save(self, table: Table, rows: DataFrame, mode: Mode, properties: Mapping[str, str]) -> None:
        """Comments are written with the rows, since each ALTER TABLE would be a commit of its own."""
        from pyspark.sql import functions as F

        def commented(column: str) -> Column:
            field = table.columns.get(column)
            return F.col(quoted(column)).alias(column, metadata={"comment": field.comment} if field else {})

        writer = rows.select(*map(commented, rows.columns)).writeTo(self.sql_name(table.name))
        writer = writer.option("maxRecordsPerFile", MAX_ROWS_PER_FILE)
        if (exists := self.exists(table.name)) and mode == "append":
            writer.option("mergeSchema", "true").append()
            return
        self.create_schema(table.layer)
        properties, clustering = (
            self._carried_over(table.name, properties, rows.columns) if exists else (properties, [])
        )
        for key, value in {**properties, **({"comment": table.grain} if table.grain else {})}.items():
            writer = writer.tableProperty(key, value)
        if table.partition_by:
            writer = writer.partitionedBy(*map(F.col, table.partition_by))
        writer.using("delta").createOrReplace()
        if clustering and not table.partition_by:  # Delta refuses the writer's own `clusterBy`.
            self.spark.sql(f"ALTER TABLE {self.sql_name(table.name)} CLUSTER BY ({', '.join(clustering)})")

    def _carried_over(
        self, name: str, ours: Mapping[str, str], columns: Collection[str]
    ) -> tuple[dict[str, str], list[str]]:
        """The properties and the clustering of a table that is to be replaced, which would lose what a user has set."""
        with explaining_refusals():
            detail = self.spark.sql(f"DESCRIBE DETAIL {self.sql_name(name)}").collect()[0].asDict()
        theirs = {key: value for key, value in detail["properties"].items() if not key.startswith(_ITS_OWN)}
        clustering = [quoted(column) for column in detail.get("clusteringColumns") or () if column in columns]
        # Clustering needs statistics, and Delta refuses those of a column that has gone.
        kept = [path for path in theirs.pop(STATISTICS, "").split(",") if path.strip(" `") in columns]
        paths = {path.strip(" `"): path for path in (*clustering, *kept, *ours.get(STATISTICS, "").split(",")) if path}
        return {**ours, **theirs, **({STATISTICS: ",".join(paths.values())} if paths else {})}, clustering
