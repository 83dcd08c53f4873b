"""Making a catalog ready for a lake, and finding out what storage can be reached."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from retail_lake.lakehouse.errors import LakeError, SettingsError, one_line
from retail_lake.lakehouse.storage import Folder, is_remote
from retail_lake.lakehouse.tables.access import Volume, explaining_refusals, missing_volume, refusal, require_volume
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.state.lake import LAYERS, open_lake

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from retail_lake.config import Settings

# Intake passes over names that start with a dot.
PROBE, PROBE_FILE, PROBE_TEXT = ".probe", "probe.txt", "reached"
OF_A_BUCKET = "On Databricks, reach a bucket through an external Volume; Free Edition can reach none."


@dataclass(frozen=True)
class Reach:
    setting: str
    place: str
    test: str
    # None if it passed.
    problem: str | None


def set_up(settings: Settings, *, spark: SparkSession | None = None) -> list[Reach]:
    """Create the schemas, Volumes and feeds' folders that are missing, and then try `landing` and `lake`.

    A run has to list landing, and to pass every test in the lake.
    """
    tables = open_lake(settings, spark).tables
    if not isinstance(tables, CatalogTables):
        raise SettingsError("Set `catalog`. A lake in a folder needs no setting up.")
    for layer in LAYERS:
        tables.create_schema(layer)
    places = {"landing": settings.landing, "lake": settings.lake}
    with explaining_refusals():
        for setting, uri in places.items():
            if volume := missing_volume(uri):
                _create(volume, tables.spark)
                require_volume(setting, uri)
        if not is_remote(settings.landing):
            for feed in settings.feeds:
                (Folder(settings.landing) / feed).create()
    return [reach for setting, uri in places.items() for reach in _probe(setting, Folder(uri), tables.spark)]


def _create(volume: Volume, spark: SparkSession) -> None:
    from pyspark.errors import PySparkException

    try:
        spark.sql(f"CREATE VOLUME IF NOT EXISTS {volume.sql_name}")
    except PySparkException as error:
        remedy = refusal(error) or f"It needs Unity Catalog, and the schema `{volume.schema}`: {one_line(error)}"
        raise LakeError(f"The Volume {volume.sql_name} could not be made. {remedy}") from error


def _probe(setting: str, folder: Folder, spark: SparkSession) -> list[Reach]:
    """Stops at the first test that fails, since each needs the one before."""
    probe = folder / PROBE

    def read_with_spark() -> None:
        try:
            if [row[0] for row in spark.read.text((probe / PROBE_FILE).uri).collect()] != [PROBE_TEXT]:
                raise LakeError("Spark sees another file there.")
        finally:
            probe.remove()

    tests: dict[str, Callable[[], object]] = {
        "Python lists it": folder.files,
        "Python writes to it": lambda: probe.write(PROBE_FILE, PROBE_TEXT.encode()),
        "Spark reads what Python wrote": read_with_spark,
    }
    found: list[Reach] = []
    for name, test in tests.items():
        try:
            test()
        except Exception as error:  # Whatever goes wrong is the answer.
            problem = (refusal(error) or one_line(error)) + f" {OF_A_BUCKET}" * is_remote(folder.uri)
            return [*found, Reach(setting, folder.uri, name, problem)]
        found.append(Reach(setting, folder.uri, name, None))
    return found
