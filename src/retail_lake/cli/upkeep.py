"""The commands that look after a lake."""

from typing import Annotated

import typer

from retail_lake.cli.options import Config, Engine, Json, Lake, Landing, settings_from
from retail_lake.cli.output import progress, say, say_json, say_table
from retail_lake.commands import upkeep
from retail_lake.lakehouse.tables.upkeep import USUAL_HOURS


def check(
    config: Config = None, landing: Landing = None, lake: Lake = None, engine: Engine = None, as_json: Json = False
) -> None:
    """Recount everything from bronze, and test keys, references and customers' histories."""
    with progress() as on_step:
        report = upkeep.check(settings_from(config, landing, lake, engine), on_step=on_step)
    if as_json:
        say_json(report)
    elif report.problems:
        for problem in report.problems:
            say(problem, "red")
        say("The lake is not sound. `retail-lake rebuild` makes silver and gold again from bronze.", "bold")
    else:
        say(f"The lake is sound: silver and gold follow from all {report.landed_rows:,} rows that landed.", "bold")
    raise typer.Exit(1 if report.problems else 0)


def maintain(
    keep_hours: Annotated[
        int, typer.Option(min=0, help="How long replaced files stay, for time travel.")
    ] = USUAL_HOURS,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Compact, checkpoint and vacuum each table, and clean the inbox."""
    with progress() as on_step:
        report = upkeep.maintain(settings_from(config, landing, lake, engine), keep_hours=keep_hours, on_step=on_step)
    if as_json:
        say_json(report)
        return
    rows = [(name, t.files_before, t.files_after, t.files_deleted) for name, t in report.tables.items()]
    say_table(("Table", "Live files before", "After", "Old files deleted"), rows)
    say(f"\nInbox files deleted, since bronze has their rows: {report.inbox_files_deleted:,}.")
