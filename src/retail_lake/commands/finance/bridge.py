"""The bridge of each month, beside finance's totals."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from retail_lake.commands.finance.closing import ClosedMonth, close
from retail_lake.commands.finance.totals import Totals, read_totals
from retail_lake.commands.reading import sql
from retail_lake.lakehouse.errors import SettingsError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from retail_lake.config import Settings

USUAL_TOLERANCE = "0.01"


@dataclass(frozen=True)
class Bridge:
    """The steps are signed, and add up to `net_revenue`. Rejects whose date cannot be read have no month."""

    month: date | None
    feed: str
    currency: str
    landed: Decimal
    duplicates: Decimal
    rejected: Decimal
    excluded: Decimal
    discounts: Decimal
    tax: Decimal
    refunds: Decimal
    exchange: Decimal
    net_revenue: Decimal
    unexplained: Decimal
    rejects_with_no_value: int


@dataclass(frozen=True)
class Comparison:
    month: date
    # None for all of them.
    feed: str | None
    ours: Decimal
    finance: Decimal
    difference: Decimal
    agrees: bool


@dataclass(frozen=True)
class Reconciliation:
    currency: str
    bridge: list[Bridge]
    comparisons: list[Comparison]
    # The months and feeds that have revenue but no total from finance.
    not_compared: list[tuple[date, str]]
    alarms: list[str]
    closed: list[ClosedMonth] = field(default_factory=list)


def _compared(bridge: list[Bridge], totals: Totals, tolerance: Decimal) -> list[Comparison]:
    comparisons = []
    for (month, feed), theirs in totals.items():
        ours = sum((row.net_revenue for row in bridge if row.month == month and feed in (None, row.feed)), Decimal(0))
        comparisons.append(Comparison(month, feed, ours, theirs, ours - theirs, abs(ours - theirs) <= tolerance))
    return sorted(comparisons, key=lambda found: (found.month, found.feed is None, found.feed))


def _alarms(bridge: list[Bridge], comparisons: list[Comparison], currency: str) -> list[str]:
    unexplained = [
        f"{row.month:%Y-%m}, {row.feed}: {row.unexplained:,} is unexplained. Run `retail-lake check`."
        for row in bridge
        if row.unexplained
    ]
    return unexplained + [
        f"{found.month:%Y-%m}, {found.feed or 'all feeds'}: our net revenue is {abs(found.difference):,.2f} "
        f"{currency} {'above' if found.difference > 0 else 'below'} finance's."
        for found in comparisons
        if not found.agrees
    ]


def _tolerance(given: Decimal | float | str) -> Decimal:
    if not str(given).replace(".", "", 1).isdecimal():
        raise SettingsError(f"The tolerance should be an amount of zero or more, such as 0.50, and not `{given}`.")
    return Decimal(str(given))


def reconcile(
    settings: Settings,
    *,
    against: str | Path | None = None,
    tolerance: Decimal | float | str = USUAL_TOLERANCE,
    spark: SparkSession | None = None,
) -> Reconciliation:
    """From landed value to net revenue, by month and feed; beside finance's totals, if `against` names their file."""
    allowed = _tolerance(tolerance)
    shops = [feed.name for feed in settings.feeds.values() if feed.kind in ("web", "pos")]
    totals = read_totals(Path(against), shops, settings.currency) if against else {}
    rows = sql(settings, "SELECT * FROM pipeline_bridge ORDER BY feed, currency, month NULLS LAST", spark=spark)
    bridge = [Bridge(**row) for row in rows.to_pylist()]
    comparisons = _compared(bridge, totals, allowed)
    not_compared = {
        (row.month, row.feed)
        for row in bridge
        if totals and row.month and row.net_revenue and not totals.keys() & {(row.month, row.feed), (row.month, None)}
    }
    alarms = _alarms(bridge, comparisons, settings.currency)
    return Reconciliation(
        settings.currency, bridge, comparisons, sorted(not_compared), alarms, close(settings, spark=spark)
    )
