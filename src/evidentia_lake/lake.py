"""Where the snapshots and the tables are: under one folder, or in a catalog and its Volumes."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from retail_lake.lakehouse import Folder
from retail_lake.lakehouse.session import get_session, in_utc
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.store import Tables

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@dataclass(frozen=True)
class Lake:
    landing: Folder
    tables: Tables


class _Catalog(CatalogTables):
    """Bronze is in the schema that has the Volumes, and each other layer in one of that name and its own."""

    def schema(self, layer: str) -> str:
        return super().schema("" if layer == "bronze" else f"_{layer}")


def folder_tables(folder: Path, spark: SparkSession | None = None) -> FolderTables:
    folder = folder.resolve()
    log_file = folder / "_logs" / "spark.log"
    return FolderTables(
        Folder(str(folder)), lambda _: in_utc(spark) if spark else get_session(is_small=True, log_file=log_file)
    )


def in_folder(folder: Path, spark: SparkSession | None = None) -> Lake:
    """Starts no Spark until a table needs one."""
    tables = folder_tables(folder, spark)
    return Lake(tables.files / "landing", tables)


def in_catalog(spark: SparkSession, catalog: str, schema: str = "evidentia", volumes: str | None = None) -> Lake:
    """`volumes` holds `landing` and `work`. By default they are the schema's Volumes of those names."""
    root = Folder(volumes or f"/Volumes/{catalog}/{schema}")
    return Lake(root / "landing", _Catalog(root / "work", lambda _: in_utc(spark), catalog, schema))
