"""Starting a local Spark with Delta, sized for this machine. These settings reach no session but our own."""

import atexit
import os
import sys
from pathlib import Path
from typing import Any

import pyspark
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from retail_lake.lakehouse.engines import DICTIONARY_BYTES, jvm, s3, sizing
from retail_lake.lakehouse.engines.class_archive import ClassArchive
from retail_lake.lakehouse.errors import LakeError

DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    # Sail and other Arrow readers cannot read Spark's default, INT96.
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
}
# Our own VACUUM spares the published versions, so they can be read at any age.
ANY_AGE = {
    "spark.databricks.delta.vacuum.enforceTimeTravelWithinDeletedFileRetentionDuration": "false",
}
# The default one starts a process to resolve links for each file. Before Spark 4.2 this may have another name.
CHECKPOINT_FILES = "org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager"
# Most objects die with their task, and a small young generation would keep them for the slow, full collections.
HEAP = ["-Xms2g", "-Xmn1g"]

# Code that plans queries and generates classes. Its methods take longer to optimise than to run.
PLANNERS = [
    *("org.antlr", "org.codehaus", "org.apache.xbean", "com.fasterxml", "scala.reflect"),
    *(
        f"org.apache.spark.sql.catalyst.{part}"
        for part in ("parser", "analysis", "optimizer", "plans", "rules", "trees")
    ),
]
# Left to itself, the optimising compiler takes a third of a large run's CPU time. This halves that: it passes over
# the planner's code, which is only warm, and inlines less.
THRIFTY_COMPILER = [
    *("-XX:Tier4InvocationThreshold=50000", "-XX:Tier4MinInvocationThreshold=6000"),
    *("-XX:Tier4CompileThreshold=150000", "-XX:Tier4BackEdgeThreshold=200000"),
    *("-XX:MaxInlineLevel=6", "-XX:FreqInlineSize=120", "-XX:InlineSmallCode=800"),
    *("-XX:LoopOptsCount=8", "-XX:LoopUnrollLimit=0", "-XX:-UseSuperWord"),
    # It gives up at once on a method that may have only one node, and the quick compiler takes that over.
    *("-XX:CompileCommand=quiet", *(f"-XX:CompileCommand=MaxNodeLimit,{package}.*::*,1" for package in PLANNERS)),
]


def tuning() -> dict[str, str]:
    return {
        "spark.sql.shuffle.partitions": str(os.cpu_count() or 1),
        "spark.databricks.delta.snapshotPartitions": "1",
        # VACUUM would otherwise run 10,000 tasks for each table.
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": str(os.cpu_count() or 1),
        "spark.driver.memory": "3g",
        # Each sort and join would otherwise take 64 MB at once.
        "spark.buffer.pageSize": "2m",
        # The UI, and the text of each plan that is made for it.
        "spark.ui.enabled": "false",
        "spark.sql.ui.explainMode": "simple",
        "spark.sql.maxPlanStringLength": "100",
        # Our MERGE sources are files that do not change, so Delta need not copy them first.
        "spark.databricks.delta.merge.materializeSource": "none",
        # A whole stage of parsing makes one method that is too large for the JIT compiler.
        "spark.sql.codegen.wholeStage": "false",
        # Generated classes are kept, and shared with the session that each stream makes for itself.
        "spark.sql.codegen.cache.maxEntries": "2000",
        "spark.sql.artifact.isolation.enabled": "false",
        # On one machine these plan for longer than they save.
        "spark.sql.constraintPropagation.enabled": "false",
        "spark.sql.optimizer.runtime.bloomFilter.enabled": "false",
        # Without Hadoop's native library each file costs a process or more, so write no `.crc` or `_SUCCESS` files,
        # and commit without resolving links. The lake's lock keeps out the second writer that this would not notice.
        "spark.hadoop.fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
        "spark.delta.logStore.file.impl": "io.delta.storage.LocalLogStore",
        "spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
        "spark.sql.streaming.checkpoint.fileChecksum.enabled": "false",
        "spark.hadoop.parquet.dictionary.page.size": str(DICTIONARY_BYTES),
        # Loading ICU's tables takes seconds, and Java's own case mappings give the same ids.
        "spark.sql.icu.caseMappings.enabled": "false",
        # Otherwise each Column walks the Python stack and calls the JVM twice more.
        "spark.python.sql.dataFrameDebugging.enabled": "false",
    }


