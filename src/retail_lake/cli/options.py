"""The options that most commands share."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from retail_lake.config import SETTINGS_FILE, Settings, load_settings

# Seconds for which changed settings must stand before a command that runs on takes them.
SETTLING = 0.5

Config = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help=f"Settings; by default ./{SETTINGS_FILE}, if there is one."),
]
Landing = Annotated[str | None, typer.Option("--landing", metavar="DIR", help="Where the exports arrive.")]
Lake = Annotated[str | None, typer.Option("--lake", metavar="DIR", help="Where the tables are kept.")]
Engine = Annotated[str | None, typer.Option("--engine", metavar="NAME", help="What runs the transforms.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def settings_from(config: Path | None, landing: str | None, lake: str | None, engine: str | None) -> Settings:
    usual = Path(SETTINGS_FILE)
    return load_settings(config or (usual if usual.exists() else None), landing=landing, lake=lake, engine=engine)


def following(read: Callable[[], Settings]) -> Callable[[], Settings]:
    """For a command that runs on, the settings as they are now.

    While an editor saves the file it is empty, cut short or gone. That reads as good settings, for another lake.
    """
    taken = read()

    def reread() -> Settings:
        nonlocal taken
        seen = taken
        while (now := read()) != seen:
            seen = now
            time.sleep(SETTLING)
        taken = seen
        return seen

    return reread
