"""Opening the lake that the settings name."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from retail_lake.config import Settings
from retail_lake.intake import Inbox
from retail_lake.lakehouse.errors import LakeError, one_line
from retail_lake.lakehouse.lock import writing_to
from retail_lake.lakehouse.paths import require_usable, require_writable_by_sail
from retail_lake.lakehouse.session import HOW_TO_CONNECT, get_session, given_session, in_utc
from retail_lake.lakehouse.storage import Folder, is_remote
from retail_lake.lakehouse.tables.access import explaining_refusals, missing_volume, require_volume
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.store import Tables
from retail_lake.lakehouse.tables.upkeep import InProcessUpkeep, SparkUpkeep, Upkeep

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

FORMAT_VERSION = 2
FORMAT_FILE = "_format.json"
# In a catalog each is a schema, with this comment.
LAYERS = {
    "bronze": "Every row that landed, as the text that was written.",
    "silver": "Typed rows, and those set aside as rejects or duplicates.",
    "gold": "The star schema and the KPI views.",
    "ops": "The log of runs, the pipeline's metrics and its files.",
}


@dataclass(frozen=True)
class Lake:
    settings: Settings
    tables: Tables
    inbox: Inbox

    @property
    def upkeep(self) -> Upkeep:
        is_far = is_remote(self.settings.lake) and self.settings.engine == "spark"
        if isinstance(self.tables, FolderTables) and not is_far:
            return InProcessUpkeep(self.tables)
        return SparkUpkeep(self.tables)

    @property
    def created_at(self) -> datetime | None:
        """None where the lake's files cannot be seen, as on a laptop that reads a catalog."""
        written = _format(self.tables.files).get("created_at")
        return datetime.fromisoformat(written) if written else None

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self.settings.catalog:
            require_volume("lake", self.settings.lake)
            require_volume("landing", self.settings.landing)
        files = self.tables.files
        with explaining_refusals(), ExitStack() as held:
            try:
                held.enter_context(writing_to(files))
                if not _format(files):
                    made = {"format_version": FORMAT_VERSION, "created_at": datetime.now(UTC).isoformat()}
                    files.write(FORMAT_FILE, json.dumps(made).encode())
            except OSError as error:
                if _format(files):
                    raise
                raise LakeError(
                    f"Cannot make a lake at {self.settings.lake}. Check that its bucket or disk exists, and that you "
                    f"may write to it. {one_line(error)}"
                ) from error
            with self.tables.held():
                yield

    def mark_format(self) -> None:
        """Comes before a run writes anything, so that no earlier release takes the lake for one of its own."""
        if (found := _format(self.tables.files)).get("format_version") != FORMAT_VERSION:
            self.tables.files.write(FORMAT_FILE, json.dumps(found | {"format_version": FORMAT_VERSION}).encode())


def _format(files: Folder) -> dict[str, Any]:
    # A run that was killed as it made the lake may have left the file empty.
    written = files.read(FORMAT_FILE) if files.exists(FORMAT_FILE) else b""
    return dict(json.loads(written)) if written else {}


def _session_for(settings: Settings, is_small: bool) -> SparkSession:
    lake = settings.lake
    if settings.catalog and (is_remote(lake) or missing_volume(lake)) and not given_session(lake):
        # A Spark of our own keeps its catalog in the lake's folder.
        raise LakeError(f"There is no Spark that has the catalog `{settings.catalog}`: {HOW_TO_CONNECT}.")
    if settings.engine == "sail":
        require_writable_by_sail(lake)
    return get_session(
        settings.engine,
        is_small=is_small,
        log_file=None if is_remote(lake) else Path(lake, "_logs", "spark.log"),
        metastore=Path(lake, "_catalog").absolute() if settings.catalog else None,
        uri=lake,
    )


def open_lake(settings: Settings, spark: SparkSession | None = None) -> Lake:
    """Writes nothing, and starts no session until a table needs one."""
    require_usable(settings.lake, settings.engine, has_catalog=bool(settings.catalog))
    files = Folder(settings.lake)
    with explaining_refusals():
        found = 0 if settings.catalog and missing_volume(files.uri) else _format(files).get("format_version", 0)
    if found > FORMAT_VERSION:
        raise LakeError(f"{files.uri} has format {found}, and this release reads up to {FORMAT_VERSION}. Upgrade it.")

    def session(is_small: bool) -> SparkSession:
        return in_utc(spark) if spark else _session_for(settings, is_small)

    tables = (
        CatalogTables(files, session, settings.catalog, settings.schema_prefix, LAYERS)
        if settings.catalog
        else FolderTables(files, session)
    )
    return Lake(settings, tables, Inbox(files / "_inbox"))
