"""Closing a month: its published figures are signed, and what moves them later is booked in an open month."""

from __future__ import annotations

import logging
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from retail_lake.audit import signing
from retail_lake.audit.journal import Journal
from retail_lake.config.kinds import SHOPS
from retail_lake.kpis.stored_views import keep_views
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.lakehouse.steps import OnStep, Steps
from retail_lake.state.closings import CLOSINGS, closed_through, month_after
from retail_lake.state.lake import Lake, open_lake
from retail_lake.state.rulebook import notes_to_record
from retail_lake.state.runs import Run, RunLog

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from retail_lake.config import Settings
    from retail_lake.kpis.runner import Kpis

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ClosedMonth:
    """Of all feeds, in the reporting currency."""

    month: str
    # None for a month before the first that was signed, which only late lines are in.
    run_id: int | None
    closed_at: datetime | None
    # Its own, as it was signed; and with the adjustments for earlier months.
    net_revenue: Decimal
    booked: Decimal
    # By how much its own net revenue has changed since.
    moved: Decimal


def closed_months(lake: Lake) -> list[ClosedMonth]:
    run = RunLog.read(lake.tables).last_published(lake.settings.lake)
    return closed_in(signing.kpis_of(lake, run)) if CLOSINGS.name in run.versions else []


def closed_in(kpis: Kpis) -> list[ClosedMonth]:
    rows = kpis.rows("SELECT * FROM closed_figures ORDER BY month")
    return [
        ClosedMonth(**row | {"closed_at": row["closed_at"] and row["closed_at"].replace(tzinfo=UTC)}) for row in rows
    ]


def _month(given: str | date) -> str:
    written = f"{given:%Y-%m}" if isinstance(given, date) else str(given).strip()
    if not (found := re.fullmatch(r"([0-9]{4})-(0?[1-9]|1[0-2])", written)):
        raise SettingsError(f"The month should be written as 2026-02, and not as `{given}`.")
    return f"{found[1]}-{int(found[2]):02}"


def _require_over(month: str, settings: Settings) -> None:
    zones = {feed.timezone for feed in settings.feeds.values() if feed.kind in SHOPS}
    if any(month >= f"{datetime.now(ZoneInfo(zone)):%Y-%m}" for zone in zones):
        raise SettingsError(f"{month} is not over, so it cannot be closed.")


def _record_closing(lake: Lake, run: Run, month: str, through: str | None) -> None:
    if not run.rules:
        raise LakeError("An earlier release published these figures. Run `retail-lake run` first, which restates them.")
    notes_to_record(lake.settings, lake.inbox.ledger(), is_published=True)
    bridge = signing.kpis_of(lake, run).rows(
        "SELECT strftime(month, '%Y-%m') AS month, feed, net_revenue, unexplained FROM pipeline_bridge "
        "WHERE strftime(month, '%Y-%m') <= $through ORDER BY 1, 2",
        through=month,
    )
    if row := next((row for row in bridge if row["unexplained"]), None):
        raise LakeError(
            f"{month} was not closed, since {row['unexplained']:,} of {row['feed']} in {row['month']} is unexplained. "
            "Run `retail-lake check`."
        )
    months = [month_after(through) if through else next((row["month"] for row in bridge if row["net_revenue"]), month)]
    while months[-1] < month:
        months.append(month_after(months[-1]))
    signing.record(lake, "closed", months, month)


def _record_reopening(lake: Lake, month: str | None) -> None:
    if not (signed := [found.month for found in closed_months(lake) if found.run_id]):
        raise SettingsError("No month is closed, so none can be reopened.")
    if month not in (None, signed[-1]):
        raise SettingsError(f"Only the latest closed month can be reopened, and that is {signed[-1]}.")
    signing.record(lake, "reopened", signed[-1:], max(signed[:-1], default=None))


def close(
    settings: Settings,
    month: str | date | None = None,
    *,
    reopen: bool = False,
    spark: SparkSession | None = None,
    on_step: OnStep | None = None,
) -> list[ClosedMonth]:
    """Sign the published figures of a month and of those before it, or `reopen` the latest closed month.

    Returns the months that are then closed. With neither, it changes nothing; nor does closing a closed month.
    """
    lake, steps, wanted = open_lake(settings, spark), Steps(on_step), None if month is None else _month(month)
    if not (wanted or reopen):
        return closed_months(lake)
    if wanted and not reopen:
        _require_over(wanted, settings)
    RunLog.read(lake.tables).last_published(settings.lake)
    with lake.writing():
        journal, was_reopening = Journal(lake, "close", steps), signing.is_reopening(lake)
        journal.catch_up()
        through = closed_through(lake.inbox.ledger())
        if reopen and not was_reopening:  # Otherwise this is that command again, and must not reopen a second month.
            _record_reopening(lake, wanted)
        elif not reopen and wanted and wanted > (through or ""):
            _record_closing(lake, journal.log.last_published(settings.lake), wanted, through)
        journal.catch_up()
        published = journal.log.last_published(settings.lake)
        if stale := keep_views(lake, published.versions, published.rules, steps):
            logger.warning(stale)
    return closed_months(lake)
