"""Auditing a run's tables, and reading the tables of the last run that passed."""

import logging
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial

from retail_lake.audit.counts import FeedCounts, count_rows, moved_rows
from retail_lake.audit.findings import Findings, findings
from retail_lake.audit.proofs import gold_against_silver, unaccounted_rows
from retail_lake.graph.declared import our_tables
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.readers.query import Reader, VersionExpired
from retail_lake.silver.revisits import DUPLICATES, REJECTS
from retail_lake.state.lake import Lake
from retail_lake.state.runs import RUNS, RunLog
from retail_lake.state.work import Work

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Audited:
    versions: dict[str, int]
    # Of the run's new rows, and of all rows.
    counts: dict[str, FeedCounts]
    totals: dict[str, FeedCounts] = field(default_factory=dict)
    findings: Findings = field(default_factory=Findings)


def table_names(work: Work) -> list[str]:
    """Those that a run of this work publishes."""
    return [*(table.name for table in our_tables(work.ledger.rows)), *work.own_tables]


def _with_earlier_rows(counts: dict[str, FeedCounts], lake: Lake, work: Work, versions: dict[str, int]) -> None:
    """Add what the run did to the rows of earlier runs."""
    moved = partial(moved_rows, lake.tables, work.published_load)
    if before := work.published_versions:
        for feed, rows in moved(DUPLICATES, versions[DUPLICATES], before[DUPLICATES], "reason = 'replaced'").items():
            counts[feed].replaced = rows
        for feed, rows in moved(REJECTS, before[REJECTS], versions[REJECTS]).items():
            counts[feed].no_longer_rejected = rows
        for feed, rows in moved(REJECTS, versions[REJECTS], before[REJECTS]).items():
            counts[feed].newly_rejected = rows
    for feed in counts:
        counts[feed].withdrawn = work.withdrawn_rows(feed)


def audit(lake: Lake, work: Work, *, with_gold: bool) -> Audited:
    """The whole lake is counted, not only the new rows, so damage from outside is found too."""
    versions = lake.tables.versions(table_names(work))
    reader = reader_for(lake.tables, versions)
    totals = count_rows(reader, versions)
    problems = [*unaccounted_rows(totals, work.ledger.rows), *(gold_against_silver(reader) if with_gold else ())]
    if problems:
        raise LakeError(
            f"The run does not reconcile and was not published: {'; '.join(problems)}. "
            "`retail-lake rebuild` makes silver and gold again from bronze."
        )
    counts = count_rows(reader, versions, work.published_load) if work.published_load else deepcopy(totals)
    judged, has_past = totals if work.is_everything else counts, True
    try:
        _with_earlier_rows(counts, lake, work, versions)
    except VersionExpired:  # Runs have failed for days, and this must not stop the one that succeeds.
        logger.warning("The last published run has expired, so this one cannot count the earlier rows that it changed.")
        has_past = False
    if not with_gold:
        return Audited(versions, counts, totals)
    found = Findings() if work.is_nothing else findings(lake, work, reader, judged, has_past=has_past)
    for name in sorted(work.redefined - work.own_tables.keys()):
        found.notes.append(f"{name} is no longer declared, and so is no longer published. Delete it if you wish.")
    return Audited(versions, counts, totals, found)


def published_reader(lake: Lake, log: RunLog | None = None) -> Reader:
    published = (log or RunLog.read(lake.tables)).last_published(lake.settings.lake)
    return reader_for(lake.tables, published.versions | lake.tables.versions([RUNS.name]))
