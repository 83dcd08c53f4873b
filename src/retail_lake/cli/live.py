"""The simulators on a fast clock, the pipeline on an interval and the server, together."""

from __future__ import annotations

import time
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

from retail_lake import pipeline
from retail_lake.cli.interval import Loop, Tell, repeat
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.simulate import simulate, simulated_files
from retail_lake.state.lake import open_lake

if TYPE_CHECKING:
    from threading import Event

    from retail_lake.audit.report import RunReport
    from retail_lake.config import Settings
    from retail_lake.serve import Server

SECONDS_A_DAY = 86400
TICKS_A_RUN, SHORTEST_TICK, LONGEST_TICK = 4, 1, 5


def refuse_other_lake(settings: Settings) -> None:
    """A lake that has taken any other rows must not be fed made-up ones."""
    ledger, ours = open_lake(settings).inbox.ledger(), simulated_files(settings)
    taken = {path: state.stamp.size for path, state in ledger.files.items()}
    # A user's exports may have the same names as ours, but a simulation writes its catalogue only once.
    has_our_catalogue = any(size == ours.get(path) for path, size in taken.items() if path.startswith("products"))
    if ledger.rows and not (has_our_catalogue and all(size <= ours.get(path, -1) for path, size in taken.items())):
        raise SettingsError(
            f"{settings.lake} holds rows that were not simulated into {settings.landing}, and was left as it is. "
            "Name an empty folder with `--lake`."
        )


class _Clock:
    """Simulated time. The simulators save it with their rows, so it stands still while nothing runs."""

    def __init__(self, settings: Settings, speed: float, now: datetime) -> None:
        self.now = now
        self._settings, self._speed = settings, speed
        self._began, self._seconds_simulated = time.monotonic(), 0

    def tick(self) -> None:
        if due := int((time.monotonic() - self._began) * self._speed) - self._seconds_simulated:
            self.now = simulate(self._settings, days=due / SECONDS_A_DAY).end
            self._seconds_simulated += due


def go_live(
    settings: Settings,
    now: datetime,
    *,
    every: float,
    speed: float,
    server: Server | None,
    on_run: Callable[[RunReport, datetime], None],
    tell: Tell,
    stop: Event | None = None,
) -> None:
    """Carries on the simulation from `now`, at `speed` simulated seconds a second, until Ctrl-C or `stop`."""
    clock = _Clock(settings, speed, now)

    def run() -> None:
        simulated_time = clock.now
        report = pipeline.run(settings)
        if server and report.status == "published":
            server.refresh()
        on_run(report, simulated_time)

    def watch_server() -> None:
        if server and not server.is_alive:
            raise LakeError(f"{server.url} no longer answers; the error above says why.")

    tick = min(max(every / TICKS_A_RUN, SHORTEST_TICK), LONGEST_TICK)
    parts = {"simulator": Loop(clock.tick, tick), "pipeline": Loop(run, every), "server": Loop(watch_server, 1)}
    repeat(parts, tell, stop)
