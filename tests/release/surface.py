"""The public interface, as a list of facts for each subject. This runs on the release's code and on today's.

The facts are worded so that an addition only adds some, and whatever could break a caller takes one away. So all the
required arguments make one fact, as do all the types of a result's field, but each type that an input takes is its own.
"""

import argparse
import inspect
import json
import pkgutil
import tomllib
from pathlib import Path
from typing import Literal, get_args, get_origin
from unittest import mock

import typer
from pydantic import TypeAdapter

import retail_lake
from tests.release import figures

NAMES = {
    "retail_lake": (
        *("LakeError", "Settings", "SettingsError", "check", "inspect", "load_settings", "maintain", "rebuild"),
        *("reconcile", "rejects", "reload", "replay", "run", "set_up", "sql", "status", "withdraw"),
    ),
    "retail_lake.simulate": ("simulate", "recorded_truth"),
    "retail_lake.serve": ("serving", "Server.refresh", "Server.wait"),
    "retail_lake.intake.exporter": ("export",),
    "retail_lake.intake.targets": ("FolderTarget", "FolderTarget.put", "VolumeTarget", "VolumeTarget.put"),
    "retail_lake.intake.snapshots": ("Snapshot", "snapshots_due"),
    "retail_lake.lakehouse.mirror": (
        *("Mirror", "Mirror.follow", "match_whole"),
        *("SnapshotLog", "SnapshotLog.taken", "SnapshotLog.add"),
    ),
    "retail_lake.lakehouse.dbt_project": ("DbtProject", "DbtProject.build", "DbtProject.command"),
    "evidentia_lake.pipeline": ("build_silver",),
    "evidentia_lake.lake": ("in_folder", "in_catalog"),
}
LIMITS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def _requires(names):
    return f"requires {' '.join(sorted(names)) or 'nothing'}"


def signature(function):
    if isinstance(function, type) and issubclass(function, Exception):
        yield from (f"subclasses {base.__name__}" for base in function.__mro__[1:-2])
        return
    parameters = inspect.signature(function).parameters.values()
    yield _requires(one.name for one in parameters if one.default is one.empty and one.kind is not one.VAR_KEYWORD)
    for place, one in enumerate(parameters):
        yield str(one.replace(annotation=one.empty))
        if one.kind is one.POSITIONAL_OR_KEYWORD:
            yield f"{one.name} is argument {place}"


def functions():
    for module, names in NAMES.items():
        for name in names:
            yield f"{module}.{name}", signature(pkgutil.resolve_name(f"{module}:{name}"))


def _alternatives(schema, document):
    if "$ref" in schema:
        for part in schema["$ref"].split("/")[1:]:
            schema = (document if "$ref" in schema else schema)[part]
        return _alternatives(schema, document)
    return [one for part in schema["anyOf"] for one in _alternatives(part, document)] if "anyOf" in schema else [schema]


def _fields(schema, document, path="", *, is_input=False):
    """The facts of a JSON schema."""
    alternatives = _alternatives(schema, document)
    types = sorted({one.get("format") or one.get("type", "any") for one in alternatives})
    if path:
        yield from (f"{path} {name}" for name in (types if is_input else ["|".join(types)]))
    if is_input and schema.get("default") is not None:
        yield f"{path} defaults to {json.dumps(schema['default'])}"
    for one in alternatives:
        yield from (f"{path} may be {value}" for value in one.get("enum", ()))
        yield from (f"{path} {limit} {one[limit]:.0f}" for limit in LIMITS if is_input and limit in one)
        parts = {f"{path}.{name}".lstrip("."): part for name, part in one.get("properties", {}).items()}
        parts |= {f"{path}[]": one[key] for key in ("items", "additionalProperties") if isinstance(one.get(key), dict)}
        for inner, part in parts.items():
            yield from _fields(part, document, inner, is_input=is_input)


def results(by_function):
    for name, result in by_function.items():
        kind = list[type(result[0])] if isinstance(result, list) else type(result)
        schema = TypeAdapter(kind).json_schema(mode="serialization")
        yield f"the result of {name}", _fields(schema, schema)


