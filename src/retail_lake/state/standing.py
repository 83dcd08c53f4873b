"""What stands between runs and is in no table, since a run with nothing new commits nothing."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, Literal, TypeVar, get_args

from pydantic import TypeAdapter, ValidationError

from retail_lake.lakehouse.storage import Folder
from retail_lake.state.results import CheckResult
from retail_lake.state.runs import Layer, RunLog

T = TypeVar("T")
# A skipped file is no feed's, or is empty. One that is partly read has, say, a sheet that was not.
Unread = Literal["refused", "skipped", "partly_read"]


class StateFile(Generic[T]):
    def __init__(self, name: str, kind: type[T]) -> None:
        self.name = name
        self._adapter = TypeAdapter(kind)

    def read(self, folder: Folder) -> T | None:
        """None also for one that is being written, or whose writer was killed. The next run writes it again."""
        try:
            return self._adapter.validate_json(folder.read(self.name)) if folder.exists(self.name) else None
        except (FileNotFoundError, ValidationError):
            return None

    def write(self, folder: Folder, state: T) -> None:
        folder.write(self.name, self._adapter.dump_json(state))


@dataclass(frozen=True)
class Running:
    """There from a run's start to its end, so a run that finds one knows that the last was killed."""

    command: str
    layer: Layer
    engine: str
    started_at: datetime


@dataclass(frozen=True)
class UnreadFile:
    path: str
    reason: str
    kind: Unread


@dataclass(frozen=True)
class Standing:
    # As of the last intake.
    unread: list[UnreadFile] = field(default_factory=list)
    # A run that failed, and after which another found nothing left to do.
    settled_run: int | None = None
    # The inbox's last load. One that only follows a moved file starts no run, and still changes what rejects say.
    load: int = 0
    # As the last run to try them found them, even one with nothing new.
    checks: list[CheckResult] = field(default_factory=list)
    # The watched stores' days with a gap that an alarm has named.
    known_gaps: list[str] = field(default_factory=list)

    def files(self, kind: Unread) -> list[dict[str, str]]:
        return [{"path": file.path, "reason": file.reason} for file in self.unread if file.kind == kind]


RUNNING = StateFile("_running.json", Running)
STANDING = StateFile("_standing.json", Standing)


def standing_of(files: Folder, log: RunLog) -> Standing:
    """An older lake has no such file, and a laptop that reads a catalog cannot see it. There the last runs tell."""
    if found := STANDING.read(files):
        return found
    runs = log.recent(len(get_args(Layer)))  # A job makes a run for each layer, and only the first reads landing.
    refused = [file for run in runs if run.through_load == runs[0].through_load for file in run.refused_files]
    unread = dict.fromkeys(UnreadFile(file["path"], file["reason"], "refused") for file in refused)
    checks = next((run.checks for run in runs if run.checks or run.status == "published"), [])
    return Standing([*unread], checks=[CheckResult(**result) for result in checks])
