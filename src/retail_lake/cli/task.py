"""One task of a scheduler's job. It returns or raises, since Databricks takes any `sys.exit` for a failure.

The layers' tasks succeed whatever their alarms, so that one bad file holds up no other. They leave the alarms in the
lake for the last task, which fails on them as often as it is tried.
"""

import argparse
import json
from dataclasses import replace
from functools import partial
from typing import cast, get_args

from retail_lake import pipeline
from retail_lake.cli.output import say_json
from retail_lake.commands import upkeep
from retail_lake.config import Settings, load_settings
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.lakehouse.storage import Folder
from retail_lake.state.runs import Layer

LAYERS = get_args(Layer)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("retail-lake-task", description="Run one task of the pipeline's job.")
    parser.add_argument("task", choices=[*LAYERS, "alarms", "maintain", "smoke"])
    parser.add_argument("--config", metavar="FILE", help="the settings, which the other options beat")
    parser.add_argument("--catalog", metavar="NAME")
    parser.add_argument("--gold-schema", metavar="NAME", help="gives `schema_prefix`, which a bundle may have changed")
    parser.add_argument("--landing", metavar="DIR")
    parser.add_argument("--lake", metavar="DIR")
    return parser


def _prefix_of(gold_schema: str | None) -> str | None:
    if gold_schema is not None and not gold_schema.endswith("gold"):
        raise SettingsError(f"--gold-schema: the name must end in `gold`, and `{gold_schema}` does not.")
    return gold_schema and gold_schema.removesuffix("gold")


def _say_step(name: str, seconds: float | None) -> None:
    if seconds is not None:
        print(f"{name}: {seconds:.1f} s", flush=True)


def _alarm_files(settings: Settings) -> Folder:
    return Folder(settings.lake) / "_alarms"


def _build(settings: Settings, layer: Layer) -> None:
    report = pipeline.run(settings, only=layer, on_step=_say_step)
    _alarm_files(settings).write(f"{layer}.json", json.dumps(report.alarms).encode())
    # A job's log is no place for a check's rows.
    say_json(replace(report, checks=[replace(one, examples=[]) for one in report.checks]))


def _raise_alarms(settings: Settings) -> None:
    files = _alarm_files(settings)
    if missing := [layer for layer in LAYERS if not files.exists(f"{layer}.json")]:
        raise LakeError(f"The task `{missing[0]}` has not run in {settings.lake}. Run it before `alarms`.")
    if alarms := dict.fromkeys(alarm for layer in LAYERS for alarm in json.loads(files.read(f"{layer}.json"))):
        raise LakeError("\n".join(["The run is done, but needs attention.", *alarms]))
    print("Nothing needs attention.")


def parsed(arguments: list[str] | None) -> tuple[str, Settings]:
    given = _parser().parse_args(arguments)
    settings = load_settings(
        given.config,
        catalog=given.catalog,
        schema_prefix=_prefix_of(given.gold_schema),
        landing=given.landing,
        lake=given.lake,
    )
    return given.task, settings


def main(arguments: list[str] | None = None) -> None:
    task, settings = parsed(arguments)
    if task == "alarms":
        _raise_alarms(settings)
    elif task == "maintain":
        say_json(upkeep.maintain(settings, on_step=_say_step))
    elif task == "smoke":
        from retail_lake.cli.smoke import smoke  # Here, so that no other task pays for loading the simulators.

        smoke(settings, partial(print, flush=True))
    else:
        _build(settings, cast(Layer, task))
