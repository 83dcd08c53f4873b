"""The state of the lake, and what became of its rows."""

from collections import Counter

from retail_lake.audit.remedies import remedy_for
from retail_lake.audit.store_watch import gaps_in
from retail_lake.bronze import tables as bronze
from retail_lake.commands.rejects import with_current_files
from retail_lake.graph.declared import as_rows_flow
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.serve.answers.asking import Asking, Figures, all_rows, first_rows
from retail_lake.serve.models.admin import MOST_FILES_LISTED
from retail_lake.serve.models.requests import Asked, Limited, PageOfRejects
from retail_lake.serve.published import Edition
from retail_lake.state.closings import CLOSINGS

RECENT_RUNS = 8
FRESHNESS_DAYS = 30

CHOSEN_REJECTS = """
    FROM silver.rejects
    WHERE ($feed IS NULL OR feed = $feed) AND ($reason IS NULL OR list_contains(reasons, CAST($reason AS VARCHAR)))"""
REJECTS = f"SELECT feed, file, line, reasons, record, load_id {CHOSEN_REJECTS} ORDER BY load_id DESC, feed, source_row"


def of_the_runs(edition: Edition) -> Figures:
    """What is known even before a run has been published. Each answer takes the fields that it has."""
    settings, published, recent = edition.lake.settings, edition.log.published, edition.log.recent(RECENT_RUNS)
    return {
        "run_id": edition.run_id,
        "currency": settings.currency,
        "promise_days": settings.delivery_promise_days,
        "published_at": published.finished_at if published else None,
        "last_error": recent[0].error if recent and recent[0].run_id != edition.standing.settled_run else None,
        "unread_files": [vars(file) for file in edition.standing.unread[:MOST_FILES_LISTED]],
        "unread_total": len(edition.standing.unread),
        "checks": [*map(vars, edition.standing.checks)],
        "runs": [vars(run) for run in recent],
    }


def _unless_all_unknown(asking: Asking, column_from_table: str) -> list[str]:
    values = sorted(asking.kpis.query(f"SELECT DISTINCT {column_from_table}")[0].to_pylist())
    return [] if values == ["Unknown"] else values


def status(asking: Asking, _: Asked) -> Figures:
    places = asking.kpis.rows(
        "SELECT DISTINCT channel, store, country FROM fact_sales "
        "UNION SELECT DISTINCT NULL, NULL, country FROM fact_shipments"
    )
    choices = {"channels": "channel", "stores": "store", "countries": "country"}
    [held] = asking.kpis.rows(
        "SELECT * FROM (SELECT count(*) > 0 AS sales, bool_or(person_key <> 0) AS customer_ids "
        "FROM fact_sales) AS sold "
        "CROSS JOIN (SELECT bool_or(delivered_at IS NOT NULL) AS delivery_dates FROM fact_shipments) AS shipped"
    )
    return {
        "lacks": [name for name, is_held in held.items() if is_held is False],
        "first_day": asking.edition.first_day,
        "today": asking.edition.today,
        "store_names": {row["store_id"]: row["name"] for row in asking.kpis.rows("SELECT * FROM store_names")},
        "regions": _unless_all_unknown(asking, "region FROM store_spans"),
        "categories": _unless_all_unknown(asking, "category FROM dim_product"),
        **{name: sorted({row[column] for row in places} - {None}) for name, column in choices.items()},
    }


def _landed(edition: Edition, in_bronze: dict[str, int]) -> Counter[str]:
    """By feed, the rows that intake had taken by the published run. It may have taken more since."""
    inbox, published = edition.lake.inbox, edition.log.published
    ledger = inbox.ledger()
    if published and ledger.load < published.through_load:
        # A laptop that reads a catalog cannot see the inbox. The run was published only because the two agreed.
        return Counter(in_bronze)
    landed = Counter(ledger.rows)
    for later in inbox.manifests(published.through_load if published else 0):
        if later.load <= ledger.load:
            landed.subtract(later.rows)
    return landed


def lineage(asking: Asking, _: Asked) -> Figures:
    kpis = asking.kpis.holding("pipeline_rows", "pipeline_freshness")
    feeds = all_rows(kpis, "pipeline_rows", "bronze DESC, feed")
    landed = _landed(asking.edition, {row["feed"]: row["bronze"] for row in feeds})
    loads = all_rows(kpis, "pipeline_freshness", "load_day, feed")
    last_loaded = {load["feed"]: load["last_loaded_at"] for load in loads}
    recent_days = sorted({load["load_day"] for load in loads})[-FRESHNESS_DAYS:]
    return {
        "summary": {**kpis.row("pipeline_summary"), "landing": landed.total()},
        "feeds": [
            {**row, "landing": landed[row["feed"]], "last_loaded_at": last_loaded.get(row["feed"])} for row in feeds
        ],
        "rejects": [
            {**row, "remedy": remedy_for(row["reason"])}
            for row in all_rows(kpis, "pipeline_rejects", "lines DESC, feed, reason")
        ],
        "duplicates": all_rows(kpis, "pipeline_duplicates", "lines DESC, feed, reason"),
        "freshness": [load for load in loads if load["load_day"] in recent_days],
    }


def graph(asking: Asking, _: Asked) -> Figures:
    """The user's own tables are as the run recorded them, so none of their code runs here."""
    settings = asking.edition.lake.settings
    run = asking.edition.log.last_published(settings.lake)
    ours = as_rows_flow(
        settings.feeds.values(), [name for name in settings.feeds if bronze.table(name).name in run.versions]
    )
    own = [Table(name, grain=said["grain"], reads=said["reads"]) for name, said in run.own_tables.items()]
    tables = {table.bare_name: table for table in (*ours, *own) if table.name in run.versions}
    return {
        "tables": [
            {"name": name, "layer": table.layer, "grain": table.grain, "is_own": table in own}
            | {"reads": [*filter(tables.get, table.reads)]}
            for name, table in tables.items()
        ]
    }


def store_gaps(asking: Asking, asked: Limited) -> Figures:
    gaps = gaps_in(asking.kpis)
    return {
        "total": len(gaps),
        "shortfall": sum(gap.shortfall for gap in gaps),
        "gaps": [*map(vars, gaps[: asked.limit])],
    }


def bridge(asking: Asking, _: Asked) -> Figures:
    return {"rows": all_rows(asking.kpis, "pipeline_bridge", "month NULLS LAST, feed, currency")}


def closed_months(asking: Asking, asked: Limited) -> Figures:
    if CLOSINGS.name not in asking.kpis.shape.tables:
        return {}
    order = "booked_in DESC, abs(adjustment) DESC, month, feed, invoice_id"
    return {
        "months": all_rows(asking.kpis, "closed_figures", "month DESC"),
        "adjustments": first_rows(asking.kpis, "finance_adjustments", order, asked.limit),
    }


def rejected_rows(asking: Asking, asked: PageOfRejects) -> Figures:
    values = asked.model_dump()
    [counted] = asking.kpis.rows(f"SELECT count(*) AS total {CHOSEN_REJECTS}", **values)
    page = asking.kpis.query(f"{REJECTS} LIMIT $limit OFFSET $offset", **values)
    return {**counted, "rows": with_current_files(asking.edition.lake, page).to_pylist()}
