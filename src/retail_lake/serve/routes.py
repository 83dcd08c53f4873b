"""The routes that read figures: as JSON through the cache, or as a file."""

import io
from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Response

from retail_lake.commands.export import write_csv
from retail_lake.commands.pack import pack_of, workbook
from retail_lake.commands.rejects import with_current_files
from retail_lake.kpis import VIEWS
from retail_lake.kpis.catalogue import Shape, definitions
from retail_lake.kpis.runner import Kpis
from retail_lake.kpis.trading import weeks
from retail_lake.serve.answers import business, downloads, pipeline, trading
from retail_lake.serve.answers.asking import Asking, Figures, totals_of
from retail_lake.serve.models.admin import Status
from retail_lake.serve.models.base import Answer
from retail_lake.serve.models.customers import CustomerInsights
from retail_lake.serve.models.lineage import Bridge, ClosedMonths, Graph, Lineage, RejectedRows, StoreGaps
from retail_lake.serve.models.operations import Inventory, Operations
from retail_lake.serve.models.requests import (
    Asked,
    ByLevel,
    ByPeriod,
    Filtered,
    Limited,
    OfRejects,
    OfSpan,
    OfView,
    OfWeek,
    PageOfRejects,
)
from retail_lake.serve.models.sales import CitySales, RevenueTrend, SalesChannel, Summary, TopProducts
from retail_lake.serve.models.trading import (
    DeadStock,
    OrderList,
    ProductLists,
    Trading,
    TradingBreakdown,
    TradingTrend,
    WhyItMoved,
)
from retail_lake.serve.published import Edition, Published

Route = tuple[type[Asked], type[Answer], Callable[[Asking, Any], Figures]]

ROUTES: dict[str, Route] = {
    "/api/status": (Asked, Status, pipeline.status),
    "/api/kpi/summary": (Filtered, Summary, business.summary),
    "/api/kpi/revenue-trend": (ByPeriod, RevenueTrend, business.revenue_trend),
    "/api/kpi/top-products": (Limited, TopProducts, business.top_products),
    "/api/kpi/city-sales": (Limited, CitySales, business.city_sales),
    "/api/kpi/sales-channel": (Limited, SalesChannel, business.sales_channel),
    "/api/kpi/operations-metrics": (Limited, Operations, business.operations),
    "/api/kpi/inventory-status": (Limited, Inventory, business.inventory),
    "/api/kpi/customer-insights": (Limited, CustomerInsights, business.customers),
    "/api/trading": (OfSpan, Trading, trading.span),
    "/api/trading-trend": (OfWeek, TradingTrend, trading.trend),
    "/api/kpi/why-it-moved": (Filtered, WhyItMoved, trading.why_it_moved),
    "/api/kpi/trading-breakdown": (ByLevel, TradingBreakdown, trading.breakdown),
    "/api/kpi/product-performance": (Limited, ProductLists, trading.products),
    "/api/kpi/dead-stock": (Limited, DeadStock, trading.dead_stock),
    "/api/kpi/order-list": (Limited, OrderList, trading.order_list),
    # No filter applies to it, but a client may send the same ones to every KPI route.
    "/api/kpi/lineage-stats": (Filtered, Lineage, pipeline.lineage),
    "/api/bridge": (Asked, Bridge, pipeline.bridge),
    "/api/closed-months": (Limited, ClosedMonths, pipeline.closed_months),
    "/api/store-gaps": (Limited, StoreGaps, pipeline.store_gaps),
    "/api/graph": (Asked, Graph, pipeline.graph),
    "/api/rejects": (PageOfRejects, RejectedRows, pipeline.rejected_rows),
}


class CsvResponse(Response):
    media_type = "text/csv"


class WorkbookResponse(Response):
    media_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _kpis_of(edition: Edition, asked: Asked) -> Kpis:
    if edition.kpis is None:
        raise HTTPException(404, "No run has been published yet. Sync, or run `retail-lake run`.")
    return edition.kpis.where(asked.filters)


def _saved_as(plain_name: str, name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename=\"{plain_name}\"; filename*=UTF-8''{quote(name)}"}


def _add_json_route(router: APIRouter, published: Published, path: str, route: Route) -> None:
    parameters, model, figures = route

    def answer(asked: Asked) -> Response:
        edition = published.current()

        def work_out() -> bytes:
            found = figures(Asking(edition, edition.kpis.where(asked.filters)), asked) if edition.kpis else {}
            found |= totals_of(found)
            # An answer repeats any parameter that it has a field for.
            return model.model_validate(dict(asked) | pipeline.of_the_runs(edition) | found).model_dump_json().encode()

        body, was_cached = edition.cache.get((path, asked), work_out)
        return Response(body, media_type="application/json", headers={"X-Cache": "hit" if was_cached else "miss"})

    # FastAPI reads a route's parameters from its annotations.
    answer.__annotations__["asked"] = Annotated[parameters, Query()]
    router.get(path, response_model=model, name=path.rpartition("/")[2].replace("-", "_"))(answer)


def reading_routes(published: Published) -> APIRouter:
    router = APIRouter(tags=["figures"])
    for path, route in ROUTES.items():
        _add_json_route(router, published, path, route)

    def download(name: str, sql: str, asked: Asked, **values: object) -> CsvResponse:
        edition = published.current()
        text, rows = io.StringIO(newline=""), _kpis_of(edition, asked).query(sql, **values)
        write_csv(with_current_files(edition.lake, rows) if name == "rejects" else rows, text)
        return CsvResponse(text.getvalue(), headers=_saved_as(f"{name}.csv", f"{downloads.file_name(name, asked)}.csv"))

    @router.get("/api/report", response_class=WorkbookResponse)
    def report(asked: Annotated[OfWeek, Query()]) -> WorkbookResponse:
        """The week's workbook, as `retail-lake report` writes it, under the filters."""
        edition = published.current()
        kpis = _kpis_of(edition, asked)
        week = trading.week_of(weeks(kpis), asked)
        name = downloads.file_name(f"trading {week.label}", asked.model_copy(update={"week": None}))
        content = workbook(pack_of(kpis, week, edition.log, edition.standing))
        return WorkbookResponse(content, headers=_saved_as("trading.xlsx", f"{name}.xlsx"))

    @router.get("/api/csv/rejects", response_class=CsvResponse)
    def rejects_csv(asked: Annotated[OfRejects, Query()]) -> CsvResponse:
        """Every rejected row, or those of one feed or reason."""
        return download("rejects", pipeline.REJECTS, asked, **asked.model_dump())

    @router.get("/api/csv/{view}", response_class=CsvResponse)
    def view_csv(view: str, asked: Annotated[OfView, Query()]) -> CsvResponse:
        """All the rows of a view, under the filters."""
        if view not in VIEWS:
            raise HTTPException(404, f"There is no such view. Choose from {', '.join(VIEWS)}.")
        sql = downloads.narrowed(view, asked)
        values = asked.model_dump(include={"feed", "month", "segment", "status"})
        if unused := [name for name, value in values.items() if value and f"${name}" not in sql]:
            raise HTTPException(422, f"`{unused[0]}` does not apply to {view}.")
        if sql:
            return download(view, sql, asked, **values)
        # The definition itself, since Spark drops the order of a subquery.
        return download(view, definitions(Shape())[view], asked)

    return router
