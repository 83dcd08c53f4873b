"""After the audit: the user's checks of the result, and the watch on stores."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from retail_lake.audit import result_checks, store_watch
from retail_lake.audit.journal import Journal
from retail_lake.audit.report import RunReport
from retail_lake.audit.result_checks import ResultCheck, StoppedByCheck
from retail_lake.kpis.catalogue import Shape, views_named_in
from retail_lake.kpis.views import define_views
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.readers import reader_for
from retail_lake.state.lake import Lake
from retail_lake.state.runs import RUNS, SCHEMA


@dataclass(frozen=True)
class Checking:
    lake: Lake
    checks: Sequence[ResultCheck]
    own_views: dict[str, str]
    accepted: Collection[str] = ()

    @property
    def _watched(self) -> list[str]:
        return [feed.name for feed in self.lake.settings.feeds.values() if feed.watch_stores]

    @property
    def is_wanted(self) -> bool:
        return bool(self.checks or self._watched)

    def run_as_alarms(
        self, report: RunReport, journal: Journal, versions: Mapping[str, int], rules: Mapping[str, str]
    ) -> None:
        """For a run that no check may hold up, not even one that is broken."""
        try:
            self.run(report, journal, versions, rules, may_stop=False)
        except LakeError as error:
            report.alarms.append(f"The checks could not be run, and hold up no erasure: {error.__cause__ or error}")

    def run(
        self,
        report: RunReport,
        journal: Journal,
        versions: Mapping[str, int],
        rules: Mapping[str, str],
        *,
        may_stop: bool,
    ) -> None:
        """Unless it `may_stop` the run, any check is an alarm."""
        settings, tables, shape = self.lake.settings, self.lake.tables, Shape.of(versions, rules)
        queries = " ".join(check.query for check in self.checks)
        if views_named_in(" ".join([queries, *self.own_views.values()]), [RUNS.bare_name]) and not tables.exists(
            RUNS.name
        ):
            tables.append_small(RUNS, SCHEMA.empty_table())
        reader = reader_for(tables, {**versions, **tables.versions([RUNS.name])})
        define_views(reader, queries, self.own_views, settings, shape)
        report.checks = [result_checks.tried(check, reader, self.accepted if may_stop else ()) for check in self.checks]
        journal.note(checks=report.checks)
        if may_stop and (
            stops := [one for one in report.checks if one.action == "stop" and one.rows and not one.is_accepted]
        ):
            raise StoppedByCheck(stops)
        report.alarms += result_checks.alarms(report.checks)
        if watched := self._watched:
            from retail_lake.kpis.runner import Kpis

            gaps = [gap for gap in store_watch.gaps_in(Kpis(reader, settings, shape)) if gap.feed in watched]
            report.alarms += store_watch.alarms(gaps, {*journal.standing.known_gaps}, settings.currency)
            journal.note(known_gaps=[*map(store_watch.key_of, gaps)])
