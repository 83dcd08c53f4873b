"""Real servers on loopback, each for the length of a `with`."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import boto3
import psutil
import pyspark

from retail_lake.lakehouse.engines import jvm, local_spark

ROOT = Path(__file__).parents[2]
SPARK = Path(pyspark.__file__).parent
HOST = "127.0.0.1"
SECONDS_TO_START = 180
JAVA_OPTIONS = " ".join(["-Duser.timezone=UTC", *local_spark.java_tuning(is_small=True)])


def environment(**more):
    """Without what would point a child process at a Spark or an account of the user's."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("SPARK_", "PYSPARK_", "AWS_", "DATABRICKS_"))}
    spark = {"SPARK_HOME": SPARK, "SPARK_LOCAL_IP": HOST, "PYSPARK_PYTHON": sys.executable}
    return {name: str(value) for name, value in (kept | spark | more).items() if value is not None}


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex((HOST, port)) == 0


@contextmanager
def listening(command, port, log, **variables):
    with log.open("w") as output:
        process = psutil.Popen(
            [*map(str, command)], env=environment(**variables), cwd=log.parent, stdout=output, stderr=subprocess.STDOUT
        )
    try:
        deadline = time.monotonic() + SECONDS_TO_START
        while not _is_listening(port):
            assert process.poll() is None, log.read_text()[-3000:]
            assert time.monotonic() < deadline, log.read_text()[-3000:]
            time.sleep(0.2)
        yield
    finally:
        family = [process, *process.children(recursive=True)] if process.poll() is None else []
        for member in family:
            member.terminate()
        for member in psutil.wait_procs(family, timeout=20)[1]:
            member.kill()


def conf_options(settings):
    return [word for name, value in settings.items() for word in ("--conf", f"{name}={value}")]


@contextmanager
def connect_server(folder):
    """Its catalog is in memory, and its managed tables are under `folder / "warehouse"`."""
    port = free_port()
    settings = {
        **local_spark.DELTA,
        **local_spark.tuning(),
        "spark.connect.grpc.binding.address": HOST,
        "spark.connect.grpc.binding.port": port,
        "spark.driver.host": HOST,
        "spark.driver.extraClassPath": os.pathsep.join(map(str, jvm.delta_jars())),
        "spark.driver.extraJavaOptions": JAVA_OPTIONS,
        "spark.sql.warehouse.dir": folder / "warehouse",
        "spark.log.level": "WARN",
    }
    server = ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    command = [SPARK / "bin/spark-submit", "--master", "local[*]", *conf_options(settings), *server]
    with listening(command, port, folder / "connect.log"):
        yield f"sc://{HOST}:{port}"


@contextmanager
def standalone_cluster(folder):
    """A master, and two workers of one core each, which work under `folder / "worker-N"`."""
    port = free_port()
    url = f"spark://{HOST}:{port}"

    def daemon(name, kind, own_port, *arguments):
        options = ["--host", HOST, "--port", own_port, "--webui-port", free_port(), *arguments]
        command = [SPARK / "bin/spark-class", f"org.apache.spark.deploy.{kind.lower()}.{kind}", *options]
        return listening(
            command, own_port, folder / f"{name}.log", SPARK_MASTER_OPTS="-Dspark.master.rest.enabled=false"
        )

    with ExitStack() as running:
        running.enter_context(daemon("master", "Master", port))
        for name in ("worker-1", "worker-2"):
            options = ("--cores", 1, "--memory", "2g", "--work-dir", folder / name, url)
            running.enter_context(daemon(name, "Worker", free_port(), *options))
        yield url


@contextmanager
def s3_server(folder, bucket):
    """Gives a client, and the variables with which a process reaches the server."""
    port = free_port()
    variables = {
        "AWS_ENDPOINT_URL": f"http://{HOST}:{port}",
        "AWS_ALLOW_HTTP": "true",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "made-up",
        "AWS_SECRET_ACCESS_KEY": "made-up-secret",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }
    with listening([sys.executable, "-m", "moto.server", "-H", HOST, "-p", port], port, folder / "s3.log"):
        keys = {name.lower(): variables[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")}
        client = boto3.client("s3", variables["AWS_REGION"], endpoint_url=variables["AWS_ENDPOINT_URL"], **keys)
        client.create_bucket(Bucket=bucket)
        yield client, variables


def finished(command, cwd, status=0, **variables):
    """The process, once it has ended with that status."""
    done = subprocess.run(
        [*map(str, command)], cwd=cwd, env=environment(**variables), capture_output=True, text=True, timeout=1500
    )
    assert done.returncode == status, f"{done.stdout[-3000:]}\n{done.stderr[-5000:]}"
    return done
