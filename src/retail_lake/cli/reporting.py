"""The week's trading pack."""

from pathlib import Path
from typing import Annotated

import typer

from retail_lake.cli.options import Config, Engine, Json, Lake, Landing, settings_from
from retail_lake.cli.output import say, say_json
from retail_lake.commands import pack


def report(
    week: Annotated[
        str | None, typer.Option(metavar="YEAR-Wnn", help="A fiscal week, as 2026-W07; by default the last whole one.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default trading-<week>.xlsx.")] = None,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Write a week's trading and the order list as an Excel workbook."""
    written = pack.report(settings_from(config, landing, lake, engine), week=week, out=out)
    if as_json:
        say_json(written)
        return
    say(f"Wrote {written.out}, for {written.week} ({written.first_day} to {written.last_day}).")
    if count := len(written.notes):
        say(f"Its Data sheet has {count:,} note{'s' * (count > 1)} on what is missing or rejected.")
