"""Finding a Spark session: the caller's, the platform's, or one of our own."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import is_on_s3

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Engine = Literal["spark", "sail"]

HOW_TO_CONNECT = "set SPARK_REMOTE to a Spark Connect server, or install and configure Databricks Connect"
# PySpark builds a Column for Spark Connect or for the JVM by whether this is set.
CONNECT_MODE = "SPARK_CONNECT_MODE_ENABLED"


def in_utc(spark: SparkSession) -> SparkSession:
    """Times are stored as the shop's wall clock, which only a session in UTC leaves alone."""
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    return spark


def given_session(uri: str = "") -> SparkSession | None:
    """The Spark that the caller or the platform provides, if either does."""
    if not find_spec("pyspark"):
        return None
    from pyspark.sql import SparkSession

    if spark := SparkSession.getActiveSession():
        return spark
    if "SPARK_REMOTE" in os.environ or "DATABRICKS_RUNTIME_VERSION" in os.environ:
        return SparkSession.builder.getOrCreate()
    if "PYSPARK_GATEWAY_PORT" in os.environ:
        from retail_lake.lakehouse.engines import submitted_spark

        return submitted_spark.start(uri)
    # It takes PySpark's place, and can start no Spark of its own.
    if find_spec("databricks") and find_spec("databricks.connect"):
        return cast("SparkSession", import_module("databricks.connect").DatabricksSession.builder.getOrCreate())
    return None


def get_session(
    engine: Engine = "spark",
    *,
    is_small: bool = False,
    log_file: Path | None = None,
    metastore: Path | None = None,
    uri: str = "",
) -> SparkSession:
    """The Spark that exists, in UTC and otherwise as it is, or else a new local engine that lasts for the process.

    `is_small` tunes a new Spark for work that is mostly planning, and `uri` is a place that it has to reach.
    """
    if not find_spec("pyspark"):
        extra = "sail" if engine == "sail" else "local"
        raise LakeError(f"PySpark is not installed. Install Retail Lake with the extra `{extra}`.")
    if engine == "sail":
        from retail_lake.lakehouse.engines import local_sail

        return in_utc(local_sail.start())
    if spark := given_session(uri):
        return in_utc(spark)

    from retail_lake.lakehouse.engines import local_spark

    os.environ.pop(CONNECT_MODE, None)  # Or PySpark would look for a server.
    return in_utc(local_spark.start(log_file, metastore, is_small, is_on_s3(uri)))


def suit_columns_to(spark: SparkSession) -> None:
    """From now on, `pyspark.sql.functions` suits `spark`."""
    if ".connect." in type(spark).__module__:
        os.environ.setdefault(CONNECT_MODE, "1")
    else:
        os.environ.pop(CONNECT_MODE, None)


@contextmanager
def columns_for(spark: SparkSession) -> Iterator[None]:
    """The same for a while. One process can then use both engines, in turn."""
    before = os.environ.get(CONNECT_MODE)
    suit_columns_to(spark)
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(CONNECT_MODE, None)
        else:
            os.environ[CONNECT_MODE] = before
