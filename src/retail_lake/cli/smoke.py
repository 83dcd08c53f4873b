"""Proving a workspace: a small lake's life, in schemas and a folder of its own that are removed afterwards."""

import uuid
from collections.abc import Callable
from contextlib import ExitStack
from decimal import Decimal

from retail_lake import pipeline
from retail_lake.audit.report import RunReport
from retail_lake.commands import reading, repair, upkeep, workspace
from retail_lake.config import Settings, load_settings
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.store import Tables
from retail_lake.simulate import Truth, simulate
from retail_lake.state.lake import LAYERS, open_lake

ROWS, DAYS = 2_000, 30
ORDER = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice\nSMOKE,SMOKE,2,2025-09-15 12:00,{}\n"
PRICE, CORRECTED_PRICE = Decimal("10.00"), Decimal("12.50")
CORRECTION = "web/correction.csv"


def _require(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise LakeError(f"The smoke test failed on {what}: it found {found}, and expected {wanted}.")


def _require_true(settings: Settings, report: RunReport, truth: Truth, price: Decimal, duplicates: int) -> None:
    """The lake holds what was simulated and one order, which has that many lines that do not count."""
    _require("the run's alarms", report.alarms, [])
    counts = reading.status(settings).feeds
    for feed, true in truth.feeds.items():
        more = (1, duplicates, 0) if feed == "web" else (0, 0, 0)
        wanted = [sum(pair) for pair in zip((true.accepted, true.duplicates, true.rejected), more, strict=True)]
        found = [counts[feed].accepted, counts[feed].duplicates, counts[feed].rejected]
        _require(f"the accepted, duplicate and rejected rows of {feed}", found, wanted)
    revenue = truth.net_revenue + 2 * price
    _require(
        "net revenue", reading.sql(settings, "SELECT sum(reporting_amount) FROM fact_sales")[0][0].as_py(), revenue
    )
    if isinstance(tables := open_lake(settings).tables, CatalogTables):
        [shown] = tables.read("gold/kpi_summary").select("total_revenue").collect()
        _require("net revenue in the catalog's view", shown[0], revenue)


def _live(settings: Settings, say: Callable[[str], None]) -> None:
    if settings.catalog:
        _require("storage", [f"{one.test}: {one.problem}" for one in workspace.set_up(settings) if one.problem], [])
        say("Python and Spark both reach the files.")
    truth, landing = simulate(settings, rows=ROWS, days=DAYS, seed=1, new_files=True).truth, Folder(settings.landing)
    landing.write("web/order.csv", ORDER.format(PRICE).encode())
    _require_true(settings, report := pipeline.run(settings), truth, PRICE, duplicates=0)
    say("\n".join([*report.notes, "The first run equals the simulator's count."]))
    landing.write(CORRECTION, ORDER.format(CORRECTED_PRICE).encode())
    _require_true(settings, pipeline.run(settings), truth, CORRECTED_PRICE, duplicates=1)
    say("A correction replaced its line.")
    _require_true(settings, repair.withdraw(settings, CORRECTION), truth, PRICE, duplicates=1)
    say("Withdrawing the correction brought the line back.")
    _require("`check`", upkeep.check(settings).problems, [])
    say("`check` found nothing wrong.")


def _drop_schemas(tables: Tables) -> None:
    if isinstance(tables, CatalogTables):
        for schema in map(tables.schema_name, LAYERS):
            tables.spark.sql(f"DROP SCHEMA IF EXISTS {schema} CASCADE")


def smoke(given: Settings, say: Callable[[str], None]) -> None:
    """Of the settings it takes only the engine and where things go. Its own names are new, so it can harm no lake."""
    name = f"smoke_{uuid.uuid4().hex[:8]}"
    folder, prefix = Folder(given.lake) / name, f"{given.schema_prefix}{name}_"
    places = {"landing": (folder / "landing").uri, "lake": (folder / "lake").uri}
    settings = load_settings(engine=given.engine, catalog=given.catalog, schema_prefix=prefix, **places)
    say(f"Working in {folder.uri}" + f" and the schemas {given.catalog}.{prefix}*" * bool(given.catalog) + ".")
    with ExitStack() as afterwards:
        afterwards.callback(folder.remove)
        afterwards.callback(_drop_schemas, open_lake(settings).tables)
        _live(settings, say)
    say("The smoke test passed, and has removed what it made.")
