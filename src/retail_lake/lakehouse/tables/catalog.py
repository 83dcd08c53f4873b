"""Tables in a catalog."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from threading import Lock
from typing import TYPE_CHECKING, Any

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.session import HOW_TO_CONNECT
from retail_lake.lakehouse.sql import literal, quoted
from retail_lake.lakehouse.steps import at_once
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.access import explaining_refusals, hides_the_past
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.store import (
    MAX_ROWS_PER_FILE,
    STATISTICS,
    UNTOLD,
    Mode,
    Tables,
    no_rows,
    stream_writer,
)

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame, SparkSession
    from pyspark.sql.streaming.query import StreamingQuery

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
        self._schemas: set[str] | None = None
        self._hides_its_past: dict[str, bool] = {}
        self._seen: set[str] | None = None
        self._making_schema = Lock()

    def schema(self, layer: str) -> str:
        return self._schema_prefix + layer

    def schema_name(self, layer: str) -> str:
        return f"{quoted(self._catalog)}.{quoted(self.schema(layer))}"

    @property
    def information_schema(self) -> str | None:
        """Only Unity Catalog has one, and only it has masks, tags and keys."""
        with explaining_refusals():
            has_one = "information_schema" in self._require_catalog()
        return f"{quoted(self._catalog)}.information_schema" if has_one else None

    def sql_name(self, name: str) -> str:
        layer, table = name.split("/")
        return f"{self.schema_name(layer)}.{quoted(table)}"

    def _require_catalog(self) -> set[str]:
        """Otherwise a misspelt catalog would look like an empty lake. Returns the schemas that it had at first."""
        if self._schemas is not None:
            return self._schemas
        spark = self.spark
        from pyspark.errors import PySparkException

        try:
            self._schemas = {row[0] for row in spark.sql(f"SHOW SCHEMAS IN {quoted(self._catalog)}").collect()}
        except PySparkException as error:
            if not any(code in str(error) for code in NO_CATALOG):
                raise
            others = ", ".join(row[0] for row in spark.sql("SHOW CATALOGS").collect())
            raise LakeError(
                f"There is no catalog `{self._catalog}`; this Spark has {others}. Set `catalog` to one of those, or "
                f"create it. If this is the wrong Spark, {HOW_TO_CONNECT}."
            ) from error
        return self._schemas

    def create_schema(self, layer: str) -> None:
        """Asks first, since even IF NOT EXISTS needs the right to create one."""
        with explaining_refusals():
            self._require_catalog()
            if not self.spark.catalog.databaseExists(self.schema_name(layer)):
                comment = f" COMMENT {literal(text)}" if (text := self._comments.get(layer)) else ""
                with self._making_schema:
                    self.spark.sql(f"CREATE SCHEMA IF NOT EXISTS {self.schema_name(layer)}{comment}")

    @contextmanager
    def held(self) -> Iterator[None]:
        """A table that has been seen is not asked for again."""
        self._seen = set()
        try:
            yield
        finally:
            self._seen = None

    def exists(self, name: str) -> bool:
        seen = set() if self._seen is None else self._seen
        with explaining_refusals():
            self._require_catalog()
            if name not in seen and self.ask(lambda spark: spark.catalog.tableExists(self.sql_name(name))):
                seen.add(name)
        return name in seen

    def version(self, name: str) -> int | None:
        try:
            return int(self._history(name, 1)[0]["version"]) if self.exists(name) else None
        except Exception as error:
            if hides_the_past(error):
                return UNTOLD
            raise

    def only_newest(self, versions: Mapping[str, int]) -> set[str]:
        """A row filter or a column mask, which may be set at any time, hides a table's versions."""

        def is_refused(name: str) -> bool:
            try:
                self.ask(lambda spark: spark.sql(self.select(name, versions[name])).schema)
            except Exception as error:  # Any other fault is raised by the query that needs the table.
                return hides_the_past(error)
            return False

        if not (versions and self.information_schema):
            return set()
        self._hides_its_past |= zip(versions, at_once(is_refused, versions), strict=True)
        return {name for name, version in versions.items() if version == UNTOLD or self._hides_its_past[name]}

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

        names = sorted(versions.keys() - self.only_newest(versions))
        commits = [commit for commit in at_once(newest_alike, names) if commit]
        if len(commits) < len(names):
            return None
        return {**versions, **dict(zip(names, at_once(recent, names, commits), strict=True))}

    def versions(self, names: Iterable[str]) -> dict[str, int]:
        names = list(names)
        self.start(is_small=False)  # Here, where the caller's own session can be found.
        found = zip(names, at_once(self.version, names), strict=True)
        return {name: version for name, version in found if version is not None}

    def shown(self, name: str, version: int | None) -> int:
        """The version to ask for, which is UNTOLD where only the newest is wanted or allowed."""
        if version is not None and name not in self._hides_its_past:
            self.only_newest({name: version})
        return UNTOLD if version is None or self._hides_its_past.get(name) else version

    def read(self, name: str, version: int | None = None) -> DataFrame:
        if (version := self.shown(name, version)) == UNTOLD:
            return self.spark.read.table(self.sql_name(name))
        return self.spark.read.option("versionAsOf", version).table(self.sql_name(name))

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
            self.cluster(table.name, clustering)

    def cluster(self, name: str, columns: Iterable[str]) -> None:
        self.spark.sql(f"ALTER TABLE {self.sql_name(name)} CLUSTER BY ({', '.join(map(quoted, columns))})")

    def _carried_over(
        self, name: str, ours: Mapping[str, str], columns: Collection[str]
    ) -> tuple[dict[str, str], list[str]]:
        """The properties and the clustering of a table that is to be replaced, which would lose what a user has set."""
        with explaining_refusals():
            detail = self.detail(name)
        theirs = {key: value for key, value in detail["properties"].items() if not key.startswith(_ITS_OWN)}
        clustering = [column for column in detail.get("clusteringColumns") or () if column in columns]
        # Clustering needs statistics, and Delta refuses those of a column that has gone.
        kept = [path for path in theirs.pop(STATISTICS, "").split(",") if path.strip(" `") in columns]
        wanted = (*map(quoted, clustering), *kept, *ours.get(STATISTICS, "").split(","))
        paths = {path.strip(" `"): path for path in wanted if path}
        return {**ours, **theirs, **({STATISTICS: ",".join(paths.values())} if paths else {})}, clustering
