"""Making the schema and its Volumes on Databricks."""

from collections.abc import Callable, Sized

from pyspark.sql import DataFrame, SparkSession

from retail_lake.lakehouse import LakeError, one_line
from retail_lake.lakehouse.snapshots import MANIFESTS
from retail_lake.lakehouse.sql import literal, quoted


def probe(list_files: Callable[[str], Sized], bucket: str) -> int:
    """The number of snapshots that the workspace sees in the bucket."""
    try:
        return len(list_files(f"{bucket.rstrip('/')}/{MANIFESTS}"))
    except Exception as error:  # Databricks documents no class for these.
        raise LakeError(
            f"This workspace cannot list the snapshots in {bucket}. Export there once, and cover it with an external "
            f"location; or leave `bucket` blank, and export with `--target volume`. {one_line(error)}"
        ) from error


def make_volumes(spark: SparkSession, catalog: str, schema: str, bucket: str = "") -> DataFrame:
    """Leaves alone whatever exists, so it returns the description of `landing`, which says where that is."""
    name = f"{quoted(catalog)}.{quoted(schema)}"
    spark.sql(f"CREATE SCHEMA IF NOT EXISTS {name}")
    kind, location = ("EXTERNAL VOLUME", f" LOCATION {literal(bucket)}") if bucket else ("VOLUME", "")
    spark.sql(f"CREATE {kind} IF NOT EXISTS {name}.landing{location}")
    spark.sql(f"CREATE VOLUME IF NOT EXISTS {name}.work")
    return spark.sql(f"DESCRIBE VOLUME {name}.landing")
