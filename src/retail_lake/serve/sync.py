"""Running the pipeline for the Sync button: as the command line would, in a process of its own."""

import json
import os
import re
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, Thread
from typing import Any

import yaml

from retail_lake.config import Settings, located
from retail_lake.config.settings import PLACES
from retail_lake.lakehouse.errors import SettingsError, one_line
from retail_lake.lakehouse.lock import has_writer
from retail_lake.lakehouse.storage import Folder
from retail_lake.serve.guard import TOKEN_VARIABLE
from retail_lake.serve.models.admin import MOST_FILES_LISTED, Sync, SyncStep

# -P: a file in the working directory is never imported in place of a library.
COMMAND = (sys.executable, "-P", "-m", "retail_lake", "run", "--json", "--config")
STEP_LINE = re.compile(r"  (\S.*?) *(\d+\.\d) s")
LOCKED = "Another run is writing"
OTHER_RUN_ENDED = "Sync again to take anything that has landed since it began."
WRONG_SETTINGS, NEEDS_ATTENTION = 2, 3
SECONDS_TO_STOP = 20
# The secret is not the run's business, and the others would change the lines that are read here.
WITHHELD = (TOKEN_VARIABLE, "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE", "RETAIL_LAKE_DEBUG")


def settings_text(settings: Settings) -> str:
    """A settings file that gives the same settings wherever it is put."""
    values = settings.model_dump(mode="json")
    places = {name: located(values[name]) for name in PLACES if values[name]}
    return yaml.safe_dump(values | places, sort_keys=False)


def _outcome(status: int, report_text: str, complaints: list[str]) -> dict[str, Any]:
    if status not in (0, NEEDS_ATTENTION):
        if locked := [line for line in complaints if line.startswith(LOCKED)]:
            return {"state": "busy", "message": locked[0]}
        stopped = f"The run was stopped (status {status}). Sync again to finish its work."
        return {"state": "failed", "message": complaints[-1] if complaints and status in (1, 2) else stopped}
    report = json.loads(report_text)
    landed = sum(counts["landed"] for counts in report["feeds"].values())
    is_published = report["status"] == "published"
    rows = f"{landed:,} new row{'' if landed == 1 else 's'}"
    nothing = (
        "No new rows were read." if report["refused_files"] or report["skipped_files"] else "Nothing new has landed."
    )
    done = f"Published run {report['run_id']}, with {rows}." if is_published else nothing
    return {
        "state": "needs_attention" if status == NEEDS_ATTENTION else "succeeded",
        "message": done,
        **{name: report[name] for name in ("run_id", "feeds", "alarms", "notes")},
        "skipped_files": report["skipped_files"][:MOST_FILES_LISTED],
        "skipped_total": len(report["skipped_files"]),
    }


class Syncer:
    """One sync at a time. `after` is called before one is reported as over, so its figures can be read by then."""

    def __init__(self, settings_now: Callable[[], Settings], after: Callable[[], object]) -> None:
        self._settings_now = settings_now
        self._lake = ""
        self._after = after
        self._lock = Lock()
        self._process: subprocess.Popen[str] | None = None
        self._thread: Thread | None = None
        self._is_stopping = False
        self.latest = Sync()

    def start(self) -> Sync:
        """Starts a sync, or joins the one that is running."""
        with self._lock:
            if self.latest.state != "running":
                self.latest = Sync(sync_id=self.latest.sync_id + 1, state="running", started_at=datetime.now(UTC))
                self._thread = Thread(target=self._sync, name="retail-lake-sync", daemon=True)
                self._thread.start()
            return self.latest

    def look(self) -> Sync:
        """The latest sync. One that found the lake busy is over once the other run is."""
        with self._lock:
            if self.latest.state == "busy" and not has_writer(Folder(self._lake)):
                self.latest = self.latest.model_copy(update={"state": "idle", "message": OTHER_RUN_ENDED})
            return self.latest

    def stop(self) -> None:
        """Interrupts a running sync, which leaves its work to the next run."""
        with self._lock:
            self._is_stopping = True
            process, thread = self._process, self._thread
        if process:
            process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
            try:
                process.wait(SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                process.kill()
        if thread:
            thread.join(SECONDS_TO_STOP)

    def _sync(self) -> None:
        try:
            outcome = self._run()
            self._after()
        except SettingsError as error:
            outcome = {"state": "failed", "message": str(error), "exit_status": WRONG_SETTINGS}
        except Exception as error:
            outcome = {"state": "failed", "message": one_line(error)}
        self.latest = Sync.model_validate({**dict(self.latest), **outcome, "finished_at": datetime.now(UTC)})

    def _run(self) -> dict[str, Any]:
        settings = self._settings_now()
        self._lake = settings.lake
        environment = {name: value for name, value in os.environ.items() if name not in WITHHELD}
        with TemporaryDirectory(prefix="retail-lake-sync-") as folder:
            settings_file, report_file = Path(folder, "settings.yml"), Path(folder, "report.json")
            settings_file.write_text(settings_text(settings), encoding="utf-8")
            with self._lock, report_file.open("wb") as report:
                if self._is_stopping:
                    return {"state": "failed", "message": "The server stopped before the run began."}
                process = self._process = subprocess.Popen(
                    [*COMMAND, settings_file],
                    stdin=subprocess.DEVNULL,
                    stdout=report,
                    stderr=subprocess.PIPE,
                    env=environment | {"PYTHONIOENCODING": "utf-8"},
                    encoding="utf-8",
                    errors="replace",
                )
            with process:
                complaints = self._follow(process)
            outcome = _outcome(process.returncode, report_file.read_text(encoding="utf-8"), complaints)
        return {**outcome, "exit_status": process.returncode}

    def _follow(self, process: subprocess.Popen[str]) -> list[str]:
        """Notes each step as it ends, and returns the last of the other lines."""
        others: deque[str] = deque(maxlen=20)
        for line in map(str.rstrip, process.stderr or ()):
            if step := STEP_LINE.fullmatch(line):
                steps = [*self.latest.steps, SyncStep(name=step[1], seconds=float(step[2]))]
                self.latest = self.latest.model_copy(update={"steps": steps})
            elif line:
                others.append(line)
        return list(others)
