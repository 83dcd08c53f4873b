"""A download has the rows that its card shows, in their order, and is named for them."""

import re

from retail_lake.kpis.trading import ORDER_OF_LINES, TO_ORDER
from retail_lake.serve.answers.business import STOCK_LISTS
from retail_lake.serve.models.requests import Asked, OfView

_OF_FEED = "($feed IS NULL OR feed = $feed)"
# By view: the condition that a page's own choices put on it, and its order.
NARROWED = {
    "pipeline_bridge": (f"{_OF_FEED} AND ($month IS NULL OR month = $month)", "month NULLS LAST, feed, currency"),
    "pipeline_duplicates": (_OF_FEED, "lines DESC, feed, reason"),
    "pipeline_freshness": (_OF_FEED, "load_day DESC, feed"),
    "pipeline_rejects": (_OF_FEED, "lines DESC, feed, reason"),
    "pipeline_rows": (_OF_FEED, "bronze DESC, feed"),
    "pipeline_store_days": (_OF_FEED, "date DESC, feed, store, channel"),
    "kpi_order_list": (TO_ORDER, ORDER_OF_LINES),
    "kpi_rfm": ("$segment IS NULL OR segment = $segment", "net_revenue DESC, source, customer_id"),
}


def narrowed(view: str, asked: OfView) -> str:
    """Empty where only the usual filters apply."""
    if view == "kpi_stock_cover" and asked.status:
        return f"SELECT * FROM {view} WHERE status = $status ORDER BY {STOCK_LISTS[asked.status]}, product_id"
    return "SELECT * FROM {} WHERE {} ORDER BY {}".format(view, *NARROWED[view]) if view in NARROWED else ""


def file_name(view: str, asked: Asked) -> str:
    chosen = asked.model_dump(by_alias=True, exclude_none=True)
    parts = [f"{name} {value}" if name in ("from", "to") else str(value) for name, value in chosen.items()]
    return "_".join(re.sub(r"\W+", "-", part).strip("-")[:40] for part in (view, *parts))
