"""A run: take what arrived, plan the work, build the graph, audit it and publish it."""

import logging
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import get_args

from retail_lake.audit.checking import Checking
from retail_lake.audit.counts import FeedCounts
from retail_lake.audit.journal import Journal
from retail_lake.audit.misplaced import with_destinations
from retail_lake.audit.notifications import tell_of_alarms, tell_of_failure
from retail_lake.audit.publication import Audited, audit, table_names
from retail_lake.audit.receipts import finish_erasures, mark_tables
from retail_lake.audit.report import RunReport, alarms
from retail_lake.audit.result_checks import result_checks
from retail_lake.audit.row_checks import require_sound_checks
from retail_lake.bronze import rereading
from retail_lake.bronze import tables as bronze
from retail_lake.bronze.arrivals import arrival_alarms, record_changes, take_arrivals
from retail_lake.config import Settings
from retail_lake.graph.building import build
from retail_lake.graph.describing import describe
from retail_lake.graph.own import own_tables, with_own_tables
from retail_lake.intake import Intake
from retail_lake.kpis.stored_views import keep_views
from retail_lake.kpis.views import checked_own_views, refuse_views_names
from retail_lake.lakehouse.engines.sizing import sized
from retail_lake.lakehouse.errors import LakeError, VersionExpired, is_failure
from retail_lake.lakehouse.graph.loading import OwnTable
from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.scratch import Scratch, Staged
from retail_lake.lakehouse.search import Search
from retail_lake.lakehouse.session import columns_for
from retail_lake.lakehouse.spark import SparkSession
from retail_lake.lakehouse.steps import OnStep, Steps
from retail_lake.state.erasures import unfinished
from retail_lake.state.lake import Lake, open_lake
from retail_lake.state.runs import RUNS, Layer, RunLog
from retail_lake.state.work import Work

logger = logging.getLogger(__name__)

# Commits a command's changes to the inbox. It is told whether a run has been published.
Arrive = Callable[[Lake, bool], Intake]


def run(
    settings: Settings,
    *,
    only: Layer | None = None,
    accept: Collection[str] = (),
    spark: SparkSession | None = None,
    on_step: OnStep | None = None,
) -> RunReport:
    """Take what is new in landing through bronze, silver and gold, audit it and publish it.

    `only` builds one layer: bronze with intake, silver, or gold with the audit and publication. `accept` names checks
    that are not to stop this run.
    """
    arrive = take_arrivals if only in (None, "bronze") else record_changes
    accepted = [accept] if isinstance(accept, str) else accept
    return execute(open_lake(settings, spark), "run", arrive, Steps(on_step), only, [*map(str.lower, accepted)])


def execute(
    lake: Lake, command: str, arrive: Arrive, steps: Steps, only: Layer | None = None, accepted: Collection[str] = ()
) -> RunReport:
    settings, journal = lake.settings, None
    try:
        own, views = own_tables(settings), checked_own_views(settings)
        refuse_views_names(own, views)
        require_sound_checks(settings.feeds.values())
        checking = Checking(lake, result_checks(settings, views, accepted), views, accepted)
        with lake.writing(), (journal := Journal(lake, command, steps, only or "gold")).running():
            report = _run(lake, journal, arrive, steps, only, own, checking)
    except BaseException as error:
        if settings.notify and is_failure(error):
            waiting = journal.rows_in_hand if journal else 0
            for problem in tell_of_failure(lake, error, only, steps.step_that_raised(error), waiting):
                logger.warning(problem)
        raise
    report.notes += tell_of_alarms(lake, report.alarms, only) if settings.notify else []
    return report


