"""One writer at a time on a bucket, whichever machine each is on."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from retail_lake import LakeError
from retail_lake.lakehouse import lease
from retail_lake.lakehouse.lease import Lease
from retail_lake.lakehouse.lock import has_writer
from retail_lake.lakehouse.storage import Folder
from tests.platforms.servers import s3_server

pytestmark = pytest.mark.slow
# A run that, at one of its steps, waits for a line.
RUN = """
import sys, retail_lake as r
from retail_lake.lakehouse import lease
lease.LEASE_SECONDS = float(sys.argv[3])
def wait(step, seconds):
    if (step, seconds) == (sys.argv[4], None):
        print("writing", flush=True); input()
print("ready", flush=True); input()
try:
    print(r.run(r.load_settings(landing=sys.argv[1], lake=sys.argv[2], engine="sail"), on_step=wait).status)
except r.LakeError as error:
    print(error)
"""


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3"), "shop") as (_, variables), pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        yield


@pytest.fixture
def lake(s3, request, shop):
    shop.land("web/1.csv", "1,A,2,2026-01-05,5,,UK,York")
    return Folder(f"s3://shop/{request.node.name}")


@pytest.fixture
def start(lake, shop):
    def started(machine, seconds=120, step="intake"):
        (locks := shop.root / machine).mkdir(exist_ok=True)
        command = [sys.executable, "-c", RUN, str(shop.landing), lake.uri, str(seconds), step]
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        process = running.enter_context(
            subprocess.Popen(command, env=os.environ | {"TMPDIR": str(locks)}, text=True, **pipes)
        )
        running.callback(process.kill)
        assert process.stdout.readline() == "ready\n"
        return process

    with ExitStack() as running:
        yield started


def go(process):
    print(file=process.stdin, flush=True)
    return process.stdout.readline().strip()


def test_of_two_runs_that_race_one_is_published_and_the_other_names_it(lake, start):
    both = [start("one"), start("two")]
    with ThreadPoolExecutor() as pool:
        said = [*pool.map(go, both)]
    assert said.count("writing") == 1
    winner, refusal = both[said.index("writing")], said[1 - said.index("writing")]
    assert f"Another run is writing to {lake.uri}: process {winner.pid} on {socket.gethostname()}, since" in refusal
    assert has_writer(lake)
    assert go(winner) == "published"
    assert not has_writer(lake)


def test_a_killed_runs_lease_lapses_and_its_own_machine_need_not_wait(lake, start):
    for _ in range(2):
        killed = start("one", seconds=4)
        assert go(killed) == "writing"
        killed.kill()
        killed.wait()
    assert "Another run" in go(start("two"))
    time.sleep(5)
    assert go(start("two", seconds=4)) == "writing"
    assert len((lake / "_lease").files()) == 1


def test_a_run_that_was_paused_until_its_lease_lapsed_writes_nothing(lake, start):
    paused = start("one", seconds=4)
    assert go(paused) == "writing"
    paused.send_signal(signal.SIGSTOP)
    time.sleep(5)
    paused.send_signal(signal.SIGCONT)
    assert "lost its lease" in go(paused)
    assert not (lake / "_inbox").exists()


def test_a_run_whose_claim_has_gone_is_not_published(lake, start):
    loser = start("one", step="audit")
    assert go(loser) == "writing"
    (lake / "_lease").remove()
    assert "lost its lease" in go(loser)
    assert not (lake / "ops").exists()
    later = start("two")
    assert (go(later), go(later)) == ("writing", "published")


def test_a_lease_is_renewed_for_as_long_as_it_is_held(lake, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 6)
    with Lease(lake, "the job", "one") as held:
        time.sleep(8)
        with pytest.raises(LakeError, match="the job"):
            Lease(lake, "a notebook", "two").__enter__()
        held.renew()


def test_of_many_that_ask_at_once_one_has_it(lake):
    def ask(number):
        try:
            return holding.enter_context(Lease(lake, f"writer {number}", str(number)))
        except LakeError:
            return None

    for _ in range(5):
        with ExitStack() as holding, ThreadPoolExecutor(4) as pool:
            assert len([*filter(None, pool.map(ask, range(4)))]) == 1
            [claim] = (lake / "_lease").files()
            assert json.loads((lake / "_lease").read(claim))["since"]
