import os
import signal
import threading
from types import SimpleNamespace

import pytest

from retail_lake import LakeError, SettingsError, load_settings, pipeline
from retail_lake.audit.report import RunReport
from retail_lake.cli.interval import Loop, repeat, seconds_in
from retail_lake.cli.live import go_live
from retail_lake.simulate import recorded_truth, simulate
from retail_lake.state.lake import open_lake

PATIENCE = 60


@pytest.fixture
def stop():
    """Set in any case after a while, so that a loop that should have ended fails its test and does not hang."""
    event = threading.Event()
    timer = threading.Timer(PATIENCE, event.set)
    timer.start()
    yield event
    timer.cancel()


@pytest.fixture
def settings(tmp_path):
    return load_settings(landing=tmp_path / "landing", lake=tmp_path / "lake", engine="sail")


def test_intervals_have_units():
    assert [seconds_in(text) for text in ("60s", "1.5m", "2H", "5", "1 day")] == [60, 90, 7200, 5, 86400]


@pytest.mark.parametrize("text", ["", "0s", "-5s", "soon", "8d", "999h"])
def test_an_impossible_interval_is_refused(text):
    with pytest.raises(SettingsError, match=r"^--every"):
        seconds_in(text)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_lets_the_turn_in_hand_finish(stop, number):
    handler, turns = signal.getsignal(number), []

    def turn():
        os.kill(os.getpid(), number)
        turns.append(stop.wait())

    repeat({"pipeline": Loop(turn, 0)}, print, stop)
    assert turns == [True]
    assert signal.getsignal(number) == handler


@pytest.mark.parametrize(
    ("error", "kind"), [(OSError("disk full"), LakeError), (SettingsError("disk full"), SettingsError)]
)
def test_a_part_that_dies_stops_the_others_and_is_named(stop, error, kind):
    def die():
        raise error

    with pytest.raises(LakeError, match=r"^The simulator stopped: .*disk full$") as raised:
        repeat({"pipeline": Loop(lambda: None, 3600), "simulator": Loop(die, 1)}, print, stop)
    assert raised.type is kind
    assert not {"pipeline", "simulator"} & {thread.name for thread in threading.enumerate()}


def test_another_writer_costs_a_turn_and_no_more(settings, stop):
    told = []

    def tell(text):
        told.append(text)
        if len(told) == 2:
            stop.set()

    with open_lake(settings).writing():
        repeat({"pipeline": Loop(lambda: pipeline.run(settings), 0)}, tell, stop)
    assert [text.split(",")[0] for text in told[:2]] == ["Skipped a turn"] * 2


def test_the_clock_moves_and_the_server_is_refreshed_after_each_run(settings, stop, monkeypatch):
    monkeypatch.setattr(pipeline, "run", lambda _: RunReport({}, "published"))
    began, events = simulate(settings, rows=500).end, []
    server = SimpleNamespace(is_alive=True, refresh=lambda: events.append("refresh"))

    def on_run(_, simulated_time):
        events.append("run")
        if (simulated_time - began).days:
            stop.set()

    go_live(settings, began, every=0.1, speed=100_000, server=server, on_run=on_run, tell=print, stop=stop)
    assert events[:4] == ["refresh", "run"] * 2
    assert (recorded_truth(settings).until - began).days


def test_a_server_that_dies_is_reported(settings, stop, monkeypatch):
    monkeypatch.setattr(pipeline, "run", lambda _: RunReport({}))
    now, server = simulate(settings, rows=500).end, SimpleNamespace(is_alive=False, url="http://127.0.0.1:1")
    with pytest.raises(LakeError, match=r"^The server stopped"):
        go_live(settings, now, every=1, speed=1, server=server, on_run=print, tell=print, stop=stop)
