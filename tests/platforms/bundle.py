"""Reading the Asset Bundle as Databricks' CLI and scheduler would, as far as this bundle needs."""

import re
import tomllib
from functools import reduce
from graphlib import TopologicalSorter

import yaml

from tests.platforms.servers import ROOT

REFERENCE = re.compile(r"\$\{([^}]+)\}")
USER = {"userName": "pat@example.com", "short_name": "pat"}
ENTRY_POINTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]


def _merged(base, more):
    if not (isinstance(base, dict) and isinstance(more, dict)):
        return more
    return {**base, **{key: _merged(base.get(key), value) for key, value in more.items()}}


def files():
    main = ROOT / "databricks.yml"
    return [main, *(file for glob in yaml.safe_load(main.read_text())["include"] for file in sorted(ROOT.glob(glob)))]


def written():
    return reduce(_merged, (yaml.safe_load(file.read_text()) for file in files()))


def resolved(target, part="resources", **variables):
    """A part of the target with every `${...}` filled in; an unknown one is a KeyError. The workspace is ROOT."""
    bundle = written()
    bundle = _merged(bundle, bundle.pop("targets")[target])
    assert variables.keys() <= bundle["variables"].keys()
    values = {name: v.get("default") if isinstance(v, dict) else v for name, v in bundle["variables"].items()}
    resources = bundle["resources"]
    if bundle["mode"] == "development":
        for schema in resources["schemas"].values():
            schema["name"] = f"dev_{USER['short_name']}_{schema['name']}"
    ids = {"jobs": {key: {"id": number} for number, key in enumerate(resources["jobs"], 1)}}
    known = {
        "var": values | variables,
        "bundle": {**bundle["bundle"], "target": target},
        "workspace": {"current_user": USER, "file_path": str(ROOT)},
        "resources": _merged(resources, ids),
    }

    def value_of(reference):
        found = reduce(lambda within, key: within[key], reference[1].split("."), known)
        assert found is not None, f"{reference[0]} has no value"
        return str(filled(found))

    def filled(node):
        # A variable that is the whole of a value keeps its type.
        if isinstance(node, str) and isinstance(number := known["var"].get(node[len("${var.") : -1]), int):
            return number
        if isinstance(node, dict):
            return {key: filled(value) for key, value in node.items()}
        if isinstance(node, list):
            return [*map(filled, node)]
        return REFERENCE.sub(value_of, node) if isinstance(node, str) else node

    return filled(bundle[part])


def commands(resources, job_key, **parameters):
    """What a run of the job does, in order, as (task, `module:function`, arguments)."""
    job = resources["jobs"][job_key]
    defaults = {parameter["name"]: parameter["default"] for parameter in job.get("parameters", ())}
    assert parameters.keys() <= defaults.keys()
    dynamic = {f"job.parameters.{name}": value for name, value in (defaults | parameters).items()}
    tasks = {task["task_key"]: task for task in job["tasks"]}
    needs = {key: {need["task_key"] for need in task.get("depends_on", ())} for key, task in tasks.items()}
    outcomes = {}

    def filled(text, key):
        return re.sub(r"\{\{(.+?)\}\}", lambda found: (dynamic | {"task.name": key})[found[1]], text)

    for key in TopologicalSorter(needs).static_order():
        task = tasks[key]
        if any(outcomes.get(need["task_key"]) != need.get("outcome", "done") for need in task.get("depends_on", ())):
            continue
        outcomes[key] = "done"
        if condition := task.get("condition_task"):
            assert condition["op"] == "EQUAL_TO"
            outcomes[key] = str(filled(condition["left"], key) == filled(condition["right"], key)).lower()
        elif other := task.get("run_job_task"):
            other_key = [*resources["jobs"]][int(other["job_id"]) - 1]
            yield from commands(resources, other_key, **other.get("job_parameters", {}))
        elif "dbt_task" not in task:
            wheel = task["python_wheel_task"]
            yield key, ENTRY_POINTS[wheel["entry_point"]], [filled(word, key) for word in wheel.get("parameters", ())]