def java_tuning(is_small: bool) -> list[str]:
    # The optimising compiler makes rows pass twice as fast, but a small run ends before it has paid for itself.
    compiler = ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m"] if is_small else THRIFTY_COMPILER
    return ["-XX:+UseParallelGC", "-XX:MetaspaceSize=512m", "-XX:-UsePerfData", *compiler]


def _catalog_in(metastore: Path) -> dict[str, str]:
    """A catalog that outlasts the process."""
    return {
        "spark.sql.catalogImplementation": "hive",
        "spark.sql.warehouse.dir": str(metastore / "warehouse"),
        "spark.hadoop.javax.jdo.option.ConnectionURL": f"jdbc:derby:;databaseName={metastore / 'db'};create=true",
    }


def start(log_file: Path | None, metastore: Path | None, is_small: bool, needs_s3: bool = False) -> SparkSession:
    if SparkContext._active_spark_context:  # Started in another thread.
        return SparkSession.builder.getOrCreate()
    jvm.java()
    log_file = log_file or jvm.cache_dir() / "spark.log"
    log_file.parent.mkdir(parents=True, exist_ok=True)
    os.environ["PYSPARK_PYTHON"] = os.environ["PYSPARK_DRIVER_PYTHON"] = sys.executable
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    jars = [*jvm.delta_jars(), *(jvm.s3_jars() if needs_s3 else ())]
    archive = ClassArchive([Path(pyspark.__file__).with_name("jars"), *jars])
    java_options = [
        "-Duser.timezone=UTC",
        "-Duser.language=en",
        "-Dderby.stream.error.field=java.lang.System.err",
        *java_tuning(is_small),
        *HEAP,
        *archive.java_options(),
    ]
    is_recent = tuple(map(int, pyspark.__version__.split(".")[:2])) >= (4, 2)
    settings = {
        "spark.master": "local[*]",
        "spark.app.name": "retail-lake",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraClassPath": os.pathsep.join(map(str, jars)),
        "spark.driver.extraJavaOptions": " ".join(map(_as_one_word, java_options)),
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.warehouse.dir": str(jvm.cache_dir() / "warehouse"),
        **DELTA,
        **ANY_AGE,
        **tuning(),
        "spark.sql.adaptive.enabled": str(not is_small).lower(),
        **({"spark.sql.streaming.checkpointFileManagerClass": CHECKPOINT_FILES} if is_recent and not needs_s3 else {}),
        **(_catalog_in(metastore) if metastore else {}),
    }
    if needs_s3:
        settings |= s3.spark_settings()
        del settings["spark.hadoop.fs.file.impl"]  # The connector buffers its uploads through Hadoop's usual one.
    conf = SparkConf(loadDefaults=False).setAll(list(settings.items()))
    gateway = SparkContext._gateway or _launch(conf, log_file, archive)
    sizing.own_contexts.add(SparkContext(conf=conf, gateway=gateway))
    return SparkSession.builder.getOrCreate()


def _as_one_word(option: str) -> str:
    """Spark splits its Java options as a shell would, and a cache's path may have spaces."""
    return '"' + option.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _launch(conf: SparkConf, log_file: Path, archive: ClassArchive) -> Any:
    with log_file.open("w") as log:
        try:
            gateway = launch_gateway(conf, {"stdout": log, "stderr": log})
        except PySparkRuntimeError as error:
            jvm.check_java_version()
            last = "".join(log_file.read_text(errors="replace").strip().splitlines()[-1:])
            raise LakeError(f"Spark did not start; see {log_file}. {last}".strip()) from error
    atexit.register(_stop, gateway, archive)
    return gateway


def _stop(gateway: Any, archive: ClassArchive) -> None:
    """The JVM ends when its input closes. Waiting for it leaves no process and no temporary folder behind."""
    if gateway.proc.poll() is None:
        gateway.shutdown()
    gateway.proc.communicate()
    archive.keep(gateway.proc.returncode)
