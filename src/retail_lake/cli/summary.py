"""A run's report and a lake's status, in words and tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import pyarrow as pa

from retail_lake.audit.counts import FeedCounts
from retail_lake.audit.remedies import remedy_for
from retail_lake.audit.report import RunReport
from retail_lake.cli.output import say, say_table
from retail_lake.commands.status import LakeStatus
from retail_lake.silver.joins import MISSING_PARTNER
from retail_lake.state.results import CheckResult, StoreGap

MOST_FILES_LISTED = 20
MOST_GAPS_LISTED = 10


def _say_counts(feeds: Mapping[str, FeedCounts]) -> None:
    rows = [(name, c.landed, c.accepted, c.duplicates, c.rejected) for name, c in feeds.items() if c.landed]
    if rows:
        say_table(("Feed", "Landed", "Accepted", "Duplicates", "Rejected"), rows)
    rejects = [
        (name, reason, rows, remedy_for(reason))
        for name, counts in feeds.items()
        for reason, rows in counts.reject_reasons.items()
    ]
    if rejects:
        say()
        say_table(("Feed", "Rejected as", "Rows", "What to do"), rejects)


def _some_of(names: list[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def _remarks(counts: FeedCounts) -> list[str]:
    remarks = []
    if counts.identical_worth:
        worth = " and ".join(f"{amount:,.2f} {currency}" for currency, amount in counts.identical_worth.items())
        remarks.append(
            f"identical lines were counted once. The {counts.duplicate_reasons['identical']:,} left out are worth "
            f"{worth}; `identical_lines: keep` counts each."
        )
    if counts.replaced:
        remarks.append(f"a later delivery replaced {counts.replaced:,} of the earlier rows.")
    if counts.withdrawn:
        remarks.append(f"withdrew {counts.withdrawn:,} of the earlier rows; bronze keeps them.")
    if counts.no_longer_rejected:
        remarks.append(f"{counts.no_longer_rejected:,} of the earlier rejects left the rejects.")
    if counts.newly_rejected:
        remarks.append(f"{counts.newly_rejected:,} of the earlier rows are now rejected.")
    if counts.bad_values:
        columns = ", ".join(f"{column} ({rows:,})" for column, rows in counts.bad_values.items())
        remarks.append(f"values that could not be read were left empty in {columns}.")
    return remarks


def say_checks(results: Sequence[CheckResult]) -> None:
    for one in (one for one in results if one.rows):
        some = "these rows" if one.rows == len(one.examples) else f"{one.rows:,} rows, such as"
        say(f"\nThe check `{one.name}` gives {some}:", "yellow")
        say_table(one.columns, one.examples, grouped=False)


def _say_gaps(gaps: Sequence[StoreGap]) -> None:
    if gaps:
        say("\nOn these days a store has no sales, or far fewer than usual:", "yellow")
        rows = [
            (g.feed, g.store, g.date, g.orders, g.expected_orders, round(g.shortfall)) for g in gaps[:MOST_GAPS_LISTED]
        ]
        say_table(("Feed", "Store", "Day", "Orders", "Expected", "Revenue short by"), rows)
    if more := len(gaps[MOST_GAPS_LISTED:]):
        say(f"And {more:,} earlier days; the view `pipeline_store_days` has them all.")


def say_report(report: RunReport, landing: str) -> None:
    is_judged = any(counts.accepted or counts.duplicates or counts.rejected for counts in report.feeds.values())
    if is_judged:
        _say_counts(report.feeds)
    elif landed := [(name, counts.landed) for name, counts in report.feeds.items() if counts.landed]:
        say_table(("Feed", "Landed"), landed)
    elif report.totals:
        say("No new rows landed. The lake now holds:\n")
        _say_counts(report.totals)
    say_checks(report.checks)
    notes = [*report.notes]
    notes += [f"{name}: {remark}" for name, counts in report.feeds.items() for remark in _remarks(counts)]
    notes += [
        f"{name}: unknown columns were left out: {_some_of(columns)}. To keep one, name it in `extra_columns`."
        for name, columns in report.unknown_columns.items()
    ]
    notes += [f"Skipped {file.path}: {file.reason}" for file in report.skipped_files[:MOST_FILES_LISTED]]
    if more := len(report.skipped_files[MOST_FILES_LISTED:]):
        notes.append(f"Skipped {more:,} more files; `--json` lists them all.")
    if report.status != "nothing_new":
        say()
    for note in notes:
        say(note)
    for alarm in report.alarms:
        say(alarm, "yellow")
    endings = {
        "nothing_new": f"Nothing new in {landing}.",
        "partial": f"Run {report.run_id} built its layer. Readers see it once gold is built.",
        "published": f"Run {report.run_id} reconciled and is published.",
    }
    say(endings[report.status], "bold")


def say_status(status: LakeStatus, lake: str) -> None:
    if status.published_at:
        say(f"{lake}, as published at {status.published_at:%Y-%m-%d %H:%M:%S} UTC\n", "bold")
        _say_counts(status.feeds)
        say()
        landed_at = {f"bronze/{feed}": at for feed, at in status.last_landed_at.items()}
        say_table(
            ("Table", "Rows", "Last landed (UTC)"), [(t, rows, landed_at.get(t)) for t, rows in status.tables.items()]
        )
    else:
        say(f"No run has been published in {lake}.", "bold")
    if status.recent_runs:
        say()
        runs = [
            (
                r.run_id,
                r.command,
                r.status,
                r.started_at,
                round((r.finished_at - r.started_at).total_seconds(), 1),
                r.error,
            )
            for r in status.recent_runs
        ]
        say_table(("Run", "Command", "Status", "Started (UTC)", "Seconds", "Error"), runs)
    if status.checks:
        say()
        outcomes = [
            (c.name, c.action, c.rows, "accepted" if c.is_accepted else "failed" if c.rows else "passed")
            for c in status.checks
        ]
        say_table(("Check", "Action", "Rows", "Result"), outcomes)
    say_checks(status.checks)
    _say_gaps(status.store_gaps)
    for feed, rows in status.waiting.items():
        say(f"{feed}: {rows:,} more rows have landed and wait for a run.", "yellow")
    for file in status.refused_files:
        say(f"Refused {file['path']}: {file['reason']}", "yellow")
    for file in status.partly_read_files:
        say(f"Read only part of {file['path']}: {file['reason']}", "yellow")
    for file in status.skipped_files[:MOST_FILES_LISTED]:
        say(f"Skipped {file['path']}: {file['reason']}", "yellow")
    if more := len(status.skipped_files[MOST_FILES_LISTED:]):
        say(f"Skipped {more:,} more files; `--json` lists them all.", "yellow")
    for alarm in status.alarms:
        say(alarm, "yellow")


def say_rejects(rows: pa.Table, shown: int) -> None:
    """The first few rows of each feed and reason."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, (feed, reasons) in enumerate(zip(rows["feed"].to_pylist(), rows["reasons"].to_pylist(), strict=True)):
        for reason in reasons:
            groups[feed, reason].append(place)
    for (feed, reason), places in sorted(groups.items()):
        say(f"{feed}: {reason}: {len(places):,}", "bold")
        say(remedy_for(reason))
        examples = rows.take(places[:shown]).to_pylist()
        say_table(("File", "Line", "Record"), [(r["file"], str(r["line"]), r["record"]) for r in examples])
        for row in examples if reason == MISSING_PARTNER else ():
            say(f"{row['file']}, line {row['line']}: {row['remedy']}")
        say()
    if any(len(places) > shown for places in groups.values()):
        say(f"Rejected rows: {rows.num_rows:,}. These are the first {shown} of each kind; `--out FILE.csv` writes all.")
    else:
        say(f"Rejected rows: {rows.num_rows:,}.")
