"""The Trading page's figures."""

from fastapi import HTTPException

from retail_lake.kpis import trading
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.steps import at_once
from retail_lake.serve.answers.asking import Asking, Figures, first_rows
from retail_lake.serve.models.requests import ByLevel, Filtered, Limited, OfSpan, OfWeek

# By list: which products it has, and their order.
PRODUCT_LISTS = {
    "best": ("net_revenue > 0", "net_revenue DESC"),
    "worst": ("net_revenue <> 0 OR units <> 0", "net_revenue"),
    "best_margin": ("margin IS NOT NULL", "margin DESC"),
    "worst_margin": ("margin IS NOT NULL", "margin"),
    "risers": ("change > 0", "change DESC"),
    "fallers": ("change < 0", "change"),
}


def week_of(known: list[trading.Week], asked: OfWeek) -> trading.Week:
    try:
        return trading.chosen_week(known, asked.week)
    except SettingsError as error:
        raise HTTPException(422, str(error)) from error


def span(asking: Asking, asked: OfSpan) -> Figures:
    if not (known := trading.weeks(asking.kpis)):
        return {}
    week = week_of(known, asked)
    kpis = trading.over(asking.kpis, week, asked.span).holding("trading_days")
    total, days = trading.total(kpis), {"first_day": week.start_of(asked.span), "last_day": week.last_day}
    figures = {**total, **days, "span": asked.span, "blanks": trading.blanks(kpis, total)}
    return {"chosen": vars(week), "weeks": [*map(vars, known)], "figures": figures}


def trend(asking: Asking, asked: OfWeek) -> Figures:
    known = trading.weeks(asking.kpis)
    return {"points": trading.recent_weeks(asking.kpis, week_of(known, asked))} if known else {}


def why_it_moved(asking: Asking, _: Filtered) -> Figures:
    kpis = asking.kpis.holding("trading_days")
    asks = (trading.moves, trading.stores_left_out, trading.stores_without_budget)
    return dict(at_once(lambda ask: (ask.__name__, ask(kpis)), asks))


def breakdown(asking: Asking, asked: ByLevel) -> Figures:
    kpis, rows = asking.kpis.holding("trading_days"), f"{trading.LEVELS[asked.level]} AS level"
    return {"rows": first_rows(kpis, rows, "net_revenue DESC, last_year DESC NULLS LAST, id", asked.limit)}


def products(asking: Asking, asked: Limited) -> Figures:
    kpis = asking.kpis.holding("trading_days", "kpi_product_performance")
    lists = {
        name: first_rows(kpis, f"kpi_product_performance WHERE {which}", f"{order}, product_id", asked.limit)
        for name, (which, order) in PRODUCT_LISTS.items()
    }
    classes = kpis.rows(
        "SELECT abc_class, count(*) AS products, sum(net_revenue) AS net_revenue FROM kpi_product_performance "
        "GROUP BY abc_class ORDER BY abc_class"
    )
    return {**lists, "classes": classes}


def dead_stock(asking: Asking, asked: Limited) -> Figures:
    if blank := trading.why_no_dead_stock(asking.kpis):
        return {"blank": blank}
    kpis = asking.kpis.holding("kpi_dead_stock")
    [sums] = kpis.rows("SELECT sum(stock_value) AS stock_value FROM kpi_dead_stock")
    return sums | {"products": first_rows(kpis, "kpi_dead_stock", trading.ORDER_OF_DEAD_STOCK, asked.limit)}


def order_list(asking: Asking, asked: Limited) -> Figures:
    kpis = asking.kpis.holding("stock_movements", "selling_days", "stock_locations", "kpi_order_list")
    [sums] = kpis.rows(
        "SELECT count(*) AS listed, sum(CASE WHEN order_quantity > 0 THEN order_value END) AS order_value, "
        "count(CASE WHEN order_quantity > 0 AND order_value IS NULL THEN 1 END) AS without_cost, "
        "count(*) - count(order_quantity) AS without_rate FROM kpi_order_list"
    )
    if not sums["listed"]:
        return {"blank": trading.why_no_stock(kpis)}
    return sums | {
        "lines": first_rows(kpis, "kpi_order_list WHERE order_quantity > 0", trading.ORDER_OF_LINES, asked.limit)
    }
