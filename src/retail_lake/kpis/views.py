"""The views that a query needs, ours and the user's. What they need is loaded only if there are some."""

from collections.abc import Collection, Mapping
from pathlib import Path

from retail_lake.config import Settings
from retail_lake.kpis.catalogue import VIEWS, Shape, views_named_in
from retail_lake.lakehouse.graph.loading import OwnTable
from retail_lake.lakehouse.readers.query import Reader


def checked_own_views(settings: Settings) -> dict[str, str]:
    if not settings.views:
        return {}
    from retail_lake.kpis.own import own_views

    return own_views(Path(settings.views), settings)


def refuse_views_names(tables: Mapping[str, OwnTable], own_views: Collection[str]) -> None:
    for name in tables.keys() & {*VIEWS, *own_views}:
        raise tables[name].wrong(f"the name `{name}` is taken by a view; choose another")


def define_views(reader: Reader, query: str, own: dict[str, str], settings: Settings, shape: Shape) -> None:
    for name, view in views_for(query, own, settings, shape).items():
        reader.define(name, view)


def views_for(query: str, written: dict[str, str], settings: Settings, shape: Shape) -> dict[str, str]:
    """Each one's query by name, after those that it selects from. `written` are the user's own, once checked."""
    own: dict[str, str] = {}
    for name, sql in reversed(written.items()):
        if views_named_in(query, [name]):
            own, query = {name: sql} | own, f"{query} {sql}"
    if not (ours := views_named_in(query)):
        return own
    from retail_lake.kpis.compose import view_sql

    return {name: view_sql(name, settings, shape) for name in ours} | own
