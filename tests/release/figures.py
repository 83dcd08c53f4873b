"""What a reader gets from a lake, as plain JSON values. This runs on the release's code and on today's."""

import csv
import json
from contextlib import contextmanager
from functools import partial

import httpx
from pydantic_core import to_jsonable_python

import retail_lake
from retail_lake.serve import serving

KPI_ROUTES = (
    *("summary", "revenue-trend", "top-products", "city-sales", "sales-channel"),
    *("operations-metrics", "inventory-status", "customer-insights", "lineage-stats"),
)
ROUTES = (
    *(f"/api/kpi/{route}" for route in KPI_ROUTES),
    "/api/kpi/summary?from=2025-03-10&to=2025-03-16&channel=web&country=United Kingdom",
    "/api/kpi/revenue-trend?period=week&store=Leeds",
    *("/api/status", "/api/bridge", "/api/rejects", "/api/views/kpi_stores"),
    *("/api/csv/rejects", "/api/csv/kpi_channels"),
)
# Advice may be reworded.
NOT_FIGURES = {"remedy"}


@contextmanager
def client_of(settings):
    with serving(settings, port=0) as server, httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        yield client


def _plain(value):
    match value:
        case dict():
            return {key: _plain(part) for key, part in value.items() if key not in NOT_FIGURES}
        case list():
            return [*map(_plain, value)]
        case float():
            return round(value, 8)
    return value


def _as_json(value):
    return _plain(to_jsonable_python(value))


def relations(settings):
    """The names of the tables and views."""
    return sorted(retail_lake.sql(settings, "SHOW TABLES")["name"].to_pylist())


def rows_of(settings, names):
    """By table or view. One query reads them all, since each query opens the lake."""
    lists = ", ".join(f"(SELECT coalesce(list(each_row), []) FROM {name} AS each_row) AS {name}" for name in names)
    return _as_json(retail_lake.sql(settings, f"SELECT {lists}").to_pylist()[0])


def from_functions(settings):
    return {
        "status": _as_json(retail_lake.status(settings)),
        "rejects": _as_json(retail_lake.rejects(settings).to_pylist()),
        "reconcile": _as_json(retail_lake.reconcile(settings)),
    }


def _answer(client, route):
    answer = client.get(route).raise_for_status()
    is_csv = route.startswith("/api/csv/")
    return _plain([*csv.DictReader(answer.content.decode("utf-8-sig").splitlines())] if is_csv else answer.json())


def from_routes(settings):
    with client_of(settings) as client:
        return {route: _answer(client, route) for route in ROUTES}


def all_figures(settings):
    return {
        "functions": from_functions(settings),
        "routes": from_routes(settings),
        "relations": rows_of(settings, relations(settings)),
    }


def narrowed(found, released):
    """`found` without the fields that the release did not have."""
    if isinstance(found, dict) and isinstance(released, dict):
        return {key: narrowed(found[key], part) for key, part in released.items() if key in found}
    if isinstance(found, list) and isinstance(released, list) and released:
        return [narrowed(item, released[min(place, len(released) - 1)]) for place, item in enumerate(found)]
    return found


in_any_order = partial(sorted, key=partial(json.dumps, sort_keys=True))
