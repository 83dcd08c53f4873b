"""Looking after a lake: checking all of it, and tidying it."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from retail_lake.audit import signing
from retail_lake.audit.counts import count_rows
from retail_lake.audit.integrity import broken_structure
from retail_lake.audit.journal import Journal
from retail_lake.audit.proofs import gold_against_silver, unaccounted_rows
from retail_lake.audit.publication import audit, table_names
from retail_lake.audit.report import RunReport
from retail_lake.audit.row_checks import require_sound_checks
from retail_lake.graph.building import build
from retail_lake.graph.declared import our_tables
from retail_lake.graph.own import own_tables, whole_graph, with_own_tables
from retail_lake.kpis.stored_views import keep_views
from retail_lake.lakehouse.engines.sizing import sized
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.lakehouse.graph.loading import OwnTable
from retail_lake.lakehouse.merge import Comparer
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.scratch import Scratch
from retail_lake.lakehouse.search import Search
from retail_lake.lakehouse.session import columns_for
from retail_lake.lakehouse.steps import OnStep, Steps
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.upkeep import USUAL_HOURS
from retail_lake.state.erasures import unfinished
from retail_lake.state.lake import Lake, open_lake
from retail_lake.state.renewal import renew
from retail_lake.state.rulebook import notes_to_record
from retail_lake.state.runs import RUNS, RunLog
from retail_lake.state.work import Work

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from retail_lake.config import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class CheckReport:
    problems: list[str]
    landed_rows: int


@dataclass
class Tidied:
    files_before: int
    files_after: int
    files_deleted: int | None = None


@dataclass(frozen=True)
class MaintenanceReport:
    tables: dict[str, Tidied] = field(default_factory=dict)
    inbox_files_deleted: int = 0


def check(settings: Settings, *, spark: SparkSession | None = None, on_step: OnStep | None = None) -> CheckReport:
    """Work silver and gold out again from bronze, compare them row by row, and test keys, references and versions.

    It reads each table's newest version, so that it finds changes made from outside. It changes no table.
    """
    lake, steps, own = open_lake(settings, spark), Steps(on_step), own_tables(settings)
    require_sound_checks(settings.feeds.values())
    RunLog.read(lake.tables).last_published(settings.lake)
    with lake.writing():
        work = with_own_tables(Journal(lake, "check", steps).work(), own)
        if work.is_due or unfinished(work.ledger) or notes_to_record(settings, work.ledger, is_published=True):
            raise LakeError(
                "The lake has rows, settings, rules or own tables that no run has published. "
                "Run `retail-lake run` first."
            )
        names, landed = table_names(settings, work), work.ledger.rows
        versions = lake.tables.versions(names)
        if problems := [f"{name}: the table is missing" for name in names if name not in versions]:
            return CheckReport(problems, sum(landed.values()))
        reader = reader_for(lake.tables, versions)
        tables = whole_graph(settings, work, own)
        problems += steps.run("count", lambda: [*unaccounted_rows(count_rows(reader, names), landed)])
        problems += steps.run("totals", lambda: gold_against_silver(reader.rows, names))
        problems += steps.run("keys", lambda: [*broken_structure(reader, tables)])
        problems += _differences(lake, replace(work, published_versions={}), own, steps)
        return CheckReport(problems, sum(landed.values()))


def _differences(lake: Lake, everything: Work, own: Mapping[str, OwnTable], steps: Steps) -> list[str]:
    """A rebuild that compares where it would write."""
    is_small = everything.is_small(lake.tables)
    spark = steps.run("start", lambda: lake.tables.start(is_small))
    with (
        columns_for(spark),
        sized(spark, is_small=is_small),
        Scratch(lake.tables.files / "_scratch") as scratch,
    ):
        comparer = Comparer(lake.tables, scratch)
        build(lake, everything, own, comparer, steps, ("silver", "gold"))
    hints = [
        f"{table.name}: if nothing else has written to it, its `by` is wrong: the rows of one `{table.by}` depend on "
        f"those of another. Correct or remove `by` in {mine.file}, line {mine.line}"
        for mine in own.values()
        if (table := mine.table).by and any(problem.startswith(f"{table.name}:") for problem in comparer.problems)
    ]
    return [*sorted(comparer.problems), *hints]


def maintain(
    settings: Settings,
    *,
    keep_hours: int = USUAL_HOURS,
    spark: SparkSession | None = None,
    on_step: OnStep | None = None,
) -> MaintenanceReport:
    """OPTIMIZE, checkpoint and VACUUM each table, and clean the inbox.

    Replaced files are kept for `keep_hours`, and for as long as the published run needs them.
    """
    if keep_hours < 0:
        raise SettingsError(f"--keep-hours cannot be negative: {keep_hours}.")
    lake, steps = open_lake(settings, spark), Steps(on_step)
    RunLog.read(lake.tables).last_published(settings.lake)
    with lake.writing():
        lake.mark_format()
        journal = Journal(lake, "maintain", steps)
        journal.log = signing.finish(lake, journal.log, steps)
        work, upkeep, published = journal.work(), lake.upkeep, journal.log.last_published(settings.lake)
        before = lake.tables.versions([*table_names(settings, work), RUNS.name])
        files = {name: upkeep.live_files(name) for name in before}
        order = {table.name: table.ordered_by for table in our_tables(settings.feeds.values())}
        steps.side_by_side({f"optimize {name}": partial(upkeep.compact, name, order.get(name)) for name in before})
        tables = {name: Tidied(files[name], upkeep.live_files(name)) for name in before}
        # Only compaction has touched the tables since, so readers can move on, and the old files can go in time.
        is_untouched = all(before.get(name) == version for name, version in published.versions.items())
        may_publish = is_untouched and work.is_nothing and not settings.catalog
        if may_publish and lake.tables.versions(published.versions) != published.versions:
            with Scratch(lake.tables.files / "_scratch") as scratch:
                audited = steps.run(
                    "audit", lambda: audit(lake, work, Search(lake.tables, scratch), {}, with_gold=True)
                )
            journal.publish(work, RunReport({}), audited)
            published = RunLog.read(lake.tables).last_published(settings.lake)
        age = datetime.now(UTC) - published.started_at
        vacuums = {
            f"vacuum {name}": partial(
                upkeep.vacuum, name, timedelta(hours=keep_hours), published.versions.get(name), age
            )
            for name in tables
        }
        for tidied, deleted in zip(tables.values(), steps.side_by_side(vacuums).values(), strict=True):
            tidied.files_deleted = deleted
        if isinstance(lake.tables, CatalogTables):  # Last, since there a VACUUM is a commit too.
            renewed = steps.run("publish", partial(renew, lake.tables, journal.log, "maintain"))
            published = renewed.last_published(settings.lake)
            if stale := keep_views(lake, published.versions, published.rules, steps):
                logger.warning(stale)
        return MaintenanceReport(tables, lake.inbox.clean(published.through_load))
