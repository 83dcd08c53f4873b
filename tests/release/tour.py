"""A user's script, written against the release: it calls each public name, with each argument by its keyword."""

import sqlite3
from contextlib import closing

import pyarrow as pa
import pytest

import retail_lake
from evidentia_lake.cli import main as evidentia
from evidentia_lake.lake import in_catalog, in_folder
from evidentia_lake.pipeline import build_silver
from retail_lake import LakeError, Settings, SettingsError, load_settings
from retail_lake.intake.exporter import export
from retail_lake.intake.snapshots import Snapshot, snapshots_due
from retail_lake.intake.targets import FolderTarget, VolumeTarget
from retail_lake.lakehouse.mirror import SnapshotLog
from retail_lake.lakehouse.session import get_session
from retail_lake.serve import Server, serving
from retail_lake.simulate import recorded_truth, simulate

SALES = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice\n1,A,2,2025-03-03,10\n2,A,1,2025-03-03,\n"


def retail(folder):
    file = folder / "landing" / "web" / "march.csv"
    file.parent.mkdir(parents=True)
    file.write_text(SALES)
    (folder / "retail-lake.yml").write_text("landing: landing\nlake: lake\n")
    (folder / "totals.csv").write_text("month,net_revenue\n2025-03,20.25\n")
    settings = load_settings(file=folder / "retail-lake.yml", engine="sail")
    assert isinstance(settings, Settings)
    with pytest.raises(LakeError):
        retail_lake.sql(settings, "SELECT 1")
    with pytest.raises(SettingsError):
        load_settings(engine="steam")

    in_a_catalog = load_settings(landing=folder / "landing", lake=folder / "work", catalog="sail")
    steps = []
    reading = {"settings": settings, "spark": get_session("sail")}
    running = reading | {"on_step": lambda name, seconds: steps.append((name, seconds))}
    results = {
        "inspect": retail_lake.inspect(file=file, settings=settings, feed="web", encoding="utf-8"),
        "run": retail_lake.run(only=None, **running),
        "status": retail_lake.status(**reading),
        "reconcile": retail_lake.reconcile(against=folder / "totals.csv", tolerance="0.50", **reading),
        "set_up": retail_lake.set_up(settings=in_a_catalog, spark=reading["spark"]),
    }
    assert (results["inspect"].feed, results["inspect"].missing) == ("web", [])
    assert (results["run"].status, results["run"].feeds["web"].rejected) == ("published", 1)
    assert steps[0] == ("intake", None)
    assert results["status"].tables["gold/fact_sales"] == 1
    assert [(found.ours, found.agrees) for found in results["reconcile"].comparisons] == [(20, True)]
    assert {found.problem for found in results["set_up"]} == {None}
    assert retail_lake.sql(query="SELECT amount FROM fact_sales", **reading).to_pylist() == [{"amount": 20}]
    assert retail_lake.rejects(feed="web", reason="invalid_price", **reading)["line"].to_pylist() == [3]

    with serving(settings=settings, host="127.0.0.1", port=0) as server:
        server.refresh()
        assert isinstance(server, Server)
        assert server.is_alive
        assert server.url.startswith("http://127.0.0.1:")

    assert retail_lake.withdraw(file="web/march.csv", latest=True, **running).feeds["web"].withdrawn == 2
    assert retail_lake.reload(file="web/march.csv", **running).feeds["web"].accepted == 1
    assert retail_lake.replay(**running).status == "published"
    assert retail_lake.rebuild(**running).status == "published"
    results["check"] = retail_lake.check(**running)
    results["maintain"] = retail_lake.maintain(keep_hours=168, **running)
    assert results["check"].problems == []
    assert results["maintain"].inbox_files_deleted == 2
    return results


def simulating(folder):
    simulated = simulate(str(folder), rows=200, days=5, seed=1, faults={"web_no_price": 0.1})
    truth = recorded_truth(str(folder))
    assert truth.net_revenue > 0
    return {"simulate": simulated, "recorded_truth": truth}


def snapshots(folder):
    folder.mkdir()
    with closing(sqlite3.connect(folder / "shop.db")) as database:
        database.executescript(
            "CREATE TABLE orders (id INTEGER, total NUMERIC(18, 2)); INSERT INTO orders VALUES (1, 5)"
        )
    schemas = {"orders": pa.schema([pa.field("id", pa.int64(), nullable=False), ("total", pa.decimal128(18, 2))])}
    snapshot = export(url=f"sqlite:///{folder}/shop.db", schemas=schemas, targets=[FolderTarget(f"{folder}/landing")])
    assert isinstance(snapshot, Snapshot)
    assert snapshot.rows == {"orders": 1}
    assert snapshots_due(in_folder(folder).landing, schemas, {}, allow_empty=False) == [snapshot]
    with pytest.raises(LakeError, match="not a Volume"):
        VolumeTarget(uri="landing")
    return {"export": snapshot}


def evidentia_silver(folder):
    """`build_silver` is what calls `Mirror` and `match_whole`, whose arguments have no public names."""
    for command in ("seed", "export"):
        with pytest.raises(SystemExit, match="0"):
            evidentia([command, "--lake", str(folder)])
    spark = get_session("sail")
    lake = in_folder(folder=folder, spark=spark)
    [snapshot] = build_silver(lake=lake, allow_empty=False, on_step=None)
    assert SnapshotLog(lake.tables, "silver/bronze_runs").taken() == {snapshot.run_id: snapshot.rows}
    assert lake.tables.read("silver/papers").count() == 42
    assert in_catalog(spark=spark, catalog="main").landing.uri == "/Volumes/main/evidentia/landing"


def tour(folder):
    """The results, by function."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DATABASE_URL", raising=False)
        evidentia_silver(folder / "evidentia")
    return retail(folder / "retail") | simulating(folder / "simulated") | snapshots(folder / "snapshots")
