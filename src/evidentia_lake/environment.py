"""The database and the export's targets, from environment variables. `.env.example` lists them."""

import os
from pathlib import Path

from evidentia_lake.lake import in_folder
from retail_lake.intake.database.connection import sqlite_url
from retail_lake.intake.targets import Destination, FolderTarget, VolumeTarget
from retail_lake.lakehouse import SettingsError


def database_url(lake: Path) -> str:
    return os.environ.get("DATABASE_URL") or sqlite_url(lake / "evidentia.db")


def targets(names: str, lake: Path) -> list[Destination]:
    """`names` are separated by commas."""
    return [_target(name, lake) for name in dict.fromkeys(map(str.strip, names.lower().split(",")))]


def _target(name: str, lake: Path) -> Destination:
    if name == "local":
        return FolderTarget(in_folder(lake).landing.uri)
    if name == "s3":
        if not (uri := os.environ.get("EVIDENTIA_S3_URI", "")).startswith("s3://"):
            raise SettingsError("--target s3 needs EVIDENTIA_S3_URI, such as s3://my-bucket/evidentia.")
        return FolderTarget(uri)
    if name == "volume":
        catalog = os.environ.get("DATABRICKS_CATALOG", "workspace")
        return VolumeTarget(f"/Volumes/{catalog}/{os.environ.get('EVIDENTIA_SCHEMA', 'evidentia')}/landing")
    raise SettingsError(f"--target: unknown target `{name}`; choose from local, s3 and volume.")
