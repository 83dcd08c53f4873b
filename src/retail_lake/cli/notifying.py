"""The command that tries the notifications."""

from typing import Annotated

import typer

from retail_lake.audit.notifications import send_a_test
from retail_lake.cli.options import Config, Engine, Lake, Landing, settings_from
from retail_lake.cli.output import say
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.state.lake import open_lake


def notify(
    test: Annotated[bool, typer.Option("--test", help="Send a message to each URL.")] = False,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
) -> None:
    """Try the URLs to which runs send their notifications."""
    if not test:
        raise SettingsError("Runs send their own notifications. `retail-lake notify --test` tries the URLs.")
    send_a_test(open_lake(settings_from(config, landing, lake, engine)))
    say("Each URL took the test.")
