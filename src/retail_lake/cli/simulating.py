"""The commands that make up their own data."""

import shlex
import signal
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from functools import partial
from pathlib import Path
from shutil import which
from typing import TYPE_CHECKING, Annotated

import typer

from retail_lake import pipeline
from retail_lake import simulate as simulator
from retail_lake.audit.report import RunReport
from retail_lake.cli.interval import seconds_in
from retail_lake.cli.live import go_live, refuse_other_lake
from retail_lake.cli.options import Config, Engine, Json, Lake, Landing, following, settings_from
from retail_lake.cli.output import say, say_json, say_table
from retail_lake.cli.running import note, run_and_report
from retail_lake.commands import reading
from retail_lake.config import Settings, load_settings
from retail_lake.config.kinds import SIMULATED_LAKE
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.lakehouse.storage import Folder

if TYPE_CHECKING:
    from retail_lake.serve import Server

Rows = Annotated[int | None, typer.Option(metavar="N", help="About how many rows, over all feeds.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The same seed and calls give the same files.")]
Serve = Annotated[bool, typer.Option(help="Serve the dashboard and the API.")]
Host = Annotated[str, typer.Option(help="Any but loopback needs RETAIL_LAKE_TOKEN to be set.")]
Port = Annotated[int, typer.Option(help="0 picks a free one.")]
FASTEST = 1_000_000
BY_CHANNEL = "SELECT channel, sum(reporting_amount) AS revenue FROM fact_sales GROUP BY channel"


def simulate(
    rows: Rows = None,
    days: Annotated[float | None, typer.Option(metavar="D", help="How many days of trading.")] = None,
    seed: Seed = None,
    fault: Annotated[
        list[str] | None, typer.Option(metavar="NAME=RATE", help="A fault's rate, as web_no_price=0.1 or all=0.")
    ] = None,
    new_files: Annotated[
        bool | None, typer.Option("--new-files/--append", help="Write new files, or grow one for each feed.")
    ] = None,
    products: Annotated[int | None, typer.Option(metavar="N", help="The size of the catalogue.")] = None,
    start: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="The first day.")] = None,
    chain: Annotated[
        bool, typer.Option("--chain", help="Add a list of stores, a budget and a change of costs.")
    ] = False,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Write a made-up retailer's feeds into landing. A later call carries on from the last."""
    done = simulator.simulate(
        settings_from(config, landing, lake, engine),
        rows=rows,
        days=days,
        seed=seed,
        faults=_rates(fault or []),
        new_files=new_files,
        products=products,
        start=start.date() if start else None,
        chain=chain or None,
        on_batch=_note_batch,
    )
    if as_json:
        say_json(done)
        return
    feeds = done.truth.feeds
    say_table(
        ("Feed", "New rows", "All rows", "Valid"),
        [(feed, new, feeds[feed].landed, feeds[feed].accepted) for feed, new in done.rows.items()],
    )
    say(f"\nNet revenue so far should come to {done.truth.net_revenue:,.2f} GBP.")
    say(f"Simulated {done.start:%Y-%m-%d %H:%M} to {done.end:%Y-%m-%d %H:%M} into {done.landing}.", "bold")


def demo(
    rows: Rows = None,
    seed: Seed = None,
    serve: Serve = True,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
) -> None:
    """Simulate a chain in data/demo, run the pipeline and serve the dashboard. A second call adds a week."""
    settings = _own_settings("demo", config, landing, lake, engine)
    is_new = simulator.recorded_truth(settings) is None
    done = simulator.simulate(settings, rows=rows, seed=seed, chain=is_new or None, on_batch=_note_batch)
    reread = following(partial(load_settings, config, landing=settings.landing, lake=settings.lake, engine=engine))
    settings = reread()
    say(f"Simulated {sum(done.rows.values()):,} rows, {done.start:%Y-%m-%d} to {done.end:%Y-%m-%d}.", "bold")
    status = run_and_report(pipeline.run, settings, as_json=False)
    if "budget" in done.truth.feeds:
        Folder(settings.lake).write(SIMULATED_LAKE, b"")
    revenue = sum(reading.sql(settings, BY_CHANNEL)["revenue"].to_pylist())
    say(f"\nNet revenue in gold is {revenue:,.2f} GBP; the simulator counted {done.truth.net_revenue:,.2f}.")
    _suggest_commands(settings, config)
    with _serving(settings, host, port, reread) if serve else nullcontext() as server:
        if server:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            say(f"\nThe dashboard is at {server.url} (Ctrl-C stops it)", "bold")
            server.wait()
            if not server.is_alive:
                raise LakeError(f"The server at {server.url} stopped by itself; the error above says why.")
    raise typer.Exit(status)


