"""One lake's life in a catalog, through a real Spark Connect server and within the limits of serverless compute.

The notebooks load it, the bundle's jobs add to it, and a laptop reads it. A lake in a folder, on Sail, takes the same
files and says what is right. No client process has Java.
"""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import httpx
import pytest
from deltalake import DeltaTable

import retail_lake
from retail_lake.kpis import VIEWS
from retail_lake.serve import serving
from retail_lake.serve.routes import ROUTES
from retail_lake.simulate import recorded_truth, simulate
from tests import own_tables
from tests.platforms import bundle
from tests.platforms.servers import HOST, ROOT, connect_server, finished, free_port, listening
from tests.shop import BUSINESS_TABLES, LINEAGE, Shop

pytestmark = pytest.mark.slow

SERVERLESS = (sys.executable, Path(__file__).with_name("serverless.py"))
CLI = (*SERVERLESS, "call", "retail_lake.cli:main")
PREFIX = "dev_pat_retail_"
# These differ between any two lakes.
OF_THE_RUNS = {"run_id", "runs", "published_at", "last_loaded_at", "freshness"}


@dataclass
class Workspace:
    root: Path
    variables: dict[str, str]
    twin: Shop
    shown: dict[str, list] = field(default_factory=dict)

    def run(self, *command, status=0):
        return finished(command, self.root / "elsewhere", status, **self.variables)

    def run_job(self, key):
        """Gives what a task that must fail has said."""
        places = {"retail_landing": self.twin.landing, "retail_lake": self.root / "volume"}
        places["retail_settings"] = self.twin.root / "job.yml"
        said = None
        for name, function, arguments in bundle.commands(
            bundle.resolved("dev", catalog="spark_catalog", **places), key
        ):
            said = self.run(*SERVERLESS, "call", function, *arguments, status=int(name == "alarms")).stderr
        return said

    def table(self, name):
        return DeltaTable(self.root / f"warehouse/{PREFIX}{name.replace('/', '.db/')}")

    def assert_equals_twin(self, *own):
        self.twin.run()
        compared = (*BUSINESS_TABLES, "category_days", *own)
        twins = {name: table for name, table in self.twin.delta_tables().items() if name.endswith(compared)}
        assert len(twins) >= len(compared)
        for name, twin in twins.items():
            if not name.startswith("bronze/"):
                assert _rows(self.table(name)) == _rows(twin), name


def _rows(table):
    rows = table.to_pyarrow_dataset().to_table().to_pylist()
    return sorted(({k: v for k, v in sorted(row.items()) if k not in LINEAGE} for row in rows), key=repr)


def _comparable(answer):
    if isinstance(answer, dict):
        return {key: _comparable(value) for key, value in answer.items() if key not in OF_THE_RUNS}
    if isinstance(answer, list):
        return [*map(_comparable, answer)]
    return float(f"{answer:.9g}") if isinstance(answer, float) else answer


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    root = tmp_path_factory.mktemp("workspace")
    (root / "elsewhere").mkdir()
    with connect_server(root) as url:
        yield Workspace(root, {"SPARK_REMOTE": url, "JAVA_HOME": root / "no-java"}, Shop(root / "twin"))


@pytest.fixture(scope="module")
def after_notebooks(workspace):
    """They run from a copy of the checkout, which only they can have put on the path."""
    folder = workspace.root / "Git folder"
    for name in ("src", "notebooks"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "pyproject.toml", folder)
    widgets = {"catalog": "spark_catalog", "schema_prefix": PREFIX, "rows": "800"}
    widgets |= {"landing": str(workspace.twin.landing), "lake": str(workspace.root / "volume")}
    for notebook in sorted((folder / "notebooks").glob("[0-9]*.py")):
        workspace.run(*SERVERLESS, "notebook", notebook, json.dumps(widgets), workspace.root / "output.json")
        output = json.loads((workspace.root / "output.json").read_text())
        assert (output["source"], output["restarts"]) == (str(folder / "src/retail_lake/__init__.py"), 0)
        workspace.shown[notebook.stem[3:]] = output["shown"]
    workspace.twin.options["tables"] = str(shutil.copytree(ROOT / "notebooks/tables", workspace.twin.root / "tables"))
    workspace.assert_equals_twin()
    workspace.truth = recorded_truth(workspace.twin.settings)
    return workspace


