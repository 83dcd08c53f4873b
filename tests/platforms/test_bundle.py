"""The Asset Bundle, short of a workspace. test_serverless.py runs its tasks."""

import tomllib
from fnmatch import fnmatch
from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml
from databricks.bundles.jobs import Job
from databricks.bundles.schemas import Schema
from databricks.bundles.volumes import Volume

import retail_lake
from retail_lake.cli import task
from retail_lake.state.lake import LAYERS
from tests.platforms import bundle
from tests.platforms.servers import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PREFIXES = {"dev": "dev_pat_retail_", "prod": "retail_"}


@pytest.fixture(params=PREFIXES)
def target(request):
    return request.param


def test_every_resource_is_valid_and_every_job_serverless_with_someone_to_tell(target):
    resources = bundle.resolved(target)
    assert bundle.written()["targets"].keys() == PREFIXES.keys()
    kinds = {"jobs": Job, "schemas": Schema, "volumes": Volume}
    made = {kind: [*map(kinds[kind].from_dict, found.values())] for kind, found in resources.items()}
    assert {volume.schema_name for volume in made["volumes"]} <= {schema.name for schema in made["schemas"]}
    for key, job in zip(resources["jobs"], made["jobs"], strict=True):
        assert (job.max_concurrent_runs, job.job_clusters) == (1, [])
        assert job.email_notifications.on_failure == [bundle.USER["userName"]]
        environments = {environment.environment_key for environment in job.environments}
        assert {step.environment_key for step in job.tasks if step.python_wheel_task or step.dbt_task} == environments
        assert {callable(resolve_name(function)) for _, function, _ in bundle.commands(resources, key)} == {True}


def test_each_environment_installs_the_wheel_that_the_bundle_builds():
    build = bundle.written()["artifacts"]["wheel"]["build"].split()
    name = PROJECT["name"].replace("-", "_")
    wheel = ROOT / build[build.index("--wheel-dir") + 1] / f"{name}-{PROJECT['version']}-py3-none-any.whl"
    jobs = [
        (file, job)
        for file in bundle.files()
        for job in yaml.safe_load(file.read_text()).get("resources", {}).get("jobs", {}).values()
        if "environments" in job
    ]
    assert jobs
    for file, job in jobs:
        for environment in (found for found in job["environments"] if found["environment_key"] != "dbt"):
            paths = [(file.parent / path).resolve() for path in environment["spec"]["dependencies"]]
            assert any(fnmatch(str(wheel), str(path)) for path in paths)
        assert {step["python_wheel_task"]["package_name"] for step in job["tasks"] if "python_wheel_task" in step} == {
            name
        }


def test_maintenance_is_a_run_of_the_one_job_that_writes(target):
    resources = bundle.resolved(target)
    assert [name for name, *_ in bundle.commands(resources, "retail")] == ["bronze", "silver", "gold", "alarms"]
    assert [name for name, *_ in bundle.commands(resources, "retail_maintenance")] == ["maintain"]
    assert [[*step] for step in resources["jobs"]["retail_maintenance"]["tasks"]] == [["task_key", "run_job_task"]]
    assert resources["jobs"]["retail"]["queue"]["enabled"]
    for key in ("retail", "retail_maintenance"):
        assert len(resources["jobs"][key].keys() & {"schedule", "trigger"}) == 1


def test_the_tasks_use_the_schemas_and_volumes_that_the_bundle_makes(target):
    resources = bundle.resolved(target, catalog="shop")
    [(_, _, arguments)] = bundle.commands(resources, "retail_maintenance")
    _, settings = task.parsed(arguments)

    assert (settings.catalog, settings.schema_prefix) == ("shop", PREFIXES[target])
    for layer, comment in LAYERS.items():
        schema = resources["schemas"][layer]
        assert (schema["catalog_name"], schema["name"], schema["comment"]) == (
            "shop",
            PREFIXES[target] + layer,
            comment,
        )
    volumes = {
        key: "/Volumes/{catalog_name}/{schema_name}/{name}".format(**v) for key, v in resources["volumes"].items()
    }
    assert settings.landing == volumes["landing"]
    assert Path(settings.lake).is_relative_to(volumes["lake"])
    if trigger := resources["jobs"]["retail"].get("trigger"):
        assert trigger["file_arrival"]["url"] == f"{settings.landing}/"


