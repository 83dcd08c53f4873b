"""The commands that only read a lake."""

from pathlib import Path
from typing import Annotated

import pyarrow as pa
import typer

from retail_lake.cli.options import Config, Engine, Json, Lake, Landing, settings_from
from retail_lake.cli.output import say, say_json, say_table
from retail_lake.cli.summary import say_rejects, say_status
from retail_lake.commands import reading
from retail_lake.commands.export import export
from retail_lake.commands.rejects import rejects as read_rejects

MOST_ROWS_SHOWN = 1000
REJECTS_SHOWN = 5
Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the rows to a .csv or .parquet file.")]


def status(
    config: Config = None, landing: Landing = None, lake: Lake = None, engine: Engine = None, as_json: Json = False
) -> None:
    """Show row counts by feed and table, freshness and recent runs."""
    settings = settings_from(config, landing, lake, engine)
    found = reading.status(settings)
    if as_json:
        say_json(found)
    else:
        say_status(found, settings.lake)


def sql(
    query: Annotated[str, typer.Argument(help="In DuckDB's dialect; tables go by their bare names, as `fact_sales`.")],
    out: Out = None,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Query the last published run."""
    rows = reading.sql(settings_from(config, landing, lake, engine), query)
    if not _has_written(rows, out, as_json):
        shown = [column.to_pylist() for column in rows.slice(0, MOST_ROWS_SHOWN).columns]
        say_table(rows.column_names, zip(*shown, strict=True), grouped=False)
        if rows.num_rows > MOST_ROWS_SHOWN:
            say(f"These are the first {MOST_ROWS_SHOWN:,} of {rows.num_rows:,} rows; `--out FILE` writes them all.")


def rejects(
    feed: Annotated[str | None, typer.Option(help="Only this feed's.")] = None,
    reason: Annotated[str | None, typer.Option(help="Only those with this reason.")] = None,
    out: Out = None,
    config: Config = None,
    landing: Landing = None,
    lake: Lake = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """List the rejected rows by feed and reason, with file, line and what to do."""
    rows = read_rejects(settings_from(config, landing, lake, engine), feed=feed, reason=reason)
    if not _has_written(rows, out, as_json):
        say_rejects(rows, REJECTS_SHOWN)


def _has_written(rows: pa.Table, out: Path | None, as_json: bool) -> bool:
    if out:
        export(rows, out)
    if as_json:
        say_json({"out": str(out), "rows": rows.num_rows} if out else rows.to_pylist())
    elif out:
        say(f"Wrote {rows.num_rows:,} rows to {out}.")
    return bool(out or as_json)
