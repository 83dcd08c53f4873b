"""Any view by name, the user's own included. Their files are read for each request, so an edit shows at once."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response

from retail_lake.audit.publication import published_reader
from retail_lake.kpis import VIEWS
from retail_lake.kpis.views import checked_own_views, views_for
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.tables.declaration import bare_name
from retail_lake.serve.models.base import Answer, Model, Problem
from retail_lake.serve.models.requests import PageOfView
from retail_lake.serve.published import Edition, Published


class Views(Model):
    own: Sequence[str]
    built_in: Sequence[str] = VIEWS
    # Gold's, as they were last published, the user's own included.
    tables: Sequence[str] = ()


class ViewRows(Answer):
    name: str
    columns: Sequence[str] = ()
    rows: Sequence[dict[str, Any]] = ()
    has_more: bool = False


def _gold_tables(edition: Edition) -> list[str]:
    run = edition.log.published
    return sorted(bare_name(name) for name in run.versions if name.startswith("gold/")) if run else []


def _page(edition: Edition, name: str, written: dict[str, str], asked: PageOfView) -> ViewRows:
    if not edition.kpis:
        return ViewRows(name=name)
    # A reader of its own, since the user's names may be those of definitions that the shared one holds.
    reader = published_reader(edition.lake, edition.log)
    views = views_for(name, written, edition.lake.settings, edition.kpis.shape)
    for view, sql in views.items():
        reader.define(view, sql)
    # A table's rows have no order of their own, and pages need one.
    order = "" if name in views else "ORDER BY ALL"
    found = reader.query(f'SELECT * FROM "{name}" {order} LIMIT {asked.limit + 1:d} OFFSET {asked.offset:d}')
    rows = [
        {column: float(value) if isinstance(value, Decimal) else value for column, value in row.items()}
        for row in found.slice(0, asked.limit).to_pylist()
    ]
    has_more = found.num_rows > asked.limit
    return ViewRows(run_id=edition.run_id, name=name, columns=found.column_names, rows=rows, has_more=has_more)


def view_routes(published: Published) -> APIRouter:
    router = APIRouter(prefix="/api/views", tags=["views"])

    def own() -> dict[str, str]:
        try:
            return checked_own_views(published.current().lake.settings)
        except SettingsError as error:
            raise HTTPException(503, str(error)) from error

    @router.get("")
    def views() -> Views:
        """The names of the views, and of the tables that can be asked for in the same way."""
        return Views(own=sorted(own()), tables=_gold_tables(published.current()))

    @router.get("/{name}", response_model=ViewRows, responses={404: {"model": Problem}})
    def view(name: str, asked: Annotated[PageOfView, Query()]) -> Response:
        """A view's or a gold table's rows, with no filter."""
        edition, written, name = published.current(), own(), name.lower()
        if name not in (names := [*sorted(written), *_gold_tables(edition), *VIEWS]):
            raise HTTPException(404, f"There is no such view. Choose from {', '.join(names)}.")
        key = ("view", name, asked, *written.items())
        body, _ = edition.cache.get(key, lambda: _page(edition, name, written, asked).model_dump_json().encode())
        return Response(body, media_type="application/json")

    return router