def settings():
    schema = retail_lake.Settings.model_json_schema()
    yield "settings", _fields(schema, schema, is_input=True)
    feeds = retail_lake.Settings.model_validate({}).model_dump(mode="json")["feeds"]
    for name, feed in feeds.items():
        yield f"the defaults of the feed {name}", (f"{key}={json.dumps(value)}" for key, value in feed.items())


class _Parsing(BaseException):
    """Carries a parser out of the `main` that made it."""


def _parser_of(main):
    def stop(parser, *_, **__):
        raise _Parsing(parser)

    with mock.patch.object(typer.Typer, "__call__", stop), mock.patch("argparse.ArgumentParser.parse_args", stop):
        try:
            main([])
        except _Parsing as parsing:
            return parsing.args[0]
    raise AssertionError(f"{main} parses no arguments.")


def _flag(names, default, choices, *traits):
    for name in names:
        yield " ".join([name, *traits, *([] if default is None else [f"defaults to {default}"])])
        yield from (f"{name} may be {choice}" for choice in choices or ())


def _typer_flags(command):
    yield _requires(one.opts[0] for one in command.params if one.required)
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for one in command.params:
        names = [f"argument {arguments.index(one)}"] if one in arguments else [*one.opts, *one.secondary_opts]
        traits = [*["repeated"] * one.multiple, *[f"or ${one.envvar}"] * bool(one.envvar)]
        kind = one.type_descriptor.annotation
        yield from _flag(names, one.default, get_args(kind) if get_origin(kind) is Literal else (), *traits)


def _argparse_flags(parser):
    actions = [one for one in parser._actions if one.dest != "help"]
    yield _requires(one.dest for one in actions if one.required)
    for one in actions:
        yield from _flag(one.option_strings or [one.dest], one.default, one.choices)


def commands():
    project = tomllib.loads((Path(retail_lake.__file__).parents[2] / "pyproject.toml").read_text())["project"]
    yield "extras", project["optional-dependencies"]
    for script, entry_point in project["scripts"].items():
        parser = _parser_of(pkgutil.resolve_name(entry_point))
        if isinstance(parser, argparse.ArgumentParser):
            yield script, _argparse_flags(parser)
        else:
            for name, command in typer.main.get_command(parser).commands.items():
                yield f"{script} {name}", _typer_flags(command)


def _operation(operation, document):
    parameters = operation.get("parameters", ())
    yield _requires(one["name"] for one in parameters if one["required"])
    for one in parameters:
        yield from _fields(one["schema"], document, f"?{one['name']}", is_input=True)
    for status, response in operation["responses"].items():
        for media_type, content in response.get("content", {}).items() if status.startswith("2") else ():
            yield f"answers {status} with {media_type}"
            yield from _fields(content["schema"], document)


def routes(lake):
    with figures.client_of(lake) as client:
        document = client.get("/openapi.json").json()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield f"{method.upper()} {path}", _operation(operation, document)


def columns(lake):
    """A preset decides which of its vendor's columns bronze keeps, so those are left out."""
    found = retail_lake.sql(
        lake,
        "SELECT table_name, list(column_name || ' ' || data_type ORDER BY ordinal_position) AS columns "
        "FROM information_schema.columns WHERE table_schema = 'main' AND table_name <> 'bronze_shopify' "
        "GROUP BY ALL ORDER BY table_name",
    )
    for row in found.to_pylist():
        yield f"the columns of {row['table_name']}", row["columns"]
    yield "the columns from rejects()", [f"{field.name} {field.type}" for field in retail_lake.rejects(lake).schema]


def surface(lake, results_by_function):
    """`lake` is the settings of a lake that has the story's files."""
    parts = {
        "functions": functions(),
        "results": results(results_by_function),
        "settings": settings(),
        "commands": commands(),
        "routes": routes(lake),
        "columns": columns(lake),
    }
    return {part: {subject: [*dict.fromkeys(facts)] for subject, facts in found} for part, found in parts.items()}
