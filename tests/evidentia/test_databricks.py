"""The notebooks and the job, short of a workspace."""

import json
import runpy
import shlex
import sys
from types import SimpleNamespace

import pytest
import yaml
from deltalake import DeltaTable

from retail_lake.lakehouse.errors import LakeError
from tests.evidentia.lakes import by_id
from tests.platforms import bundle, serverless
from tests.platforms.servers import ROOT, connect_server, finished
from tests.postgres import execute

NOTEBOOKS = ROOT / "notebooks/evidentia"


def set_up(statements, files, **widgets):
    """Open-source Spark has no Volumes, so its statements are only gathered."""
    dbutils = SimpleNamespace(widgets=serverless.Widgets(widgets), fs=SimpleNamespace(ls=files.__getitem__))
    given = {"spark": SimpleNamespace(sql=statements.append), "dbutils": dbutils, "display": print}
    runpy.run_path(str(NOTEBOOKS / "01_set_up.py"), given)
    return statements


def test_landing_is_made_on_a_bucket_only_if_that_can_be_listed():
    assert set_up([], {})[:3] == [
        "CREATE SCHEMA IF NOT EXISTS `workspace`.`evidentia`",
        "CREATE VOLUME IF NOT EXISTS `workspace`.`evidentia`.landing",
        "CREATE VOLUME IF NOT EXISTS `workspace`.`evidentia`.work",
    ]
    made = set_up([], {"s3://b/it's/_manifests": ["one"]}, bucket="s3://b/it's", catalog="my-own")
    assert made[1] == r"CREATE EXTERNAL VOLUME IF NOT EXISTS `my-own`.`evidentia`.landing LOCATION 's3://b/it\'s'"
    with pytest.raises(LakeError, match=r"cannot list the snapshots in s3://b.*--target volume"):
        set_up(made := [], {}, bucket="s3://b")
    assert made == []


@pytest.mark.slow
def test_the_jobs_dbt_task_gives_the_profile_what_it_asks_for():
    from dbt.config.renderer import ProfileRenderer
    from dbt_common.context import set_invocation_context

    resources = bundle.resolved("prod", catalog="main", evidentia_warehouse_id="0123")
    task = resources["jobs"]["evidentia"]["tasks"][-1]["dbt_task"]
    [[*_, target, _, variables]] = map(shlex.split, task["commands"])
    file = ROOT / "conf" / task["project_directory"] / task["profiles_directory"] / "profiles.yml"
    set_invocation_context({"DBT_HOST": "host", "DBT_ACCESS_TOKEN": "made-up"})
    written = yaml.safe_load(file.read_text())["evidentia"]["outputs"][target]
    profile = ProfileRenderer(yaml.safe_load(variables)).render_data(written)
    found = [profile[name] for name in ("catalog", "schema", "http_path")]
    assert found == ["main", "evidentia_gold", "/sql/1.0/warehouses/0123"]


@pytest.mark.deploy
def test_the_notebook_and_then_the_job_build_a_catalog_within_the_limits_of_serverless(command, lake, url, tmp_path):
    command("seed")
    command("export")
    widgets = {"catalog": "spark_catalog", "volumes": str(lake)}
    [(_, function, arguments)] = bundle.commands(bundle.resolved("prod", catalog="spark_catalog"), "evidentia")
    with connect_server(tmp_path) as server:

        def run(*arguments):
            finished(
                [sys.executable, serverless.__file__, *arguments],
                tmp_path,
                SPARK_REMOTE=server,
                PYTHONPATH=f"{ROOT}:{ROOT}/src",
            )

        run("notebook", NOTEBOOKS / "02_silver.py", json.dumps(widgets), tmp_path / "shown.json")
        execute(url, "UPDATE claim_evidence SET result = 'better' WHERE id = 1")
        command("export")
        run("call", function, *arguments, f"--volumes={lake}")

    counts, [papers], [claims], rejects = json.loads((tmp_path / "shown.json").read_text())["shown"]
    assert [(row["rejected"], row["adds_up"]) for row in counts] == [(2, True), (0, True)]
    assert (papers, claims["rescaled"]) == ({"papers": 42, "is_deleted": 0, "is_duplicate": 2, "failed": 2}, 4)
    now_rejected = by_id(tmp_path, "warehouse/evidentia_silver.db/claims_rejects")
    assert now_rejected.keys() == {1, *(row["claim_id"] for row in rejects)}
    assert DeltaTable(tmp_path / "warehouse/evidentia.db/raw_papers").version() == 0
