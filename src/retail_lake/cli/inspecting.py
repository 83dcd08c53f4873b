"""The command that looks at a file, or at a folder of them."""

from pathlib import Path
from textwrap import shorten
from typing import Annotated

import typer

from retail_lake.cli.options import Config, Engine, Json, Lake, Landing, settings_from
from retail_lake.cli.output import say, say_json, say_table
from retail_lake.commands import inspection
from retail_lake.config import SETTINGS_FILE

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def inspect(
    file: Annotated[Path, typer.Argument(metavar="FILE_OR_FOLDER")],
    feed: Annotated[
        str | None, typer.Option(help="By default the one whose folder it is in, or that fits best.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Try this one, such as cp1252, in place of the feed's.")] = None,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Show how a file would be read, what is missing or ambiguous, and the settings to paste.

    Of a folder, it tells which file is which, tests keys and joins, and prints one settings file.
    """
    found = inspection.inspect(file, settings_from(config, landing, lake, engine), feed=feed, encoding=encoding)
    if as_json:
        say_json(found)
        return
    for one in found.files:
        _say_findings(one)
        say()
    _say_findings(found)
    if found.files and found.settings:
        say(
            f"\nNothing was changed. Check this and save it as {SETTINGS_FILE}; a commented line is yours to decide.\n",
            "bold",
        )
        say(found.settings.rstrip())
    elif found.settings:
        say("\nNothing was changed. Check these settings and paste them; a commented one is yours to decide.\n", "bold")
        say(found.settings.rstrip())
    elif not found.findings:
        verdict = "Nothing is amiss in what was tested" if found.not_tested else "It needs no more settings"
        say(f"{verdict}. Put it with the files of the feed {found.feed}.", "bold")


def _say_findings(found: inspection.OfATable) -> None:
    if found.columns or found.missing:
        _say_reading(found)
    elif found.feed:
        say(f"{found.file}: {found.kind}", "bold")
    for finding in found.findings:
        say(f"- {finding}", "yellow")
    if found.not_tested:
        say(f"- Not tested: {'; '.join(found.not_tested)}. After a run, see `rejects` and `reconcile`.")


def _say_reading(found: inspection.OfATable) -> None:
    rows = f"{'' if found.is_whole else 'the first '}{found.rows_read:,} row{'s' * (found.rows_read != 1)}"
    split = f", split on {SEPARATORS[found.separator]}" if found.separator else ""
    kind = f" (of the kind {found.kind})" if found.kind != found.feed else ""
    say(f"{found.file}: {rows}{split}, as the feed {found.feed}{kind}\n", "bold")
    columns = [(c.name, shorten(c.read_from, 60), (c.example or "")[:40]) for c in found.columns]
    say_table(("Our column", "From", "For example"), [*columns, *((name, "(missing)", "") for name in found.missing)])
    if found.unused:
        say(f"\nNot used: {', '.join(found.unused)}.", "dim")
    say()