def live(
    every: Annotated[str, typer.Option(metavar="TIME", help="How often the pipeline runs.")] = "10s",
    speed: Annotated[float, typer.Option(metavar="X", help="Simulated seconds to each real one.")] = 3600,
    rows: Annotated[int | None, typer.Option(metavar="N", help="Rows of history, on the first start.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The seed, on the first start.")] = None,
    serve: Serve = True,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
) -> None:
    """Run the simulators, the pipeline and the dashboard together in data/live, until Ctrl-C."""
    seconds = seconds_in(every)
    if not 1 <= speed <= FASTEST:
        raise SettingsError(f"--speed: give a number from 1 to {FASTEST:,}, not {speed:g}.")
    settings = _own_settings("live", config, landing, lake, engine)
    truth = simulator.recorded_truth(settings)
    now = (truth and truth.until) or simulator.simulate(settings, rows=rows, seed=seed, on_batch=_note_batch).end
    with _serving(settings, host, port) if serve else nullcontext() as server:
        say(f"Trading from {now:%Y-%m-%d %H:%M} into {settings.lake}. Ctrl-C stops it.", "bold")
        if server:
            say(f"The dashboard is at {server.url}", "bold")
        go_live(settings, now, every=seconds, speed=speed, server=server, on_run=_say_run, tell=note)


def _own_settings(
    command: str, config: Path | None, landing: str | None, lake: str | None, engine: str | None
) -> Settings:
    """A settings file is read only if it is named, since the one that lies about is for real feeds."""
    if not config:
        landing, lake = landing or f"data/{command}/landing", lake or f"data/{command}/lake"
    settings = load_settings(config, landing=landing, lake=lake, engine=engine)
    refuse_other_lake(settings)
    return settings


def _serving(
    settings: Settings, host: str, port: int, reread: Callable[[], Settings] | None = None
) -> AbstractContextManager["Server"]:
    # Imported here so that `simulate` does not pay for loading FastAPI.
    from retail_lake.serve import serving

    return serving(settings, host, port, reread=reread)


def _suggest_commands(settings: Settings, config: Path | None) -> None:
    # `make demo` calls the program in a virtual environment that is not on the PATH.
    program = "retail-lake" if which("retail-lake") else _short(str(Path(sys.executable).with_name("retail-lake")))
    where = f"--config {_short(str(config))} " * bool(config) + f"--lake {_short(settings.lake)}"
    say("\nTry next:")
    for command in ("status", "rejects", "report", f'sql "{BY_CHANNEL}"'):
        say(f"  {program} {command} {where}")


def _short(path: str) -> str:
    return shlex.quote(path.removeprefix(f"{Path.cwd()}/"))


def _say_run(report: RunReport, simulated_time: datetime) -> None:
    if report.status == "published":
        landed = sum(counts.landed for counts in report.feeds.values())
        rejected = sum(counts.rejected for counts in report.feeds.values())
        say(f"{simulated_time:%Y-%m-%d %H:%M}  run {report.run_id} reconciled: {landed:,} rows, {rejected:,} rejected")
    for file in report.refused_files:
        say(f"Refused {file.path}: {file.reason}", "yellow")


def _rates(given: list[str]) -> dict[str, str]:
    for setting in given:
        if "=" not in setting:
            raise SettingsError(f"--fault: write a name and a rate, as web_no_price=0.1, not `{setting}`.")
    return dict(setting.split("=", 1) for setting in given)


def _note_batch(until: datetime, rows: int) -> None:
    note(f"  simulated {rows:,} rows, up to {until:%Y-%m-%d %H:%M}")
