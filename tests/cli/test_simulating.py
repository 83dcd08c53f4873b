import json
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from retail_lake import load_settings, run
from retail_lake.cli import main
from retail_lake.simulate import recorded_truth, simulate
from tests.shop import HEADERS, Shop
from tests.simulate.exports import contents
from tests.simulate.lakes import assert_lake_is_true

PATIENCE = 900


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def call(capsys):
    def call(command, status=0):
        with pytest.raises(SystemExit) as exited:
            main(shlex.split(command))
        said = capsys.readouterr()
        assert exited.value.code == status, said.err
        return said.err if status else said.out

    return call


def watch_group(group):
    """Raises once it is empty. A child that has ended stays in it until the system reaps it."""
    for _ in range(100):
        os.killpg(group, 0)
        time.sleep(0.1)


@contextmanager
def until_ctrl_c(command, status=0):
    """Yields a function that waits for a line of output. Ctrl-C goes to the whole process group, as in a terminal."""
    arguments = [sys.executable, "-m", "retail_lake", *command.split()]
    # A test run that was started in the background ignores Ctrl-C, and its children would too.
    as_in_a_terminal = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **as_in_a_terminal) as process:
        watchdog = threading.Timer(PATIENCE, os.killpg, (process.pid, signal.SIGKILL))
        watchdog.start()
        try:
            yield lambda words: next(line for line in process.stdout if words in line)
        finally:
            os.killpg(process.pid, signal.SIGINT)
            process.communicate()
            watchdog.cancel()
    assert process.returncode == status
    with pytest.raises(ProcessLookupError):
        watch_group(process.pid)


def test_simulate_reports_what_it_wrote(call):
    done = json.loads(call("simulate --rows 900 --days 3 --start 2024-02-28 --fault all=0 --new-files --json"))
    assert done["end"] == "2024-03-02T00:00:00"
    assert done["rows"]["web"] == done["truth"]["feeds"]["web"]["accepted"] > 0
    assert "2024-03-02 00:00 to 2024-03-09 00:00" in call("simulate")
    assert len(list(Path("data/landing/web").iterdir())) == 2


@pytest.mark.parametrize(
    "command",
    [
        "simulate --rows 0",
        "simulate --fault 0.1",
        "demo --rows -1",
        "live --speed 0",
        "live --every x",
        "run --every 0",
    ],
)
def test_bad_options_are_named(call, command):
    assert call(command, status=2).startswith(command.split()[1])
    assert not Path("data").exists()


def test_the_demo_keeps_to_its_own_folders_and_a_second_adds_a_week(call):
    Path("retail-lake.yml").write_text("landing: mine\nlake: my_lake\ncurrency: EUR\n")
    first, second = call("demo --rows 2000 --engine sail --no-serve"), call("demo --engine sail --no-serve")
    assert {path.name for path in Path().iterdir()} == {"data", "retail-lake.yml"}
    assert "2025-02-01 to 2026-12-01" in first
    assert "2026-12-01 to 2026-12-08" in second
    assert second.count(f"{recorded_truth('data/demo/landing').net_revenue:,.2f}") >= 2
    suggested = second.split("Try next:\n")[1].splitlines()
    assert len(suggested) == 4
    assert "budget" in load_settings(lake="data/demo/lake").feeds
    assert all(re.search("web|Wrote", call(line.split(maxsplit=1)[1])) for line in suggested)


def test_a_users_landing_and_lake_are_refused(call, tmp_path):
    shop = Shop(tmp_path)
    shop.land("Online_retail_data.csv", "1,A,1,2026-01-05,10,7,UK,York", header=HEADERS["web"])
    run(shop.settings, only="bronze")
    simulate("made_up", rows=500)
    before = contents(tmp_path)
    for command in ("demo", "live"):
        assert "files that were not simulated" in call(f"{command} --landing {shop.settings.landing}", status=2)
        for landing in ("empty", "made_up"):
            said = call(f"{command} --landing {landing} --lake {shop.settings.lake}", status=2)
            assert "rows that were not simulated" in said
    assert contents(tmp_path) == before


def test_run_every_follows_landing_and_the_settings_file_and_remembers_a_refusal(tmp_path):
    shop = Shop(tmp_path)
    shop.land("web/bad.csv", "1,A", header="InvoiceNo,StockCode")
    with until_ctrl_c(f"run --every 0.2s --json --config {shop.config}", status=3) as wait_for:
        wait_for("bad.csv")
        shop.land("web/good.csv", "1,A,1,05/01/2026,10,7,UK,York")
        wait_for("ambiguous_date")
        shop.configure("web", date_order="dmy")
        assert "dmy" in Path(shop.config).read_text()
        wait_for('"no_longer_rejected":1')
    assert shop.rows("SELECT date_key FROM fact_sales") == [20260105]


def test_run_every_ends_with_an_error_when_a_run_fails(call):
    assert "The pipeline stopped: There is no landing folder" in call("run --every 1s", status=1)


@pytest.mark.slow
def test_the_demo_serves_until_ctrl_c():
    with until_ctrl_c("demo --rows 2000 --engine sail --port 0") as wait_for:
        url = wait_for("The dashboard is at").split()[4]
        revenue = httpx.get(f"{url}/api/kpi/summary", trust_env=False).json()["total_revenue"]
    assert float(revenue) == pytest.approx(float(recorded_truth("data/demo/landing").net_revenue), abs=0.01)


@pytest.mark.parametrize(
    ("name", "starts"),
    [("sail", 1), pytest.param("sail", 2, marks=pytest.mark.slow), pytest.param("spark", 1, marks=pytest.mark.deploy)],
)
def test_live_is_interrupted_and_resumes_and_the_lake_is_true(name, starts):
    settings = load_settings(landing="data/live/landing", lake="data/live/lake", engine=name)
    clock = simulate(settings, rows=5000, days=100).end
    speed = {"sail": 100_000, "spark": 2_000}[name]  # A few days of trading during each run.
    for _ in range(starts):
        with until_ctrl_c(f"live --every 1s --speed {speed} --port 0 --engine {name}") as wait_for:
            assert f"{clock:%Y-%m-%d %H:%M}" in wait_for("Trading from")
            url = wait_for("The dashboard is at").split()[-1]
            wait_for("reconciled")
            assert httpx.get(f"{url}/api/kpi/summary", trust_env=False).json()["total_orders"]
        stopped_at = recorded_truth(settings).until
        assert stopped_at > clock
        clock = stopped_at
    run(settings.model_copy(update={"engine": "sail"}))
    assert_lake_is_true(settings)
