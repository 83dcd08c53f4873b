"""The `retail-lake` command: parse, call, print."""

import atexit
import gc
import os
import sys
from importlib import import_module

import typer

from retail_lake.cli.output import complain
from retail_lake.lakehouse.errors import TRACE_NOTE, LakeError, SettingsError, is_failure, one_line

# Each command's module, in the order of the help. Only the one that is called is loaded, to keep short commands short.
COMMANDS = {
    "init": "setup",
    "inspect": "inspecting",
    "run": "running",
    "status": "reading",
    "sql": "reading",
    "report": "reporting",
    "reconcile": "reconciling",
    "close": "reconciling",
    "serve": "serving",
    "rejects": "reading",
    "replay": "repair",
    "withdraw": "repair",
    "reload": "repair",
    "rebuild": "repair",
    "erase": "erasing",
    "check": "upkeep",
    "maintain": "upkeep",
    "notify": "notifying",
    "simulate": "simulating",
    "demo": "simulating",
    "live": "simulating",
}


def _app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(
        help="A lakehouse for retailers, in which every row is accounted for.",
        callback=lambda: None,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command()(getattr(import_module(f"{__name__}.{COMMANDS[name]}"), name))
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _app(arguments)(arguments, prog_name="retail-lake")
    except BaseException as error:
        if os.environ.get("RETAIL_LAKE_DEBUG") or not is_failure(error):
            raise
        said = one_line(error)
        is_enough = isinstance(error, LakeError) or TRACE_NOTE in said
        complain(said if is_enough else f"{said} (RETAIL_LAKE_DEBUG=1 shows the trace.)")
        sys.exit(2 if isinstance(error, SettingsError) else 1)


def program(arguments: list[str] | None = None) -> None:
    """`main`, where the process is ours alone. At its end, Python would take a quarter of a second to free it all."""
    atexit.register(gc.freeze)
    main(arguments)
