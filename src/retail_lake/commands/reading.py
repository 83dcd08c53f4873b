"""Reading a lake from Python. None of this starts a JVM unless the lake is in a catalog."""

from __future__ import annotations

from typing import TYPE_CHECKING

from retail_lake.audit.publication import published_reader
from retail_lake.commands.status import LakeStatus, lake_status
from retail_lake.kpis.catalogue import Shape
from retail_lake.kpis.views import checked_own_views, define_views
from retail_lake.state.lake import open_lake
from retail_lake.state.runs import RunLog

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import SparkSession

    from retail_lake.config import Settings


def status(settings: Settings, *, spark: SparkSession | None = None) -> LakeStatus:
    """Row counts by feed and table, freshness and recent runs."""
    return lake_status(open_lake(settings, spark))


def sql(settings: Settings, query: str, *, spark: SparkSession | None = None) -> pa.Table:
    """A query, in DuckDB's dialect, over the tables of the last published run and the views."""
    lake = open_lake(settings, spark)
    log = RunLog.read(lake.tables)
    reader = published_reader(lake, log)
    run = log.last_published(settings.lake)
    define_views(reader, query, checked_own_views(settings), settings, Shape.of(run.versions, run.rules))
    return reader.query(query)
