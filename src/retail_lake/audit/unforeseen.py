"""What is said of an error that we did not foresee: its step, the feeds in hand, and where its trace is."""

import inspect
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from retail_lake.intake.landing.listing import LandingFile
from retail_lake.lakehouse.errors import TRACE_NOTE, LakeError, is_failure, one_line, without_secrets
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.access import refusal
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work

LOG_PREFIX = "failure-"
# A schedule may fail every minute for a weekend.
MOST_LOGS = 100
MOST_FILES_NAMED = 3


def explain(error: BaseException, lake: Lake, steps: Steps, work: Work | None) -> None:
    """Adds notes to `error`, so that a caller in Python still gets the engine's own."""
    if isinstance(error, LakeError) or not is_failure(error) or refusal(error):
        return
    step = steps.step_that_raised(error)
    last = next(reversed(steps.seconds), None)
    when = f"in the step `{step}`" if step else f"after the step `{last}`" if last else "before its first step"
    error.add_note(f"The run failed {when}.")
    if in_hand := (_feeds_in_hand(work, step) if work else _file_in_hand(error)):
        error.add_note(in_hand)
    try:
        error.add_note(f"{TRACE_NOTE} {_log(error, lake.tables.files / '_logs')}.")
    except OSError as second:
        error.add_note(f"The trace could not be logged: {one_line(second)}.")


@contextmanager
def explained(lake: Lake, steps: Steps) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        explain(error, lake, steps, None)
        raise


def _file_in_hand(error: BaseException) -> str | None:
    """Intake has committed nothing yet, so only the calls that failed know what it was reading."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        for name in inspect.getargs(frame.f_code).args:
            if isinstance(file := frame.f_locals.get(name), LandingFile):
                return (
                    f"It was reading {file.path}, of the feed {file.source.name}. "
                    "If it fails again, move that file out of landing to get the lake going."
                )
    return None


def _newest_files(work: Work, feed: str) -> list[str]:
    """Those whose rows no run has published, and that are not withdrawn."""
    pending = [id_ for load in reversed(work.pending) if feed in load.rows for id_ in sorted(load.deliveries)[::-1]]
    deliveries = [work.ledger.deliveries[id_] for id_ in pending if id_ not in work.ledger.retired]
    return [*dict.fromkeys(delivery.path for delivery in deliveries if delivery.source == feed)]


def _feeds_in_hand(work: Work, step: str | None) -> str | None:
    feeds = [feed for feed in work.ledger.rows if step == f"bronze/{feed}"] or [*work.ledger.rows]
    named = []
    for feed in feeds:
        if files := _newest_files(work, feed):
            more = f" and {len(files) - MOST_FILES_NAMED:,} more" if files[MOST_FILES_NAMED:] else ""
            named.append(f"{feed} ({', '.join(files[:MOST_FILES_NAMED])}{more})")
    if not named:
        return f"It was working on the earlier rows of {', '.join(feeds)}." if feeds else None
    return (
        f"It was working on the new rows of {' and '.join(named)}. If it fails again and one of those files is the "
        "cause, `retail-lake withdraw FILE` gets the lake going."
    )


def _log(error: BaseException, logs: Folder) -> str:
    """Returns where it wrote. The trace has no variables' values."""
    name = f"{LOG_PREFIX}{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.log"
    logs.write(name, without_secrets("".join(traceback.format_exception(error))).encode(errors="replace"))
    for old in sorted(file for file in logs.files() if file.startswith(LOG_PREFIX))[:-MOST_LOGS]:
        logs.delete(old)
    return (logs / name).uri