@pytest.fixture(scope="module")
def after_job(after_notebooks):
    """More trading, a corrected price, a customer who has moved, a file that is refused, and more own tables."""
    workspace, twin = after_notebooks, after_notebooks.twin
    simulate(twin.settings, rows=100)
    [line] = twin.rows(
        "SELECT concat_ws(',', invoice_id, product_id, quantity, sold_at, unit_price + 1, customer_id, 'Peru', 'Lima') "
        "FROM sales WHERE feed = 'web' AND customer_id IS NOT NULL AND NOT is_return ORDER BY sold_at LIMIT 1"
    )
    twin.land("web/correction.csv", line)
    twin.land("web/other.csv", "1", header="Nothing,That,We,Know")
    own_tables.declare(twin)
    (twin.root / "job.yml").write_text("tables: tables")
    workspace.last_task_said = workspace.run_job("retail")
    workspace.assert_equals_twin(*own_tables.NAMES)
    return workspace


@pytest.fixture(scope="module")
def laptop(after_job):
    """The options of a command that can reach Spark Connect, and none of the lake's files."""
    volumes = f"/Volumes/spark_catalog/{PREFIX}ops"
    settings = {"catalog": "spark_catalog", "schema_prefix": PREFIX, "lake": f"{volumes}/lake/retail"}
    file = after_job.root / "laptop.yml"
    folders = {"landing": f"{volumes}/landing", "views": "views", "tables": after_job.twin.settings.tables}
    file.write_text(json.dumps(settings | folders))
    (after_job.root / "views").mkdir()
    (after_job.root / "views/orders_by.sql").write_text("SELECT channel, orders FROM kpi_channels;")
    return "--config", file


def test_what_serverless_forbids_does_raise_here(workspace):
    held = workspace.run(*SERVERLESS, "call", "limits").stdout.split()
    assert held == ["cache", "persist", "checkpoint", "localCheckpoint", "setting", "SET", "builder", "stream"]


def test_the_notebooks_reach_the_gold_that_the_simulator_counted(after_notebooks):
    shown, truth = after_notebooks.shown, after_notebooks.truth
    assert [*shown] == ["set_up", "simulate", "bronze", "silver", "gold", "maintain", "kpi_tour", "own_table"]
    assert [reach["problem"] for reach in shown["set_up"][0]] == ["none"] * 6
    counts = [{"feed": feed, **found.model_dump(exclude={"reject_reasons"})} for feed, found in truth.feeds.items()]
    assert shown["silver"][0] == shown["gold"][0] == counts
    assert len(shown["gold"][1]) == sum(found.rejected for found in truth.feeds.values())
    assert {table["files_after"] for table in shown["maintain"][0]} <= {0, 1}
    assert Decimal(shown["kpi_tour"][0][0]["total_revenue"]) == truth.net_revenue
    assert all(shown["kpi_tour"])


def test_a_notebook_shows_transforms_and_then_an_own_table(after_notebooks):
    accepted, rejected, tried, published = after_notebooks.shown["own_table"]
    assert [(row["invoice"], row["paid"], row["fiscal_week"]) for row in accepted] == [("17850", "1234.5000", 1)]
    assert sorted(row["reasons"] for row in rejected) == [["no_amount"], ["no_date"]]
    assert len(tried) == 10
    assert sum(Decimal(row["net_revenue"]) for row in published) == after_notebooks.truth.net_revenue


def test_the_job_publishes_and_then_fails_its_last_task_for_a_refused_file(after_job):
    assert "The run is done, but needs attention.\nRefused web/other.csv" in after_job.last_task_said
    assert "MERGE" in {commit["operation"] for commit in after_job.table("gold/dim_customer").history()}
    assert "MERGE" in {commit["operation"] for commit in after_job.table("gold/category_days").history()}
    assert after_job.twin.rows("SELECT count(*) FROM duplicates WHERE feed = 'web' AND reason = 'replaced'") == [1]


def test_tables_are_managed_open_and_commented(after_job):
    for name in after_job.twin.delta_tables():
        table = after_job.table(name)
        assert table.protocol().min_reader_version == 1
        assert table.metadata().configuration["delta.enableDeletionVectors"] == "false"
        assert table.metadata().description.startswith("One row per"), name
        if not name.endswith(("category_days", *own_tables.NAMES)):
            assert [column.name for column in table.schema().fields if not column.metadata.get("comment")] == []
    assert [*(after_job.root / "volume").rglob("_delta_log")] == []


def test_a_laptop_has_status_and_sql(after_job, laptop):
    status, twin = json.loads(after_job.run(*CLI, "status", "--json", *laptop).stdout), after_job.twin
    assert (status["waiting"], status["last_landed_at"].keys()) == ({}, status["feeds"].keys())
    assert status["tables"] == retail_lake.status(twin.settings).tables
    assert status["feeds"]["web"]["accepted"] == twin.counts("web")[1]

    query = "SELECT channel, orders FROM kpi_channels ORDER BY channel"
    answer = json.loads(after_job.run(*CLI, "sql", "FROM orders_by ORDER BY 1", "--json", *laptop).stdout)
    assert answer == retail_lake.sql(twin.settings, query).to_pylist()
    assert "start its job on Databricks" in after_job.run(*CLI, "run", *laptop, status=1).stderr


