"""Starting Sail, a Spark Connect server with no JVM, in a child process.

Sail 0.7 keeps some memory for each SQL expression that it parses, about 75 MB a run. So a process that runs again and
again gets a new server now and then, and the old one ends when nothing uses its session.
"""

from __future__ import annotations

import gc
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import repeat
from typing import TYPE_CHECKING, Any, cast

from retail_lake.lakehouse.engines import DICTIONARY_BYTES
from retail_lake.lakehouse.errors import LakeError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

USES_OF_A_SERVER = 10
# Sail reads its settings from the environment, where a user's own come first.
SETTINGS = {
    "RUST_LOG": "off",
    # A session must outlast the longest wait between two runs.
    "SAIL_SPARK__SESSION_TIMEOUT_SECS": str(365 * 24 * 3600),
    "SAIL_PARQUET__COMPRESSION": "snappy",
    # Of staged rows.
    "SAIL_PARQUET__DICTIONARY_PAGE_SIZE_LIMIT": str(DICTIONARY_BYTES),
}
# It ends at once when its input closes, which also happens when we are killed.
SERVER = """
import os, sys
import pyspark  # First, or Sail's own thread would be importing it at the same time as this one.
from pysail.spark import SparkConnectServer
server = SparkConnectServer("127.0.0.1")
server.start()
print(server.listening_address[1], flush=True)
sys.stdin.read()
os._exit(0)
"""


def _new_server() -> tuple[SparkSession, subprocess.Popen[str]]:
    if not find_spec("pysail"):
        raise LakeError("Sail is not installed. Install Retail Lake with the extra `sail`.")
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    # Or gRPC starts its threads again in each forked child, and now and then aborts it. PySpark forks to start a JVM.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    # In a session of its own, since Sail would take a terminal's Ctrl-C as an order to stop in the middle of a run.
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", SERVER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=SETTINGS | dict(os.environ),
        start_new_session=True,
        text=True,
    )
    from pyspark.sql.connect.client.retries import DefaultPolicy
    from pyspark.sql.connect.session import SparkSession as ConnectSession

    if not (process.stdout and (port := process.stdout.readline().strip())):
        raise LakeError(f"Sail did not start, and ended with status {process.wait()}.")
    # Not through the builder, which would make this the process's default session.
    spark = ConnectSession(f"sc://127.0.0.1:{port}")
    # About ten seconds: enough for gRPC to reconnect. The usual policy would wait ten minutes for a dead server.
    spark.client.set_retry_policies([DefaultPolicy(max_retries=7, max_backoff=2000)])
    weakref.finalize(spark, _stop, spark.client, process)
    _sessions.add(spark)
    return cast("SparkSession", spark), process


def _stop(client: Any, process: subprocess.Popen[str]) -> None:
    client.close()
    process.communicate()


_lock = threading.Lock()
_sessions: weakref.WeakSet[object] = weakref.WeakSet()
_uses: Iterator[tuple[SparkSession, subprocess.Popen[str]]] = iter(())


def is_ours(spark: SparkSession) -> bool:
    return spark in _sessions


def start() -> SparkSession:
    global _uses
    with _lock:
        server = next(_uses, None)
        if server is None or server[1].poll() is not None:
            if _sessions:
                gc.collect()  # A session refers to itself, so only this ends the old server.
            server = _new_server()
            _uses = repeat(server, USES_OF_A_SERVER - 1)
        return server[0]
