"""The session of a program that spark-submit started. Its master and settings are the user's."""

import pyspark
from py4j.java_gateway import JavaPackage
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from retail_lake.lakehouse.engines import s3
from retail_lake.lakehouse.engines.local_spark import ANY_AGE, DELTA
from retail_lake.lakehouse.errors import LakeError


def start(uri: str) -> SparkSession:
    """Adds what a lake at `uri` cannot do without, but only where the user has set nothing."""
    SparkContext._ensure_initialized()  # Until then a SparkConf lacks what spark-submit was given.
    conf, jvm = SparkConf(), SparkContext._jvm
    # Py4J takes a name that is no class for a package.
    if jvm and isinstance(jvm.io.delta.sql.DeltaSparkSessionExtension, JavaPackage):
        series = ".".join(pyspark.__version__.split(".")[:2])
        raise LakeError(
            f"This Spark has no Delta. Give spark-submit `--packages io.delta:delta-spark_{series}_2.13:4.4.1`."
        )
    # A platform such as EMR has a file system of its own for `s3://`.
    has_own_s3 = jvm and jvm.org.apache.hadoop.conf.Configuration().get("fs.s3.impl")
    for_s3 = s3.spark_settings() if uri.startswith("s3://") and not has_own_s3 else {}
    for name, value in (DELTA | ANY_AGE | for_s3).items():
        conf.setIfMissing(name, value)
    return SparkSession.builder.config(conf=conf).getOrCreate()
