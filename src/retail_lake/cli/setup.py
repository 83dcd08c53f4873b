"""Starting a new project."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from retail_lake.cli.output import say
from retail_lake.config import SETTINGS_FILE, load_settings
from retail_lake.lakehouse.errors import SettingsError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a commented settings file and the landing folders."""
    file = folder / SETTINGS_FILE
    if file.exists():
        raise SettingsError(f"{file} already exists, and was left as it is.")
    folder.mkdir(parents=True, exist_ok=True)
    file.write_bytes((files(__package__) / "starter" / SETTINGS_FILE).read_bytes())
    settings = load_settings(file)
    for feed in settings.feeds:
        Path(settings.landing, feed).mkdir(parents=True, exist_ok=True)
    say(f"Wrote {file}. Put your exports in the folders under {settings.landing}, and then:")
    say(f"  retail-lake run --config {file}", "bold")
