"""What a run that reconciles still has to say: being accounted for is not yet being right."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise
from operator import call

from retail_lake.audit import replacements, row_checks
from retail_lake.audit.counts import Ask, FeedCounts, asking
from retail_lake.config import Feed
from retail_lake.graph.declared import have_costs
from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.search import Search, Stored
from retail_lake.lakehouse.steps import at_once
from retail_lake.silver.declared import silver_tables
from retail_lake.silver.revisits import DUPLICATES
from retail_lake.state.closings import closed_through, month_after
from retail_lake.state.lake import Lake
from retail_lake.state.rulebook import RULES_VERSION
from retail_lake.state.work import Work

# The audit has proved that these have the same money.
SALES = ("gold/fact_sales", "silver/sales")
# A bill may be rung up across midnight, but not across a night.
LONGEST_BILL_HOURS = 6


@dataclass
class Findings:
    notes: list[str] = field(default_factory=list)
    alarms: list[str] = field(default_factory=list)


def _notes(found: Iterable[str]) -> Callable[[], Findings]:
    return lambda: Findings(notes=[*found])


def _alarms(found: Iterable[str]) -> Callable[[], Findings]:
    return lambda: Findings(alarms=[*found])


def _together(parts: Iterable[Findings]) -> Findings:
    whole = Findings()
    for part in parts:
        whole.notes += part.notes
        whole.alarms += part.alarms
    return whole


def _names(feeds: list[Feed]) -> str:
    return ", ".join(f"'{feed.name}'" for feed in feeds)


def _changed_days(ask: Ask, feeds: list[Feed]) -> Iterator[str]:
    """Of feeds that were given no zone."""
    timed = [table for table in silver_tables(feeds) if table.times]
    if not (
        feeds := [
            feed
            for feed in feeds
            if "timezone" not in feed.model_fields_set and any(table.is_of(feed) for table in timed)
        ]
    ):
        return
    counts = [
        f"SELECT feed, count(*) AS moved FROM {table.bare_name} "
        f"WHERE _changed_day AND feed IN ({_names(feeds)}) GROUP BY feed"
        for table in timed
    ]
    for row in ask(" UNION ALL ".join(counts) + " ORDER BY feed"):
        yield (
            f"{row['feed']}: {row['moved']:,} of the rows changed day when their times were moved to UTC. "
            "Set the feed's `timezone` to the shop's, and rebuild."
        )


def _bills_on_many_days(ask: Ask, feeds: list[Feed], above_load: int) -> Iterator[str]:
    """With no LineID such bills replace nothing, but they would count as one order and share its discount."""
    if not (tills := [feed for feed in feeds if feed.kind == "pos" and feed.invoice_scope != "store_day"]):
        return
    lines = f"FROM sales WHERE feed IN ({_names(tills)}) AND NOT is_return"
    found = ask(f"""
        SELECT feed, currency, count(*) AS bills, sum(worth) AS worth, min(invoice_id) AS example
        FROM (
            SELECT feed, invoice_id, min(currency) AS currency, sum(amount) AS worth
            {lines} AND invoice_id IN (SELECT invoice_id {lines} AND load_id > {above_load:d})
            GROUP BY feed, invoice_id, _scope
            HAVING max(load_id) > {above_load:d} AND CAST(min(sold_at) AS DATE) != CAST(max(sold_at) AS DATE)
                AND max(sold_at) > min(sold_at) + INTERVAL {LONGEST_BILL_HOURS} HOUR
        ) AS bills
        GROUP BY feed, currency ORDER BY feed, currency""")
    for row in found:
        yield (
            f"{row['feed']}: {row['bills']:,} of the bills, worth {row['worth']:,.2f} {row['currency']}, have lines on "
            f"more than one day and count as one order each, as bill {row['example']} does. "
            "If numbers start again each day, set `invoice_scope: store_day` and rebuild."
        )


def _uncosted(ask: Ask, currency: str) -> Iterator[str]:
    """Margin leaves out a sale that has no cost, which a user with a catalogue of costs would not expect."""
    found = ask("""
        SELECT _listed_in, count(*) AS lines, min(product_id) AS example
        FROM (SELECT product_key, _listed_in FROM fact_sales WHERE reporting_cost IS NULL AND is_product) AS sales
        JOIN dim_product USING (product_key) GROUP BY _listed_in ORDER BY _listed_in""")
    for row in found:
        lack = "the catalogue has none for their product at their time"
        if row["_listed_in"]:
            lack = f"`fx_rates` has no rate from the catalogue's {row['_listed_in']} to {currency} on their day"
        sales = f"{row['lines']:,} of the sales, such as those of {row['example']}"
        yield f"Margin leaves out {sales}, which have no cost: {lack}."


def _dates_that_are_no_days(ask: Ask, feeds: list[Feed]) -> Iterator[str]:
    """A spreadsheet keeps `Feb 2026` as the first of February, which would get the whole month's amount."""
    for feed in (feed for feed in feeds if feed.kind == "budget" and not feed.period):
        dated = (
            f"SELECT DISTINCT period FROM budget WHERE feed = '{feed.name}' AND length(period) = {len('2026-02-01')}"
        )
        days = sorted(date.fromisoformat(row["period"]) for row in ask(dated))
        are_apart = all((later - earlier).days >= 7 for earlier, later in pairwise(days))
        if days and are_apart and (len(days) > 1 or days[0].day == 1):
            yield (
                f"{feed.name}: its dates, such as {days[0]}, were each read as one day, and most days have no budget. "
                "Set the feed's `period` to month or week if a date stands for one, or else to day."
            )


