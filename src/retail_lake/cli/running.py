"""The commands that write to a lake."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

import typer
from pydantic_core import to_json

from retail_lake import pipeline
from retail_lake.audit.report import RunReport
from retail_lake.audit.result_checks import StoppedByCheck
from retail_lake.cli.interval import Loop, repeat, seconds_in
from retail_lake.cli.options import Config, Engine, Json, Lake, Landing, following, settings_from
from retail_lake.cli.output import complain, progress, say, say_json
from retail_lake.cli.summary import say_checks, say_report
from retail_lake.config import Settings
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.state.runs import Layer

NEEDS_ATTENTION = 3


def run_and_report(action: Callable[..., RunReport], settings: Settings, as_json: bool) -> int:
    """Returns the exit status."""
    try:
        with progress() as on_step:
            report = action(settings, on_step=on_step)
    except StoppedByCheck as stop:
        if as_json:
            say_json({"status": "stopped", "checks": stop.results})
        else:
            say_checks(stop.results)
        raise
    if as_json:
        say_json(report)
    else:
        say_report(report, settings.landing)
    return NEEDS_ATTENTION if report.alarms else 0


def note(text: str) -> None:
    typer.secho(text, err=True, dim=True)


def _run_every(seconds: float, action: Callable[..., RunReport], reread: Callable[[], Settings], as_json: bool) -> int:
    """Returns the exit status. A run that finds nothing new is reported only if it has something new to say.

    Each turn reads the settings again, or it would be at odds with a sync or a command that has used newer ones.
    """
    landing = reread().landing
    said: object = None
    status = 0

    def turn() -> None:
        nonlocal said, status
        try:
            settings = reread()
        except SettingsError as error:  # The file may be half edited.
            status = NEEDS_ATTENTION
            complain(f"Skipped a turn. {error}")
            return
        try:
            report = action(settings)
        except StoppedByCheck as stop:  # A later file may correct it.
            status, said, is_new = NEEDS_ATTENTION, str(stop), said != str(stop)
            if is_new:
                say_checks(() if as_json else stop.results)
                complain(str(stop))
            return
        status = NEEDS_ATTENTION if report.alarms else status
        remarks = (report.refused_files, report.skipped_files, report.checks)
        if as_json:
            print(to_json(report, ensure_ascii=True, fallback=str).decode(), flush=True)
        elif report.status != "nothing_new" or remarks != said:
            say(f"\n{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC", "bold")
            say_report(report, settings.landing)
        said = remarks

    note(f"Looking in {landing} every {seconds:g} s. Ctrl-C stops it.")
    repeat({"pipeline": Loop(turn, seconds)}, note)
    return status


def run(
    only: Annotated[Layer | None, typer.Option(help="Build one layer.")] = None,
    every: Annotated[
        str | None, typer.Option(metavar="TIME", help="Run again at this interval, as 60s or 5m, until Ctrl-C.")
    ] = None,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Publish this once, though that check would stop the run.")
    ] = None,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Take what is new in landing through bronze, silver and gold, and publish it."""
    if accept and every:
        raise SettingsError("--accept is for one run, so it cannot go with --every.")
    read = partial(settings_from, config, landing, lake, engine)
    action = partial(pipeline.run, only=only, accept=accept or ())
    if every is None:
        raise typer.Exit(run_and_report(action, read(), as_json))
    raise typer.Exit(_run_every(seconds_in(every), action, following(read), as_json))