@pytest.mark.parametrize(
    "main",
    ["retail_lake.cli:main", pytest.param("as_if_large", marks=pytest.mark.deploy)],
    ids=["from_a_copy", "from_spark"],
)
def test_a_laptop_serves_the_same_answers_as_a_folder_lake(after_job, laptop, main):
    port, log = free_port(), after_job.root / "serve.log"
    with (
        listening([*SERVERLESS, "call", main, "serve", "--port", port, *laptop], port, log, **after_job.variables),
        serving(after_job.twin.settings, port=0) as twin,
        httpx.Client(timeout=600, trust_env=False) as client,
    ):
        paths = [*ROUTES, "/api/kpi/summary?channel=web&from=2026-06-01"]
        with ThreadPoolExecutor(3) as pool:
            answers = pool.map(lambda path: client.get(f"http://{HOST}:{port}{path}"), paths)
        for path, answer in zip(paths, answers, strict=True):
            assert answer.status_code == 200, answer.text
            assert _comparable(answer.json()) == _comparable(client.get(twin.url + path).json()), path


def test_a_reader_outlives_its_session(after_job, laptop):
    code = (
        "import sys, retail_lake.state.lake as lake, retail_lake as r\n"
        "tables = lake.open_lake(r.load_settings(sys.argv[1])).tables\n"
        "for _ in range(2):\n"
        "    print(tables.exists('ops/runs'), tables.spark.session_id)\n"
        "    tables.spark.client.release_session()"
    )
    first, second = map(str.split, after_job.run(sys.executable, "-c", code, laptop[1]).stdout.splitlines())
    assert (first[0], second[0]) == ("True", "True")
    assert first[1] != second[1]


def test_the_maintenance_job_compacts_and_changes_no_row(after_job):
    assert len(after_job.table("bronze/web").file_uris()) > 1
    after_job.run_job("retail_maintenance")
    assert len(after_job.table("bronze/web").file_uris()) == 1
    after_job.assert_equals_twin()


def test_a_quiet_month_does_not_put_the_published_run_out_of_reach(after_job, laptop):
    """Delta dates a commit by its file. The log of runs is aged through `deltalake`."""
    runs, month = after_job.table("ops/runs"), timedelta(days=30)
    published = json.loads(max(_rows(runs), key=lambda run: run["run_id"])["versions"])
    assert published == {name: after_job.table(name).version() for name in published}
    for commit in sorted(after_job.root.glob("warehouse/*gold.db/dim_date/_delta_log/*.json")):
        then = commit.stat().st_mtime - month.total_seconds()
        os.utime(commit, (then, then))
    runs.update({"started_at": "started_at - INTERVAL '30 days'"})
    after_job.table("gold/dim_date").alter.set_table_properties({"delta.appendOnly": "false"})

    query = ("sql", "SELECT count(*) > 0 AS has_days FROM dim_date", "--json", *laptop)
    assert "Run the pipeline" in after_job.run(*CLI, *query, status=1).stderr
    options = ("--landing", after_job.twin.landing, "--lake", after_job.root / "volume", "--json")
    assert json.loads(after_job.run(*CLI, "run", *laptop, *options, status=3).stdout)["status"] == "nothing_new"
    assert json.loads(after_job.run(*CLI, *query).stdout) == [{"has_days": True}]


def test_the_views_are_in_gold_and_ops(after_job):
    """The user's own was made by the run above."""
    code = (
        "import sys; from pyspark.sql import SparkSession; spark = SparkSession.builder.getOrCreate()\n"
        "for layer in 'gold', 'ops':\n"
        "    print(*sorted(view.viewName for view in spark.sql(f'SHOW VIEWS IN {sys.argv[1]}{layer}').collect()))\n"
        "print(*sorted(row.channel for row in spark.table(f'{sys.argv[1]}gold.orders_by').collect()))"
    )
    gold, ops, own = map(str.split, after_job.run(sys.executable, "-c", code, PREFIX).stdout.splitlines())
    of_tables = sorted(f"published_{name[5:]}" for name in after_job.twin.delta_tables() if name.startswith("gold/"))
    assert gold == ["finance_months", *(view for view in VIEWS if view.startswith("kpi_")), "orders_by", *of_tables]
    assert (ops, own) == (
        ["finance_adjustments", *(view for view in VIEWS if view.startswith("pipeline_"))],
        ["pos", "web"],
    )
