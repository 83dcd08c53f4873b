import re
import signal
import subprocess
import sys

import httpx
import pytest

from retail_lake.lakehouse.errors import LakeError
from retail_lake.serve import serving


def test_a_port_is_held_only_while_serving(shop):
    with serving(shop.settings, port=0) as server:
        port = httpx.URL(server.url).port
        assert server.is_alive
        with pytest.raises(LakeError, match=f"Port {port} is in use"), serving(shop.settings, port=port):
            pass
    assert not server.is_alive
    with serving(shop.settings, port=port) as again:
        assert again.url == server.url


def test_the_command_serves_with_no_spark_and_stops_cleanly(corner, client_of):
    # With None in its place, importing PySpark raises.
    code = "import sys; sys.modules['pyspark'] = None; from retail_lake.cli import main; main()"
    command = [sys.executable, "-c", code, "serve", "--port", "0", "--config", corner.config]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            [url] = re.findall(r"http://\S+", process.stdout.readline())
            assert httpx.get(f"{url}/api/kpi/summary", timeout=60, trust_env=False).json()["total_revenue"] == 128
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0