def _restated(lake: Lake, search: Search, before: Stored, after: Stored) -> Iterator[str]:
    total = "SELECT coalesce(sum(reporting_amount), 0) AS revenue FROM sales"
    [[was], [now]] = (search.rows(total, sales=sales) for sales in (before, after))
    yield (
        f"The lake was restated from bronze under version {RULES_VERSION} of the rules. Net revenue was "
        f"{was['revenue']:,.2f} and, with any new rows, is {now['revenue']:,.2f} {lake.settings.currency}. "
        "docs/upgrading.md lists what changed."
    )


def _moved_months(search: Search, sales: tuple[Stored, Stored] | None, through: str, currency: str) -> Iterator[str]:
    """Only the files that the two versions of `sales` do not share are read."""
    if not sales:
        yield "This run cannot tell whether it moved a closed month. `retail-lake reconcile` shows that."
        return
    (before, after), month = sales, "strftime(sold_at, '%Y-%m')"
    found = search.rows(
        f"""SELECT month, feed, sum(worth) AS moved FROM (
            SELECT {month} AS month, feed, reporting_amount AS worth FROM gained
            UNION ALL SELECT {month}, feed, -reporting_amount FROM lost
        ) AS changes WHERE month <= '{through}' GROUP BY month, feed HAVING sum(worth) != 0 ORDER BY month, feed""",
        gained=replace(after, sparing=before.version),
        lost=replace(before, sparing=after.version),
    )
    for row in found:
        yield (
            f"{row['feed']}: {row['month']} is closed, and this run moved its net revenue by {row['moved']:+,.2f} "
            f"{currency}. That is booked in {month_after(through)}; the view `finance_adjustments` lists the invoices."
        )


def findings(
    lake: Lake,
    work: Work,
    search: Search,
    versions: Mapping[str, int],
    judged: Mapping[str, FeedCounts],
    touched: Mapping[str, Staged],
    *,
    has_past: bool = True,
) -> Findings:
    """`judged` counts the rows that the run worked on. Without `has_past`, the published run can no longer be read."""
    feeds = [feed for feed in lake.settings.feeds.values() if feed.name in judged]
    with_rows, currency = [feed for feed in feeds if judged[feed.name].landed], lake.settings.currency
    new = Ranges.above(0 if work.is_everything else work.published_load)
    past = {name: at for name, at in work.published_versions.items() if has_past and name not in work.hidden}
    sales = next(((Stored(name, past[name]), Stored(name, versions[name])) for name in SALES if name in past), None)
    tables = {name: Stored(name, version) for name, version in versions.items()}
    ask = of_bills = asking(search, tables)
    of_new_rows = asking(search, {name: rows.within("load_id", new) for name, rows in tables.items()})
    if "sales" in touched and not work.is_everything:  # A new line's whole bill is among them.
        times = Ranges.covering(touched["sales"].batches("sold_at"))
        of_bills = asking(search, {"silver/sales": tables["silver/sales"].within("sold_at", times)})

    def replaced() -> Findings:
        before = None if work.is_upgrade else past.get(DUPLICATES)
        moved = replacements.newly_moved(search, versions[DUPLICATES], before)
        return _together(Findings(*replacements.findings(moved, feed, judged[feed.name])) for feed in feeds)

    questions = [
        _notes(_restated(lake, search, *sales) if work.is_upgrade and sales else ()),
        _alarms(_moved_months(search, sales, through, currency) if (through := closed_through(work.ledger)) else ()),
        replaced,
        _notes(_changed_days(of_new_rows, with_rows)),
        _notes(row_checks.warnings(of_new_rows, with_rows)),
        _notes(_uncosted(ask, currency) if have_costs(with_rows, work.ledger) else ()),
        _alarms(_dates_that_are_no_days(ask, with_rows)),
        _alarms(_bills_on_many_days(of_bills, with_rows, 0 if work.is_upgrade else work.published_load)),
    ]
    return _together(at_once(call, questions))
