"""Finance's commands: explaining net revenue, and signing it."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from retail_lake.cli.options import Config, Engine, Json, Lake, Landing, settings_from
from retail_lake.cli.output import progress, say, say_json, say_table
from retail_lake.commands import finance
from retail_lake.commands.finance.bridge import USUAL_TOLERANCE, Bridge
from retail_lake.commands.finance.closing import ClosedMonth
from retail_lake.lakehouse.errors import SettingsError

STEPS = ("duplicates", "rejected", "excluded", "discounts", "tax", "refunds", "exchange", "unexplained")


def reconcile(
    against: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Finance's totals: month, net_revenue and, if you like, feed.")
    ] = None,
    tolerance: Annotated[
        str, typer.Option(metavar="AMOUNT", help="The largest difference that still agrees.")
    ] = USUAL_TOLERANCE,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Lead from the value of the files' lines to net revenue, by month and feed."""
    found = finance.reconcile(settings_from(config, landing, lake, engine), against=against, tolerance=tolerance)
    if as_json:
        say_json(found)
    else:
        _say_reconciliation(found)
    raise typer.Exit(3 if found.alarms else 0)


def close(
    month: Annotated[str | None, typer.Argument(help="As 2026-02. The months before it close too.")] = None,
    only_list: Annotated[bool, typer.Option("--list", help="Show the closed months.")] = False,
    reopen: Annotated[bool, typer.Option("--reopen", help="Open the latest closed month again.")] = False,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Sign a month's published figures. What moves them later is booked in the first open month."""
    if only_list == (month is not None or reopen):
        raise SettingsError("Give one of a month such as 2026-02, --list and --reopen.")
    settings = settings_from(config, landing, lake, engine)
    with progress() as on_step:
        months = finance.close(settings, month, reopen=reopen, on_step=on_step)
    if as_json:
        say_json(months)
    elif months:
        _say_closed(months, settings.currency)
    else:
        say("It is open again, and no month is now closed." if reopen else "No month is closed.", "bold")


def _say_closed(months: Sequence[ClosedMonth], currency: str) -> None:
    say(f"Closed months, in {currency}", "bold")
    rows = [(m.month, m.run_id, m.closed_at, *map(_pennies, (m.net_revenue, m.booked, m.moved))) for m in months]
    say_table(("Month", "Run", "Closed, UTC", "Signed", "Booked", "Moved since"), rows)
    if any(month.moved for month in months):
        say("What has moved is booked in later months. The view `finance_adjustments` lists the invoices.", "yellow")


def _pennies(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP) + 0  # Adding zero drops the sign of -0.00.


def _say_bridge(months: Sequence[Bridge], reporting: str) -> None:
    feed, currency = months[0].feed, months[0].currency
    say(f"{feed}, in {currency}" + (f"; net revenue in {reporting}" if currency != reporting else ""), "bold")
    shown = ["landed", *(step for step in STEPS if any(getattr(row, step) for row in months)), "net_revenue"]
    lines = [(f"{row.month:%Y-%m}" if row.month else "No date", [getattr(row, n) for n in shown]) for row in months]
    lines.append(("Total", [sum(getattr(row, name) for row in months) for name in shown]))
    headers = ["Month", *(name.replace("_", " ").capitalize() for name in shown)]
    say_table(headers, [(label, *map(_pennies, amounts)) for label, amounts in lines])
    if unknown := sum(row.rejects_with_no_value for row in months):
        say(f"Rejected rows whose value cannot be read, and is in no column: {unknown:,}.", "yellow")
    say()


def _say_reconciliation(found: finance.Reconciliation) -> None:
    for _, months in groupby(found.bridge, lambda row: (row.feed, row.currency)):
        _say_bridge(list(months), found.currency)
    if found.closed:
        _say_closed(found.closed, found.currency)
        say()
    if found.comparisons:
        say(f"Against finance, in {found.currency}", "bold")
        rows = [
            (f"{c.month:%Y-%m}", c.feed or "all", *map(_pennies, (c.ours, c.finance, c.difference)))
            for c in found.comparisons
        ]
        say_table(("Month", "Feed", "Ours", "Finance", "Difference"), rows)
        say()
    if missing := [f"{month:%Y-%m} {feed}" for month, feed in found.not_compared]:
        more = f" and {len(missing) - 6} more" if missing[6:] else ""
        say(f"Finance gave no total for {', '.join(missing[:6])}{more}.", "yellow")
    for alarm in found.alarms:
        say(alarm, "red")
    if not found.alarms:
        agreed = ", and each of finance's totals agrees" if found.comparisons else ""
        say(f"Nothing is unexplained{agreed}." if found.bridge else "No sales have landed.", "bold")
