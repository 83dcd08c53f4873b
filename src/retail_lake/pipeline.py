"""The order of the steps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from retail_lake.audit.counts import FeedCounts, table_names
from retail_lake.audit.journal import Journal
from retail_lake.audit.misplaced import with_destinations
from retail_lake.audit.publication import Audited, audit
from retail_lake.audit.report import RunReport, alarms
from retail_lake.bronze import rereading
from retail_lake.bronze.arrivals import arrival_alarms, record_changes, take_arrivals
from retail_lake.intake import Intake
from retail_lake.kpis.stored_views import keep_views
from retail_lake.kpis.views import checked_own_views
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.session import columns_for
from retail_lake.lakehouse.steps import OnStep, Steps
from retail_lake.state.lake import Lake, open_lake
from retail_lake.state.runs import RUNS, Layer, RunLog
from retail_lake.state.work import Work

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from retail_lake.config import Settings

# Commits a command's changes to the inbox. It is told whether a run has been published.
Arrive = Callable[[Lake, bool], Intake]


def run(
    settings: Settings, *, only: Layer | None = None, spark: SparkSession | None = None, on_step: OnStep | None = None
) -> RunReport:
    """Take what is new in landing through bronze, silver and gold, audit it and publish it.

    `only` builds one layer: bronze with intake, silver, or gold with the audit and publication.
    """
    arrive = take_arrivals if only in (None, "bronze") else record_changes
    return execute(open_lake(settings, spark), "run", arrive, Steps(on_step), only)


def execute(lake: Lake, command: str, arrive: Arrive, steps: Steps, only: Layer | None = None) -> RunReport:
    checked_own_views(lake.settings)
    with lake.writing(), (journal := Journal(lake, command, steps, only or "gold")).running():
        published = journal.log.published
        if published and lake.inbox.next_load() <= published.through_load:
            raise LakeError(
                f"The tables were built from loads that {lake.inbox.folder.uri} lacks. Set `lake` to the folder that "
                "their runs have used, or restore its `_inbox` from a backup."
            )
        lake.mark_format()
        journal.renew_old_versions()
        taken = steps.run("intake", lambda: arrive(lake, published is not None))
        if only in (None, "bronze"):
            taken = replace(taken, skipped=with_destinations(taken.skipped, lake.settings))
            journal.note_intake(taken)
        report = RunReport.of_intake(lake.settings, taken, steps.seconds)
        work = journal.work()
        if not work.is_nothing and not (only and journal.log.has_built(only, work.ledger.load)):
            journal.begin(work, report)
            start = partial(lake.tables.start, work.is_small)
            with columns_for(steps.run("start", start)):
                audited = _build(lake, work, steps, only, journal.log)
            journal.record_success(work, report, audited)
        elif published and only in (None, "gold"):
            keep_views(lake, published.versions, published.rules, steps)
        report.notes += rereading.notes(work)
        report.alarms += [*alarms(report, lake, work.ledger), *arrival_alarms(work)]
        return report


def _build(lake: Lake, work: Work, steps: Steps, only: Layer | None, log: RunLog) -> Audited:
    # Imported here so that a run with nothing new does not pay for loading PySpark.
    from retail_lake.bronze import tables as bronze
    from retail_lake.gold.build import Gold
    from retail_lake.lakehouse.merge import Merger
    from retail_lake.lakehouse.scratch import Scratch
    from retail_lake.silver import build as silver
    from retail_lake.silver.touched import Finder

    if only in (None, "bronze"):
        bronze.build(lake, work, steps)
    if only == "bronze":
        return Audited({}, {feed: FeedCounts(sum(work.new_rows(feed).values())) for feed in work.ledger.rows})
    if only == "silver" and not bronze.is_up_to_date(lake, work):
        raise LakeError("Bronze lacks some of the rows that intake took. Run `--only bronze` first.")
    if only == "gold" and not log.has_built("silver", work.ledger.load):
        raise LakeError("Silver is behind bronze. Run `--only silver` first.")

    with Scratch(lake.tables.files / "_scratch") as scratch:
        merger = Merger(lake.tables, scratch)
        touched = silver.find_touched(Finder(lake, work, scratch), steps)
        if only != "gold":
            silver.build(touched, work, merger, steps)
        if only != "silver":
            Gold(lake, work, touched, merger).build(steps)
            steps.run("compact", lambda: lake.upkeep.compact_crowded([*table_names(work.ledger.rows), RUNS]))
            keep_views(lake, table_names(work.ledger.rows), work.ledger.notes["rules"], steps)
    return steps.run("audit", lambda: audit(lake, work, with_gold=only != "silver"))
