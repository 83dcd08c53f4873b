import os
import subprocess
import sys

import psutil

from retail_lake.lakehouse.engines import local_sail

SCRIPT = """
from retail_lake.lakehouse.engines import local_sail
local_sail.USES_OF_A_SERVER = 2
held = local_sail.start()
for _ in range(6):
    local_sail.start().range(1).collect()
print(held.range(3).count(), flush=True)
input()
"""
FORKS = """
import subprocess
from retail_lake.lakehouse.engines import local_sail
spark = local_sail.start()
for _ in range(100):
    spark.range(1).collect()
    subprocess.run(["true"], preexec_fn=lambda: None, check=True)
"""


def test_old_servers_end_unless_in_use_and_none_outlives_a_killed_client():
    with subprocess.Popen([sys.executable, "-c", SCRIPT], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        assert client.stdout.readline() == b"3\n"
        servers = psutil.Process(client.pid).children()
        client.kill()
    assert len(servers) == 2
    _, left = psutil.wait_procs(servers, timeout=10)
    assert [server for server in left if server.status() != psutil.STATUS_ZOMBIE] == []


def test_a_process_that_uses_sail_can_fork_as_pyspark_does_to_start_java(monkeypatch):
    monkeypatch.delenv("GRPC_ENABLE_FORK_SUPPORT")
    assert subprocess.run([sys.executable, "-c", FORKS]).returncode == 0


def test_a_server_that_has_died_is_replaced():
    local_sail.start()
    for child in psutil.Process().children():
        if "SparkConnectServer" in " ".join(child.cmdline()):
            child.kill()
            os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    assert local_sail.start().range(3).count() == 3
