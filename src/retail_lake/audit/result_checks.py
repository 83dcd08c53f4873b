"""The user's checks of a run's result: queries that give the offending rows."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from retail_lake.audit.alarm import alarm
from retail_lake.config import Settings, refuse_unknown
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.state.results import CheckResult

ROWS_KEPT, LONGEST_VALUE = 5, 200
_ACTION = re.compile(r"(?im)^\s*--\s*action\s*[:=](.*)$")


@dataclass(frozen=True)
class ResultCheck:
    name: str
    action: Literal["alarm", "stop"]
    query: str


class CheckFailed(LakeError):
    """A check is the cause, and no file's values that could not be parsed."""


class StoppedByCheck(CheckFailed):
    """Its text has none of the rows, which may be customers' data. `results` has."""

    def __init__(self, results: Sequence[CheckResult]) -> None:
        found = " and ".join(f"`{one.name}` gives {_rows(one)}" for one in results)
        accept = " ".join(f"--accept {one.name}" for one in results)
        super().__init__(
            f"The run was not published, since the check {found}. Readers stay on the last published run. Deliver a "
            f"correction, `withdraw` the file, change the check, or publish once with `retail-lake run {accept}`."
        )
        self.results = results


def _rows(result: CheckResult) -> str:
    return f"{result.rows:,} row{'s' * (result.rows != 1)}"


def _action_in(file: Path, query: str) -> Literal["alarm", "stop"]:
    """On any line, since a check that was meant to stop a run must not become an alarm in silence."""
    actions = {action.strip().lower() for action in _ACTION.findall(query)}
    if actions not in (set(), {"alarm"}, {"stop"}):
        raise SettingsError(f"checks: {file}: its action should be stop or alarm, as in `-- action: stop`")
    return "stop" if "stop" in actions else "alarm"


def result_checks(settings: Settings, views: Mapping[str, str], accepted: Collection[str] = ()) -> list[ResultCheck]:
    """A wrong one is a SettingsError, as is accepting one that does not stop a run."""
    checks = []
    if settings.checks:
        from retail_lake.kpis.own import own_checks

        found = own_checks(Path(settings.checks), settings, views)
        checks = [ResultCheck(name, _action_in(file, query), query) for name, (file, query) in found.items()]
    stopping = [check.name for check in checks if check.action == "stop"]
    if accepted and not stopping:
        raise SettingsError("--accept: no check has `-- action: stop`.")
    try:
        refuse_unknown("check that stops a run", accepted, stopping)
    except ValueError as error:
        raise SettingsError(f"--accept: {error}") from None
    return checks


def tried(check: ResultCheck, reader: Reader, accepted: Collection[str]) -> CheckResult:
    offending = f"(\n{check.query}\n) AS offending"
    try:
        [counted] = reader.rows(f"SELECT count(*) AS found FROM {offending}")
        if not counted["found"]:
            return CheckResult(check.name, check.action, 0)
        some = reader.query(f"SELECT * FROM {offending} LIMIT {ROWS_KEPT}")
    except LakeError as error:
        raise CheckFailed(f"The check `{check.name}` could not be run, so nothing was published: {error}") from error
    places = sorted(range(some.num_columns), key=lambda place: some.column_names[place] not in ("file", "line"))
    values = [[None if v is None else str(v)[:LONGEST_VALUE] for v in some[place].to_pylist()] for place in places]
    columns, examples = [some.column_names[place] for place in places], [[*row] for row in zip(*values, strict=True)]
    return CheckResult(check.name, check.action, counted["found"], columns, examples, check.name in accepted)


def alarms(results: Sequence[CheckResult]) -> Iterator[str]:
    for one in (one for one in results if one.rows):
        accepted = " It stops a run, but this one was accepted." * one.is_accepted
        yield alarm(
            f"The check `{one.name}` gives {_rows(one)}.{accepted}",
            key=f"The check `{one.name}` gave rows",
            layer="gold",
        )
