"""Auditing a run's tables, and reading the tables of the last run that passed."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from operator import call

from retail_lake.audit.counts import Ask, FeedCounts, Tally, asking, moved_rows
from retail_lake.audit.findings import Findings, findings
from retail_lake.audit.proofs import gold_against_silver, unaccounted_rows
from retail_lake.config import Settings
from retail_lake.graph.declared import our_tables
from retail_lake.lakehouse.errors import LakeError, VersionExpired
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.search import Search, Stored
from retail_lake.lakehouse.steps import at_once, both
from retail_lake.silver.revisits import DUPLICATES, REJECTS
from retail_lake.state.closings import OF_CLOSINGS
from retail_lake.state.lake import Lake
from retail_lake.state.runs import RUNS, RunLog
from retail_lake.state.work import Work

logger = logging.getLogger(__name__)
# All rows, and the run's new ones.
Counted = tuple[Tally, Tally]


@dataclass(frozen=True)
class Audited:
    versions: dict[str, int]
    # Of the run's new rows, and of all rows.
    counts: dict[str, FeedCounts]
    totals: dict[str, FeedCounts] = field(default_factory=dict)
    findings: Findings = field(default_factory=Findings)
    # What `totals` are made of, for the next run to start from.
    tally: Tally = field(default_factory=lambda: Tally([]))


def table_names(settings: Settings, work: Work) -> list[str]:
    """Those that a run of this work publishes."""
    signed = [table for table in OF_CLOSINGS if table.name in work.published_versions]
    return [
        *(table.name for table in (*our_tables(settings.feeds.values(), work.ledger.rows), *signed)),
        *work.own_tables,
    ]


def _with_earlier_rows(counts: dict[str, FeedCounts], search: Search, work: Work, versions: dict[str, int]) -> None:
    """Add what the run did to the rows of earlier runs."""
    for feed, own in counts.items():
        own.withdrawn = work.withdrawn_rows(feed)
    if before := work.published_versions:
        moved = partial(moved_rows, search, work.published_load)
        questions = (
            partial(moved, DUPLICATES, versions[DUPLICATES], before[DUPLICATES], "reason = 'replaced'"),
            partial(moved, REJECTS, before[REJECTS], versions[REJECTS]),
            partial(moved, REJECTS, versions[REJECTS], before[REJECTS]),
        )
        answers = at_once(call, questions)
        for feed, own in counts.items():
            own.replaced, own.no_longer_rejected, own.newly_rejected = (rows.get(feed, 0) for rows in answers)


def _asking(search: Search, versions: Mapping[str, int], sparing: Mapping[str, int]) -> Ask:
    return asking(search, {name: Stored(name, version, sparing.get(name)) for name, version in versions.items()})


def _by_what_changed(
    search: Search, work: Work, versions: dict[str, int], expected: list[str], *, with_gold: bool
) -> Counted | None:
    """The published tables reconciled, so these do if the files that they have gained and lost since do.

    That includes what something else has committed. None if it cannot be shown so.
    """
    before, names = work.published_versions, versions.keys() - work.own_tables.keys()
    if work.is_everything or not work.published_tally or not before.keys() - work.redefined <= versions.keys():
        return None
    if not all(search.is_intact(name, versions[name]) for name in names):
        return None
    gained, lost = _asking(search, versions, before), _asking(search, before, versions)
    try:
        (added, removed), gold = both(
            partial(at_once, Tally.of, (gained, lost), (versions, before), (work.published_load, 0)),
            partial(gold_against_silver, gained, expected if with_gold else (), lost),
        )
        totals = Tally(work.published_tally).plus(added).plus(removed, -1)
        return None if [*unaccounted_rows(totals.by_feed(), work.ledger.rows), *gold] else (totals, added.new)
    except VersionExpired:
        return None


def _by_counting_all(
    search: Search, work: Work, versions: dict[str, int], expected: list[str], *, with_gold: bool
) -> Counted:
    ask = _asking(search, versions, {})
    totals, gold = both(
        partial(Tally.of, ask, versions, work.published_load),
        partial(gold_against_silver, ask, expected if with_gold else ()),
    )
    if problems := [*unaccounted_rows(totals.by_feed(), work.ledger.rows), *gold]:
        raise LakeError(
            f"The run does not reconcile and was not published: {'; '.join(problems)}. "
            "`retail-lake rebuild` makes silver and gold again from bronze."
        )
    return totals.plus(Tally([])), totals.new


def audit(lake: Lake, work: Work, search: Search, touched: Mapping[str, Staged], *, with_gold: bool) -> Audited:
    versions = lake.tables.versions(names := table_names(lake.settings, work))
    proved = _by_what_changed(search, work, versions, names, with_gold=with_gold)
    tally, new = proved or _by_counting_all(search, work, versions, names, with_gold=with_gold)
    totals, new_counts = tally.by_feed(), new.by_feed()
    counts = {feed: new_counts.get(feed, FeedCounts()) for feed in totals}

    def find(*, has_past: bool) -> Findings:
        if work.is_nothing or not with_gold:
            return Findings()
        judged = totals if work.is_everything else counts
        return findings(lake, work, search, versions, judged, touched, has_past=has_past)

    try:
        found, _ = both(partial(find, has_past=True), partial(_with_earlier_rows, counts, search, work, versions))
    except VersionExpired:  # Only a run that succeeds can replace it.
        logger.warning("The last published run has expired, so this one cannot say how it changed earlier rows.")
        found = find(has_past=False)
    if not with_gold:
        return Audited(versions, counts, totals)
    for name in sorted(work.redefined - work.own_tables.keys()):
        found.notes.append(f"{name} is no longer declared, and so is no longer published. Delete it if you wish.")
    return Audited(versions, counts, totals, found, tally)


def published_reader(lake: Lake, log: RunLog | None = None) -> Reader:
    published = (log or RunLog.read(lake.tables)).last_published(lake.settings.lake)
    return reader_for(lake.tables, published.versions | lake.tables.versions([RUNS.name]))
