"""Starting a new project."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from retail_lake.cli.output import say
from retail_lake.config import SETTINGS_FILE, load_settings
from retail_lake.lakehouse.errors import SettingsError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a commented settings file, the landing folders, and an example table with its test."""
    file = folder / SETTINGS_FILE
    if file.exists():
        raise SettingsError(f"{file} already exists, and was left as it is.")
    folder.mkdir(parents=True, exist_ok=True)
    starter = files(__package__) / "starter"
    (folder / "tables").mkdir(exist_ok=True)
    for name in (SETTINGS_FILE, "tables/store_days.py", "tables/test_store_days.py"):
        if not (folder / name).exists():
            (folder / name).write_bytes(starter.joinpath(name).read_bytes())
    settings = load_settings(file)
    for feed in settings.feeds:
        Path(settings.landing, feed).mkdir(parents=True, exist_ok=True)
    say(f"Wrote {file}, and an example table in {settings.tables}.")
    say(f"Put your exports in the folders under {settings.landing}, and then:")
    say(f"  retail-lake run --config {file}", "bold")
