"""spark-submit, on a standalone master with two workers."""

import json
from collections import Counter

import pytest

from retail_lake.lakehouse.engines import jvm, local_spark
from tests.platforms.servers import HOST, JAVA_OPTIONS, ROOT, SPARK, conf_options, finished, standalone_cluster
from tests.scenarios import history

pytestmark = pytest.mark.deploy

SUBMIT = SPARK / "bin/spark-submit"


def test_a_cluster_gives_the_same_gold_as_local_mode_under_its_own_settings(tmp_path):
    """The local lake is Sail's, which the scenarios hold equal to a local Spark's over this same history."""
    shop, local = history.new_shop(tmp_path / "cluster", engine="spark"), history.new_shop(tmp_path / "local")
    events = tmp_path / "events"
    events.mkdir()
    settings = {
        "spark.sql.shuffle.partitions": 3,
        "spark.databricks.delta.snapshotPartitions": 1,
        "spark.sql.codegen.wholeStage": "false",
        "spark.driver.host": HOST,
        "spark.ui.enabled": "false",
        "spark.driver.extraJavaOptions": JAVA_OPTIONS,
        "spark.executor.extraJavaOptions": JAVA_OPTIONS,
        "spark.executor.memory": "2g",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": events.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    jars = ",".join(map(str, jvm.delta_jars()))
    with standalone_cluster(tmp_path) as master:
        submit = [SUBMIT, "--master", master, "--jars", jars, *conf_options(settings), ROOT / "submit.py"]
        for days in ([history.monday], [history.tuesday, history.wednesday]):
            for day in days:
                day(shop)
                day(local)
            status = 3 if local.run().alarms else 0
            finished([*submit, "run", "--config", shop.config], tmp_path, status)
    assert shop.tables() == local.tables()

    logged = [json.loads(line) for line in max(events.glob("app-*")).read_text().splitlines()]
    tasks = Counter(event["Task Info"]["Executor ID"] for event in logged if event["Event"] == "SparkListenerTaskEnd")
    assert tasks.keys() == {"0", "1"}
    assert all([*(tmp_path / worker).glob("app-*/*/stderr")] for worker in ("worker-1", "worker-2"))
    used = next(event["Spark Properties"] for event in logged if "Spark Properties" in event)
    assert (used["spark.master"], used["spark.sql.shuffle.partitions"]) == (master, "3")
    # PySpark sets that one by itself.
    assert used.keys() & local_spark.tuning().keys() <= {*settings, "spark.sql.artifact.isolation.enabled"}


def test_a_spark_with_no_delta_says_how_to_add_it(shop):
    shop.land("web/orders.csv", "1,A,1,2026-01-05,2,7,UK,York")
    command = [SUBMIT, "--master", "local[1]", ROOT / "submit.py", "run", "--config", shop.config, "--engine", "spark"]
    assert "--packages io.delta:delta-spark_" in finished(command, shop.root, status=1).stdout
