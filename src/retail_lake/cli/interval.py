"""Doing things again and again, side by side, until Ctrl-C or until one of them fails."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from filelock import Timeout

from retail_lake.config import duration
from retail_lake.lakehouse.errors import AnotherWriter, LakeError, SettingsError, one_line

SHORTEST, LONGEST = 0.1, 7 * 24 * 3600
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# Seconds between the main thread's looks at the signals.
GLANCE = 0.2
Tell = Callable[[str], None]


def seconds_in(interval: str) -> float:
    length = duration(interval + "s" if interval.isdigit() else interval)
    if length is None or not SHORTEST <= (seconds := length.total_seconds()) <= LONGEST:
        raise SettingsError(f"--every: give a time from 0.1s to 168h, such as 60s, 5m or 1h, not `{interval}`.")
    return seconds


@dataclass(frozen=True)
class Loop:
    action: Callable[[], object]
    # From the start of one turn to the start of the next. A turn that takes longer is followed at once.
    seconds: float


def repeat(loops: Mapping[str, Loop], tell: Tell, stop: threading.Event | None = None) -> None:
    """Returns after Ctrl-C, SIGTERM or `stop`. A loop that fails stops the others, and is named in the error.

    Each loop has a thread of its own. A signal therefore never lands in the middle of a turn, and PySpark,
    which takes over Ctrl-C when it starts in the main thread, leaves it alone.
    """
    stop = stop or threading.Event()
    failures: list[tuple[str, BaseException]] = []

    def take_turns(name: str, loop: Loop) -> None:
        try:
            while not stop.is_set():
                began = time.monotonic()
                _unless_locked(loop.action, tell)
                stop.wait(began + loop.seconds - time.monotonic())
        except BaseException as error:  # A panic in an engine's Rust is no `Exception`.
            failures.append((name, error))
            stop.set()

    threads = [threading.Thread(target=take_turns, args=item, name=item[0]) for item in loops.items()]
    with _signals_restored():
        _take_signals(signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            for thread in threads:
                thread.start()
            while not stop.wait(GLANCE):  # On Windows a wait with no end cannot be interrupted.
                continue
        stop.set()
        # Every loop can be killed at any point and carry on later, so a second signal need not wait.
        _take_signals(signal.SIG_DFL)
        if not failures:
            tell("Stopping when the work in hand is done. Ctrl-C again stops at once.")
        for thread in threads:
            if thread.is_alive():
                thread.join()
    if failures:
        first = failures[0][1]
        kind = SettingsError if isinstance(first, SettingsError) else LakeError
        raise kind(" ".join(f"The {name} stopped: {one_line(error)}" for name, error in failures)) from first


def _unless_locked(action: Callable[[], object], tell: Tell) -> None:
    """Someone else's run, such as the dashboard's Sync, costs a turn and no more."""
    try:
        action()
    except LakeError as error:
        if isinstance(error.__cause__, Timeout):
            tell(f"Skipped a turn, since another command holds {error.__cause__.lock_file}.")
        elif isinstance(error, AnotherWriter):
            tell(f"Skipped a turn. {error}")
        else:
            raise


def _take_signals(handler: Callable[..., object] | signal.Handlers) -> None:
    if threading.current_thread() is threading.main_thread():
        for number in STOP_SIGNALS:
            signal.signal(number, handler)


@contextmanager
def _signals_restored() -> Iterator[None]:
    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        if threading.current_thread() is threading.main_thread():
            for number, handler in before.items():
                signal.signal(number, handler)
