"""The `evidentia-lake` command: parse, call, print. Results go to stdout, and progress to stderr."""

import os
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from evidentia_lake import environment
from evidentia_lake.gold import dbt_project, read_gold
from evidentia_lake.lake import in_folder
from evidentia_lake.report import write_report
from evidentia_lake.source import SCHEMAS
from retail_lake.intake import exporter
from retail_lake.intake.database import connection as database
from retail_lake.lakehouse import LakeError, SettingsError, one_line

LAKE = Path("data/evidentia")
Lake = Annotated[Path, typer.Option(metavar="DIR", envvar="EVIDENTIA_LAKE", help="Where snapshots and tables are.")]

app = typer.Typer(
    help="Evidentia's papers and claims, from its database to dbt models. DATABASE_URL names the database; "
    "without it, a SQLite file in the lake stands in.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _seed(lake: Path, papers: int, mode: Literal["first", "append", "reset", "if_empty"]) -> None:
    url = environment.database_url(lake)
    name = database.name_of(url)
    from evidentia_lake.demo import seed  # Only now, since it needs SQLAlchemy, which is an extra.

    lake.mkdir(parents=True, exist_ok=True)
    added = seed.seed(url, papers, mode)
    said = f"Added {added.papers:,} made-up papers and {added.claims:,} claims to the {name}."
    print(said if added.papers else f"The {name} already has papers, so none were added.")


@app.command()
def seed(
    papers: Annotated[int, typer.Option(min=1, metavar="N", help="How many, not counting re-uploads.")] = 40,
    append: Annotated[bool, typer.Option("--append", help="Add to the made-up papers that are there.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="First remove the made-up papers, and no others.")] = False,
    lake: Lake = LAKE,
) -> None:
    """Write made-up papers and claims to the database."""
    if append and reset:
        raise SettingsError("Give --append or --reset, not both.")
    _seed(lake, papers, "append" if append else "reset" if reset else "first")


@app.command()
def export(
    target: Annotated[str, typer.Option(metavar="NAMES", help="Any of local, s3 and volume, with commas.")] = "local",
    lake: Lake = LAKE,
) -> None:
    """Take a snapshot of the database."""
    targets = environment.targets(target, lake)
    snapshot = exporter.export(environment.database_url(lake), SCHEMAS, targets)
    rows = " and ".join(f"{count:,} rows of {table}" for table, count in snapshot.rows.items())
    print(f"Exported {rows} to {', '.join(target.uri for target in targets)} as run {snapshot.run_id}.")


def _say_step(name: str, seconds: float | None) -> None:
    if seconds is not None:
        print(f"  {name:<28}{seconds:6.1f} s", file=sys.stderr)


@app.command()
def run(
    allow_empty: Annotated[bool, typer.Option("--allow-empty", help="Believe a table that is now empty.")] = False,
    lake: Lake = LAKE,
) -> None:
    """Take new snapshots through bronze and silver, then build and test gold with dbt."""
    if not find_spec("pyspark"):
        raise LakeError("PySpark is not installed. Install Retail Lake with the extra `local`.")
    from evidentia_lake.pipeline import build_silver

    project = dbt_project(lake)
    snapshots = build_silver(in_folder(lake), allow_empty=allow_empty, on_step=_say_step)
    with redirect_stdout(sys.stderr):
        tests = project.build()
    gold = read_gold(lake, "metrics_layer_row_counts", "metrics_pipeline_summary")
    print(f"New snapshots: {len(snapshots)}. All {tests} dbt tests passed.")
    for row in gold.rows("FROM metrics_layer_row_counts ORDER BY step"):
        print("  {layer:<8}{table_name:<38}{row_count:>10,}".format(**row))
    [summary] = gold.rows("FROM metrics_pipeline_summary")
    said = "{silver_papers:,} papers in silver, {gold_papers:,} in gold, {rejected_claims:,} rejected claims"
    print(f"{said.format(**summary)}, {summary['rescaled_confidences']:,} rescaled confidences.")


@app.command()
def report(
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default report.html, in the lake.")] = None,
    lake: Lake = LAKE,
) -> None:
    """Write the BI page, as one HTML file."""
    out = out or lake / "report.html"
    write_report(lake, out)
    print(f"Wrote {out}.")


@app.command()
def demo(lake: Lake = LAKE) -> None:
    """Seed the database if it has no papers, then export, run and report."""
    _seed(lake, 40, "if_empty")
    export(lake=lake)
    run(lake=lake)
    report(lake=lake)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, add_help_option=False)
def dbt(context: typer.Context, lake: Lake = LAKE) -> None:
    """Run any dbt command on the project, such as `debug` or `docs generate`."""
    dbt_project(lake).command(context.args or ["--help"])


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="evidentia-lake")
    except Exception as error:
        if os.environ.get("RETAIL_LAKE_DEBUG"):
            raise
        print(one_line(error), file=sys.stderr)
        if not isinstance(error, LakeError):
            print("RETAIL_LAKE_DEBUG=1 shows the trace.", file=sys.stderr)
        sys.exit(2 if isinstance(error, SettingsError) else 1)
