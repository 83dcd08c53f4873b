"""The weekly trading figures, as the Trading page and the workbook both ask for them."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal

from retail_lake.kpis.runner import Kpis
from retail_lake.lakehouse.errors import SettingsError

Row = dict[str, Any]
Span = Literal["week", "month", "year"]
Level = Literal["region", "store", "category", "product"]

SPANS: dict[Span, str] = {"week": "Week", "month": "Month to date", "year": "Year to date"}
MOVES = ("new_stores", "closed_stores", "price", "volume", "mix")
WEEKS_CHARTED = 13
# The lines of the order list that a buyer must look at: those with a quantity, and those for which none can be known.
TO_ORDER = "coalesce(order_quantity, 1) > 0"
ORDER_OF_LINES = "order_value DESC NULLS LAST, order_quantity DESC NULLS LAST, product_id, location"
ORDER_OF_DEAD_STOCK = "stock_value DESC NULLS LAST, product_id"
# A budget that is not split at a level would be all that its Unknown row has.
_SPLIT = "WHERE id <> 'Unknown' OR net_revenue <> 0 OR last_year IS NOT NULL OR (SELECT is_by_{} FROM budget_reach)"
# Each level's rows, with `id`, `name` and what they are `within`.
LEVELS: dict[Level, str] = {
    "region": f"(SELECT id AS name, NULL AS within, * FROM trading_by_region {_SPLIT.format('store')})",
    "store": f"(SELECT * FROM trading_of_stores {_SPLIT.format('store')})",
    "category": f"(SELECT id AS name, NULL AS within, * FROM trading_by_category {_SPLIT.format('category')})",
    "product": "(SELECT * FROM trading_of_products)",
}


def week_label(row: Row) -> str:
    return f"{row['fiscal_year']}-W{row['fiscal_week']:02d}"


@dataclass(frozen=True)
class Week:
    label: str
    first_day: date
    # The data's last day, in a week that is not whole.
    last_day: date
    is_whole: bool
    month_starts: date
    year_starts: date

    def start_of(self, span: Span) -> date:
        return {"week": self.first_day, "month": self.month_starts, "year": self.year_starts}[span]


def weeks(kpis: Kpis) -> list[Week]:
    """Those that the data reaches, the latest first."""
    rows = kpis.rows("SELECT * FROM trading_weeks ORDER BY first_day DESC")
    named = ("first_day", "last_day", "is_whole", "month_starts", "year_starts")
    return [Week(week_label(row), *(row[name] for name in named)) for row in rows]


def chosen_week(known: list[Week], label: str | None) -> Week:
    """By default the last whole one."""
    if not known:
        raise SettingsError("The lake has no sales yet, so it has no week to report on.")
    if label is None:
        return next((week for week in known if week.is_whole), known[0])
    if not (found := re.fullmatch(r"([0-9]{4})-?W([0-9]{1,2})", label.strip().upper())):
        raise SettingsError(f"A week is a fiscal year and a week, such as {known[0].label}, not `{label}`.")
    for week in known:
        if week.label == f"{found[1]}-W{int(found[2]):02d}":
            return week
    raise SettingsError(f"The data has no week {label}. It runs from {known[-1].label} to {known[0].label}.")


def over(kpis: Kpis, week: Week, span: Span) -> Kpis:
    return kpis.between(week.start_of(span), week.last_day)


def total(kpis: Kpis) -> Row:
    """Of days with no sale, no last year and no budget, it has only the zeros."""
    nothing = {"net_revenue": 0, "orders": 0, "units": 0}
    return next(iter(kpis.rows("SELECT * FROM trading_by_total")), nothing)


def moves(kpis: Kpis) -> Row | None:
    """Why it moved, over those of the chosen weeks that have a last year."""
    sums = ", ".join(f"sum({name}) AS {name}" for name in ("last_year", *MOVES, "net_revenue"))
    [found] = kpis.rows(f"SELECT min(first_day) AS first_day, {sums} FROM kpi_why_it_moved")
    return found if found["first_day"] else None


def recent_weeks(kpis: Kpis, week: Week) -> list[Row]:
    first_day = week.first_day - timedelta(weeks=WEEKS_CHARTED - 1)
    rows = kpis.between(first_day, week.last_day).rows("SELECT * FROM trading_of_weeks ORDER BY first_day")
    return [row | {"label": week_label(row)} for row in rows]


def _why_out(store: Row) -> str:
    if store["standing"] == "closed":
        return f"closed on {store['closes']}" if store["closed_on"] else f"has had no sale since {store['closes']}"
    began = "opened on" if store["opens"] == store["opened_on"] else "has sales only from"
    return f"{began} {store['opens']}"


def stores_left_out(kpis: Kpis) -> list[Row]:
    """Of like for like, each with its `reason`."""
    rows = kpis.rows("SELECT * FROM stores_left_out ORDER BY standing DESC, name, store")
    return [row | {"reason": _why_out(row)} for row in rows]


def _about_the_budget(kpis: Kpis, figures: Row) -> str | None:
    filters, reach = kpis.filters, kpis.row("budget_reach")
    if not reach["has_budget"]:
        return "There is no budget. Add a feed of the kind `budget`."
    if filters.channel or filters.country:
        return "A budget has no channel and no country."
    if (filters.store or filters.region) and not reach["is_by_store"]:
        return "The budget is not split by store."
    if filters.category and not reach["is_by_category"]:
        return "The budget is not split by category."
    if figures.get("budget") is None:
        return "The budget has none of these days."
    if not figures["is_all_budgeted"]:
        return "The budget lacks some of the days with sales, so they are not compared with it."
    return None


def blanks(kpis: Kpis, figures: Row) -> dict[str, str]:
    """By figure of a `total`, why it is blank or cannot be compared."""
    starts = kpis.row("data_span")["first_day"]
    is_known = kpis.filters.first_day and (kpis.filters.first_day - starts).days >= 364
    no_last_year = "Nothing chosen was sold a year before."
    if not is_known:
        no_last_year = f"The data starts on {starts}, so it lacks some of these days a year before."
    found = {"budget": _about_the_budget(kpis, figures)}
    if figures.get("last_year") is None:
        found["last_year"] = no_last_year
    if figures.get("like_for_like") is None:
        found["like_for_like"] = "No store traded whole weeks in both years." if is_known else no_last_year
    if figures.get("margin") is None:
        found["margin"] = "No sale has a cost, of its own or from the catalogue."
    return {name: why for name, why in found.items() if why}


def stores_without_budget(kpis: Kpis) -> list[str]:
    """Their sales are in a total that is compared with the others' budget."""
    return [row["name"] for row in kpis.rows("SELECT * FROM stores_without_budget ORDER BY name")]


def why_no_stock(kpis: Kpis) -> str | None:
    if not kpis.rows("SELECT * FROM stock_movements LIMIT 1"):
        return "There is no stock. Add a stock list, or a log of movements."
    if not kpis.rows("SELECT * FROM chosen_stock LIMIT 1"):
        return "No location with stock has the id of a chosen store."
    return None


def why_no_dead_stock(kpis: Kpis) -> str | None:
    span = kpis.row("data_span")
    is_short = (
        not span["today"] or (min(kpis.filters.last_day or date.max, span["today"]) - span["first_day"]).days < 89
    )
    return why_no_stock(kpis) or ("The data has fewer than 90 days." if is_short else None)
