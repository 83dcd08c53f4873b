"""`report`: the pack of the last published run, in a file."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from retail_lake.commands.pack.figures import pack_of
from retail_lake.commands.pack.sheets import workbook
from retail_lake.commands.published import kpis_of_a_run
from retail_lake.kpis.trading import chosen_week, weeks
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.state.lake import open_lake
from retail_lake.state.runs import RunLog
from retail_lake.state.standing import standing_of

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from retail_lake.config import Settings


@dataclass(frozen=True)
class Written:
    out: Path
    week: str
    first_day: date
    last_day: date
    # What the workbook's last sheet says is missing or rejected.
    notes: list[str]


def report(
    settings: Settings, *, week: str | None = None, out: str | Path | None = None, spark: SparkSession | None = None
) -> Written:
    """Writes the workbook of a fiscal week, such as `2026-W07`; by default the last whole one."""
    if out and Path(out).suffix.lower() != ".xlsx":
        raise SettingsError(f"--out must name an .xlsx file, not {Path(out).name}.")
    lake = open_lake(settings, spark)
    log = RunLog.read(lake.tables)
    run = log.last_published(settings.lake)
    kpis = kpis_of_a_run(lake, run)
    chosen = chosen_week(weeks(kpis), week)
    pack = pack_of(kpis, chosen, log, standing_of(lake.tables.files, log))
    path = Path(out or f"trading-{chosen.label}.xlsx")
    content = workbook(pack)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise LakeError(f"Cannot write {path}: {error.strerror}.") from error
    return Written(
        path, chosen.label, chosen.first_day, chosen.last_day, [f"{n['what']}: {n['detail']}" for n in pack.gaps]
    )
