"""Serving a lake."""

import signal
from functools import partial
from typing import Annotated

import typer

from retail_lake.cli.options import Config, Engine, Lake, Landing, following, settings_from
from retail_lake.cli.output import say
from retail_lake.lakehouse.errors import LakeError


def serve(
    host: Annotated[str, typer.Option(help="Any but loopback needs RETAIL_LAKE_TOKEN to be set.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="0 picks a free one.")] = 8000,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
) -> None:
    """Serve the dashboard and the API, until Ctrl-C."""
    # Imported here so that `--help` does not pay for loading FastAPI.
    from retail_lake.serve import serving

    reread = following(partial(settings_from, config, landing, lake, engine))
    settings = reread()
    # A service manager's stop is taken as Ctrl-C, so that a running sync is stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serving(settings, host, port, reread=reread) as server:
        say(f"Serving {settings.lake} at {server.url} (Ctrl-C stops it)", "bold")
        server.wait()
        if not server.is_alive:
            raise LakeError(f"The server at {server.url} stopped by itself; the error above says why.")