def test_production_cannot_be_destroyed_by_accident():
    resources = bundle.resolved("prod")
    stores = [*resources["schemas"].values(), *resources["volumes"].values()]
    assert [store["name"] for store in stores if not store.get("lifecycle", {}).get("prevent_destroy")] == []


def test_production_is_one_deployment_and_analysts_read_only_gold():
    team = {"service_principal": "robot", "engineers": "data", "analysts": "bi"}
    assert bundle.resolved("prod", "workspace") == {"root_path": "/Workspace/Production/retail-lake"}
    assert bundle.resolved("prod", "run_as", **team) == {"service_principal_name": "robot"}
    assert {"group_name": "data", "level": "CAN_MANAGE"} in bundle.resolved("prod", "permissions", **team)
    resources = bundle.resolved("prod", **team)
    granted = {
        (grant["principal"], key): {*grant["privileges"]}
        for key, store in (resources["schemas"] | resources["volumes"]).items()
        for grant in store["grants"]
    }
    assert {key: held for (who, key), held in granted.items() if who == "bi"} == {"gold": {"USE_SCHEMA", "SELECT"}}
    assert all({"CREATE_TABLE", "MODIFY"} < granted["robot", layer] for layer in LAYERS)
    assert ("WRITE_VOLUME" in granted["robot", "lake"], granted["robot", "landing"]) == (True, {"READ_VOLUME"})


def test_a_job_with_work_to_do_is_standard_and_warns_before_it_times_out(target):
    for job in (job for job in map(Job.from_dict, bundle.resolved(target)["jobs"].values()) if job.environments):
        [rule] = job.health.rules
        assert (job.performance_target.value, rule.value < job.timeout_seconds) == ("STANDARD", True)
        assert job.email_notifications.on_duration_warning_threshold_exceeded == [bundle.USER["userName"]]


def test_evidentias_development_job_stays_paused_and_off_productions_schema():
    for name, status, schema in (("dev", "PAUSED", "dev_pat_evidentia"), ("prod", "UNPAUSED", "evidentia")):
        resources = bundle.resolved(name, evidentia_pause_status="UNPAUSED")
        [(_, _, arguments)] = bundle.commands(resources, "evidentia")
        assert (resources["jobs"]["evidentia"]["schedule"]["pause_status"], arguments[1]) == (
            status,
            f"--schema={schema}",
        )


def test_the_last_task_fails_on_whatever_gives_exit_status_3_and_only_until_it_is_mended(shop):
    def run_job():
        for name in ("bronze", "silver", "gold", "alarms"):
            task.main([name, "--config", shop.config])

    with pytest.raises(retail_lake.LakeError, match="`bronze` has not run"):
        task.main(["alarms", "--config", shop.config])
    shop.configure("pos", expect_every="0.001s")
    shop.land("web/orders.csv", "1,A,1,2026-01-05,2,7,UK,York", "2,A,1,2026-01-05,free,7,UK,York")
    shop.land("web/other.csv", "1", header="Nothing,That,We,Know")
    with pytest.raises(retail_lake.LakeError, match=r"(?s)Refused web/other.csv.*pos: no rows.*web: 50% of the new"):
        run_job()
    assert shop.counts("web") == (2, 1, 0, 1)

    shop.configure("pos", expect_every=None)
    (shop.landing / "web/other.csv").unlink()
    run_job()


def test_a_gold_schema_must_say_the_prefix():
    with pytest.raises(retail_lake.SettingsError, match="must end in `gold`"):
        task.main(["gold", "--gold-schema", "reports"])