def _run(
    lake: Lake,
    journal: Journal,
    arrive: Arrive,
    steps: Steps,
    only: Layer | None,
    own: Mapping[str, OwnTable],
    checking: Checking,
) -> RunReport:
    report, has_gold = _take(lake, journal, arrive, steps, only), only in (None, "gold")
    work = _plan(lake, journal, own)
    is_erasing = has_gold and bool(unfinished(work.ledger))

    def check(versions: Mapping[str, int], rules: Mapping[str, str], *, may_stop: bool) -> None:
        if is_erasing and checking.is_wanted:
            steps.run("checks", partial(checking.run_as_alarms, report, journal, versions, rules))
        elif has_gold and checking.is_wanted:
            steps.run("checks", partial(checking.run, report, journal, versions, rules, may_stop=may_stop))
        elif has_gold and journal.standing.checks:
            journal.note(checks=[])

    if _is_due(work, journal.log, only):
        journal.begin(work, report)
        is_small = work.is_small(lake.tables)
        spark = steps.run("start", partial(lake.tables.start, is_small))
        with (
            columns_for(spark),
            sized(spark, is_small=is_small),
            Scratch(lake.tables.files / "_scratch") as scratch,
        ):
            merger = Merger(lake.tables, scratch)
            try:
                touched = _build(lake, work, own, merger, steps, only)
            except VersionExpired:  # Only a run that succeeds can replace it, and any step can be repeated.
                if work.is_everything:
                    raise
                logger.warning("The last published run has expired, so all rows are judged again.")
                work = replace(work, starts_over=True)
                touched = _build(lake, work, own, merger, steps, only)
            report.notes += describe(lake, work, own, steps) if has_gold else []
            audited = _audit(lake, work, merger.search, touched, steps, only)
        check(audited.versions, work.ledger.notes.get("rules", {}), may_stop=True)
        report.add_audit(audited)
        _remark(report, lake, work)
        journal.publish(work, report, audited)
        if has_gold and (stale := keep_views(lake, audited.versions, work.ledger.notes["rules"], steps)):
            report.alarms.append(stale)
    else:
        if (published := journal.log.published) and has_gold:
            if stale := keep_views(lake, published.versions, published.rules, steps):
                report.alarms.append(stale)
            check(published.versions, published.rules, may_stop=False)
        _remark(report, lake, work)
    if is_erasing:
        report.notes += steps.run("purge", lambda: finish_erasures(lake, RunLog.read(lake.tables)))
    return report


def _take(lake: Lake, journal: Journal, arrive: Arrive, steps: Steps, only: Layer | None) -> RunReport:
    published = journal.log.published
    if published and lake.inbox.next_load() <= published.through_load:
        raise LakeError(
            f"The tables were built from loads that {lake.inbox.folder.uri} lacks. Set `lake` to the folder that "
            "their runs have used, or restore its `_inbox` from a backup."
        )
    lake.mark_format()
    journal.catch_up()
    taken = steps.run("intake", lambda: arrive(lake, published is not None))
    if only in (None, "bronze"):
        taken = replace(taken, skipped=with_destinations(taken.skipped, lake.settings))
        journal.note_intake(taken)
    return RunReport.of_intake(lake.settings, taken, steps.seconds)


def _plan(lake: Lake, journal: Journal, own: Mapping[str, OwnTable]) -> Work:
    work = with_own_tables(journal.work(), own)
    if not (own and work.is_nothing):
        return work
    # A run that died may have written an own table by a source that has since been put back.
    newest = lake.tables.versions(work.own_tables)
    moved = {name for name in work.own_tables if newest.get(name) != work.published_versions.get(name)}
    return replace(work, redefined=work.redefined | moved)


def _is_due(work: Work, log: RunLog, only: Layer | None) -> bool:
    if only in ("bronze", "silver"):
        return not work.is_nothing and not log.has_built(only, work.ledger.load)
    if only == "gold" and not work.is_nothing and not log.has_built("silver", work.ledger.load):
        raise LakeError("Silver is behind bronze. Run `--only silver` first.")
    return work.is_due


def _build(
    lake: Lake, work: Work, own: Mapping[str, OwnTable], merger: Merger, steps: Steps, only: Layer | None
) -> Mapping[str, Staged]:
    if only == "silver" and not bronze.is_up_to_date(lake, work):
        raise LakeError("Bronze lacks some of the rows that intake took. Run `--only bronze` first.")
    touched = build(lake, work, own, merger, steps, (only,) if only else get_args(Layer))
    if only in (None, "gold"):
        names = table_names(lake.settings, work)
        steps.run("compact", lambda: lake.upkeep.compact_crowded([*names, RUNS.name]))
        if unfinished(work.ledger):
            mark_tables(lake, names)
    return touched


def _audit(
    lake: Lake, work: Work, search: Search, touched: Mapping[str, Staged], steps: Steps, only: Layer | None
) -> Audited:
    if only == "bronze":
        return Audited({}, {feed: FeedCounts(sum(work.new_rows(feed).values())) for feed in work.ledger.rows})
    return steps.run("audit", lambda: audit(lake, work, search, touched, with_gold=only != "silver"))


def _remark(report: RunReport, lake: Lake, work: Work) -> None:
    report.notes += rereading.notes(work)
    report.alarms += [*alarms(report, lake, work.ledger), *arrival_alarms(work)]
