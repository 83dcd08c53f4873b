"""The commands that put a lake right."""

from functools import partial
from typing import Annotated

import typer

from retail_lake.cli.options import Config, Engine, Json, Lake, Landing, settings_from
from retail_lake.cli.running import run_and_report
from retail_lake.commands import repair

_FILE = "As reports name it, such as web/monday.csv, or its path from here."
File = Annotated[str, typer.Argument(help=_FILE)]


def replay(
    config: Config = None, landing: Landing = None, lake: Lake = None, engine: Engine = None, as_json: Json = False
) -> None:
    """Try the rejects again under today's settings."""
    raise typer.Exit(run_and_report(repair.replay, settings_from(config, landing, lake, engine), as_json))


def withdraw(
    file: Annotated[
        str, typer.Argument(help=f"{_FILE} A name that several files have had is refused with the choices.")
    ],
    latest: Annotated[bool, typer.Option("--latest", help="Of an overwritten file, only its last content.")] = False,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Take a file's rows out of silver and gold. Bronze keeps them."""
    action = partial(repair.withdraw, file=file, latest=latest)
    raise typer.Exit(run_and_report(action, settings_from(config, landing, lake, engine), as_json))


def reload(
    file: File,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Read a file again under today's settings."""
    action = partial(repair.reload, file=file)
    raise typer.Exit(run_and_report(action, settings_from(config, landing, lake, engine), as_json))


def rebuild(
    config: Config = None, landing: Landing = None, lake: Lake = None, engine: Engine = None, as_json: Json = False
) -> None:
    """Make silver and gold again from bronze, under today's settings."""
    raise typer.Exit(run_and_report(repair.rebuild, settings_from(config, landing, lake, engine), as_json))
