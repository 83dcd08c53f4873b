"""The KPIs, the pipeline's metrics and the user's own queries as views in the catalog."""

from collections.abc import Mapping
from functools import partial
from itertools import takewhile

from retail_lake.config import Settings
from retail_lake.kpis.catalogue import TRENDS, VIEWS, Shape, definitions
from retail_lake.kpis.views import checked_own_views
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.state.lake import Lake


def _place(view: str) -> str:
    """Those that read bronze or silver stay out of the schema that analysts are granted."""
    return f"ops/{view}" if view.startswith(("pipeline_", "finance_adjustments")) else f"gold/{view}"


def _opening_comment(sql: str) -> str:
    return " ".join(line.removeprefix("--").strip() for line in takewhile(lambda s: s[:2] == "--", sql.splitlines()))


def keep_views(lake: Lake, versions: Mapping[str, int], rules: Mapping[str, str], steps: Steps) -> str | None:
    """Makes the views show a run that has been published, as this release defines them. A folder stores none.

    Returns what went wrong, if anything did, since the caller's own work is done by now. The next run tries again.
    """
    try:
        if isinstance(lake.tables, CatalogTables):
            steps.run("views", partial(_define, lake.tables, lake.settings, versions, Shape.of(versions, rules)))
    except LakeError as error:
        return f"The catalog's views are not all up to date with the published run. {error}"
    return None


def _define(tables: CatalogTables, settings: Settings, versions: Mapping[str, int], shape: Shape) -> None:
    # Imported here so that a lake in a folder does not pay for loading sqlglot.
    from retail_lake.kpis.compose import view_sql
    from retail_lake.lakehouse.readers.catalog_views import define_views

    own = checked_own_views(settings)
    written = {**definitions(shape), **{view: f"-- One row per {period}." for view, period in TRENDS.items()}, **own}
    views = {view: view_sql(view, settings, shape, to_store=True) for view in VIEWS} | own
    comments = {_place(view): _opening_comment(written[view]) for view in views}
    define_views(tables, {_place(view): sql for view, sql in views.items()}, versions, comments)
