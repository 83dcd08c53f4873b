"""The command that erases a customer."""

import csv
import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from retail_lake.cli.options import Config, Engine, Json, Lake, Landing, settings_from
from retail_lake.cli.output import say, say_json, say_table
from retail_lake.cli.running import NEEDS_ATTENTION, note
from retail_lake.commands import erasure
from retail_lake.intake.formats.headers import match_key
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.state.erasures import Erasure

MOST_BYTES = 2**22
MOST_FILES_LISTED = 20
HEADERS = ("id", "customer", "customerid", "loyaltyid", "email")


def _ids_in(file: Path) -> list[str]:
    try:
        if file.stat().st_size > MOST_BYTES:
            raise SettingsError(f"--from: {file} is above the limit of {MOST_BYTES // 2**20} MiB.")
        text = file.read_text("utf-8-sig")
        if "\0" in text:
            raise UnicodeError
        lines = [[*filter(None, map(str.strip, fields))] for fields in csv.reader(io.StringIO(text))]
    except OSError as error:
        raise SettingsError(f"--from: cannot read {file}: {error.strerror}.") from error
    except (UnicodeError, csv.Error) as error:
        raise SettingsError(f"--from: save {file} as UTF-8 text, with an id on each line.") from error
    if wide := [number for number, fields in enumerate(lines, start=1) if fields[1:]]:
        raise SettingsError(f"--from: line {wide[0]} of {file} has several values. Give one id on each line.")
    ids = [fields[0] for fields in lines if fields]
    return ids[1:] if ids and match_key(ids[0]) in HEADERS else ids


def _say(found: Erasure, title: str, most_files: int | None = None) -> None:
    say(title, "bold")
    if found.rows:
        say_table(("Table", "Rows"), found.rows.items())
    if files := found.landing_files:
        say("\nThese are yours and are not changed, so they still hold the customer:", "yellow")
        say("\n".join(f"  {file}" for file in files[:most_files]))
        if most_files and files[most_files:]:
            say(f"  and {len(files) - most_files:,} more")
    for text in found.remaining:
        say(f"\n{text}", "yellow")
    for alarm in found.alarms:
        say(f"\n{alarm}", "red")


def _whom(found: Erasure) -> str:
    return f"{found.customers:,} customer{'s' * (found.customers != 1)}"


def _ask(found: Erasure) -> bool:
    _say(found, f"The lake holds these rows of {_whom(found)}.", MOST_FILES_LISTED)
    print("\nErasing cannot be undone, and ends time travel in every table. Erase? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def erase(
    customer_id: Annotated[
        str | None, typer.Argument(help="As the export has it, or an e-mail address where the feed keeps its hash.")
    ] = None,
    namespace: Annotated[str | None, typer.Option(metavar="NAME", help="Where the id is in several.")] = None,
    listed: Annotated[Path | None, typer.Option("--from", metavar="FILE", help="Many ids, one on each line.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only write what the lake holds on them, as JSON.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Erase a customer from the whole lake, for good. Their sales stay, as nobody's."""
    if (customer_id is None) == (listed is None):
        raise SettingsError("Give either a customer's id or --from FILE.")
    if as_json and not (yes or export):
        raise SettingsError("--json cannot ask, so add --yes.")
    found = erasure.erase(
        settings_from(config, landing, lake, engine),
        _ids_in(listed) if listed else [customer_id or ""],
        namespace=namespace,
        export=export,
        confirm=None if yes else _ask,
        on_step=lambda step, seconds: None if seconds is None else note(f"  {step:<24}{seconds:6.1f} s"),
    )
    if as_json:
        say_json(found)
    elif found.status == "erased":
        _say(found, f"\nReceipt {found.erasure_id}: {_whom(found)} erased at {found.erased_at:%Y-%m-%d %H:%M:%S} UTC.")
    elif found.status == "exported":
        _say(found, f"Wrote these rows of {_whom(found)} to {export}. Nothing was erased.")
    else:
        say("\nNothing was erased. --yes erases without asking.", "bold")
    raise typer.Exit(1 if found.status == "found" else NEEDS_ATTENTION if found.alarms else 0)
