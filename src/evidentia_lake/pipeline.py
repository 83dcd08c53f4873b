"""The order of the steps from snapshots to silver. Gold is the dbt project in `dbt/`."""

from functools import partial

from evidentia_lake.lake import Lake
from evidentia_lake.silver import claims, papers
from evidentia_lake.source import SCHEMAS
from retail_lake.intake.snapshots import Snapshot, snapshots_due
from retail_lake.lakehouse import LakeError
from retail_lake.lakehouse.lock import writing_to
from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.mirror import Mirror, SnapshotLog, match_whole
from retail_lake.lakehouse.scratch import Scratch
from retail_lake.lakehouse.session import columns_for
from retail_lake.lakehouse.steps import OnStep, Steps
from retail_lake.lakehouse.tables.declaration import Table

BRONZE = {table: Table(f"bronze/raw_{table}", ("id",)) for table in SCHEMAS}
RUNS = "silver/bronze_runs"


def build_silver(lake: Lake, *, allow_empty: bool = False, on_step: OnStep | None = None) -> list[Snapshot]:
    """Reads the snapshots that are new, and returns them. They are logged last, so a run that fails is done again."""
    log = SnapshotLog(lake.tables, RUNS)
    with writing_to(lake.tables.files):
        taken = log.taken()
        if due := snapshots_due(lake.landing, SCHEMAS, taken, allow_empty=allow_empty):
            with columns_for(lake.tables.spark), Scratch(lake.tables.files / "_scratch") as scratch:
                merger, steps = Merger(lake.tables, scratch), Steps(on_step)
                _bronze(Mirror(merger, lake.landing, SCHEMAS), due, steps)
                _silver(merger, steps)
        elif not taken:
            raise LakeError(f"{lake.landing.uri} has no snapshot with a manifest. Run `evidentia-lake export` first.")
        new = [snapshot for snapshot in due if snapshot.run_id not in taken]
        log.add(new)
    return new


def _bronze(mirror: Mirror, due: list[Snapshot], steps: Steps) -> None:
    steps.side_by_side({target.name: partial(mirror.follow, table, target, due) for table, target in BRONZE.items()})


def _silver(merger: Merger, steps: Steps) -> None:
    """From all of bronze, since deleting one paper can change which other paper and claims are the duplicates."""
    all_papers = papers.papers(merger.tables.read(BRONZE["papers"].name))
    checked = claims.checked(merger.tables.read(BRONZE["claim_evidence"].name), all_papers)
    wanted = {
        Table("silver/papers", ("paper_id",)): all_papers,
        Table("silver/claims", ("claim_id",)): claims.accepted(checked),
        Table("silver/claims_rejects", ("claim_id",)): claims.rejected(checked),
    }
    steps.side_by_side({target.name: partial(match_whole, merger, target, rows) for target, rows in wanted.items()})
