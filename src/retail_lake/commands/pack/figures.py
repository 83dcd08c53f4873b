"""What a pack shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from retail_lake.audit.remedies import remedy_for
from retail_lake.audit.store_watch import gaps_in
from retail_lake.kpis import trading
from retail_lake.kpis.runner import Kpis
from retail_lake.kpis.trading import Level, Row, Span, Week
from retail_lake.state.runs import RunLog
from retail_lake.state.standing import Standing

_FIGURES = {"last_year": "Last year", "like_for_like": "Like for like", "budget": "Budget", "margin": "Margin"}


@dataclass(frozen=True)
class Pack:
    week: Week
    currency: str
    # The filters, in words.
    chosen: str
    run_id: int
    published_at: datetime
    totals: dict[Span, Row]
    moves: dict[Span, Row | None]
    recent_weeks: list[Row]
    # A row has the week's figures, and the others' as `month_net_revenue` and so on.
    stores: list[Row]
    categories: list[Row]
    products: list[Row]
    order_list: list[Row]
    dead_stock: list[Row]
    # By sheet, why it can have no rows.
    empty: dict[str, str | None]
    # What is missing or rejected: `what`, `detail`, and perhaps `rows` and `remedy`.
    gaps: list[Row]


def _side_by_side(spans: dict[Span, Kpis], level: Level) -> list[Row]:
    rows: dict[str, Row] = {}
    for span, kpis in spans.items():
        prefix = "" if span == "week" else f"{span}_"
        for row in kpis.rows(f"SELECT * FROM {trading.LEVELS[level]} AS level"):
            unsold = {f"{start}net_revenue": 0 for start in ("", "month_", "year_")} | {"orders": 0, "units": 0}
            known = rows.setdefault(row["id"], unsold | {name: row[name] for name in ("id", "name", "within")})
            known |= {prefix + name: value for name, value in row.items()}
    return sorted(rows.values(), key=lambda row: (-row["net_revenue"], -row["year_net_revenue"], row["id"]))


def _blank_figures(spans: dict[Span, Kpis], totals: dict[Span, Row]) -> Iterator[Row]:
    affected: dict[tuple[str, str], list[str]] = {}
    for span, kpis in spans.items():
        for figure, why in trading.blanks(kpis, totals[span]).items():
            affected.setdefault((_FIGURES[figure], why), []).append(trading.SPANS[span].lower())
    for (figure, why), named in affected.items():
        yield {"what": figure if len(named) == len(spans) else f"{figure} ({', '.join(named)})", "detail": why}
    reach = spans["week"].row("budget_reach")
    if whole := [level for level in ("store", "category") if reach["has_budget"] and not reach[f"is_by_{level}"]]:
        yield {"what": "Budget", "detail": f"It is not split by {' or '.join(whole)}."}
    if stores := trading.stores_without_budget(spans["week"]):
        yield {"what": "Budget", "detail": f"The week has sales and no budget for {', '.join(stores)}."}
    [costed] = spans["week"].rows("SELECT count(*) AS lines, count(reporting_cost) AS costed FROM product_sales")
    if 0 < costed["costed"] < costed["lines"]:
        detail = "It leaves out the week's lines that have no cost."
        yield {"what": "Margin", "detail": detail, "rows": costed["lines"] - costed["costed"]}


def _missing_rows(kpis: Kpis, year: Kpis, standing: Standing) -> Iterator[Row]:
    money = kpis.settings.currency
    for gap in gaps_in(year):
        sales = "far fewer sales than usual" if gap.orders else "no sales"
        detail = (
            f"{gap.store} has {sales} on {gap.date}, so net revenue may be about {gap.shortfall:,.0f} {money} too low."
        )
        yield {"what": f"A store's day ({gap.feed})", "detail": detail}
    for row in kpis.rows("SELECT * FROM pipeline_rejects ORDER BY lines DESC, feed, reason"):
        detail = f"Rows of any date that are rejected as {row['reason']}, and so are in no figure."
        yield {
            "what": f"Rejected ({row['feed']})",
            "detail": detail,
            "rows": row["lines"],
            "remedy": remedy_for(row["reason"]),
        }
    for file in standing.unread:
        yield {"what": f"A file was {file.kind.replace('_', ' ')}", "detail": f"{file.path} {file.reason}"}


def pack_of(kpis: Kpis, week: Week, log: RunLog, standing: Standing) -> Pack:
    """The stock is as of the data's last day, whichever the week."""
    spans = {span: trading.over(kpis, week, span).holding("trading_days") for span in trading.SPANS}
    totals = {span: trading.total(chosen) for span, chosen in spans.items()}
    reasons = {store["store"]: store["reason"].capitalize() for store in trading.stores_left_out(spans["week"])}
    empty = {"Order list": trading.why_no_stock(kpis), "Dead stock": trading.why_no_dead_stock(kpis)}
    run, stock = log.last_published(kpis.settings.lake), kpis.holding("selling_days", "stock_locations")
    return Pack(
        week,
        kpis.settings.currency,
        ", ".join(f"{name} {value}" for name, value in vars(kpis.filters).items() if value),
        run.run_id,
        run.finished_at,
        totals,
        {span: trading.moves(chosen) for span, chosen in spans.items()},
        trading.recent_weeks(kpis, week),
        [row | {"left_out": reasons.get(row["id"])} for row in _side_by_side(spans, "store")],
        _side_by_side(spans, "category"),
        spans["week"].rows("SELECT * FROM kpi_product_performance ORDER BY net_revenue DESC, product_id"),
        stock.rows(f"SELECT * FROM kpi_order_list WHERE {trading.TO_ORDER} ORDER BY {trading.ORDER_OF_LINES}"),
        stock.rows(f"SELECT * FROM kpi_dead_stock ORDER BY {trading.ORDER_OF_DEAD_STOCK}"),
        empty,
        [
            *_blank_figures(spans, totals),
            *({"what": sheet, "detail": why} for sheet, why in empty.items() if why),
            *_missing_rows(kpis, spans["year"], standing),
        ],
    )
