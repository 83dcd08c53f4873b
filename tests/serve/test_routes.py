import csv
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from retail_lake.kpis.runner import Kpis
from retail_lake.serve.routes import ROUTES
from tests.kpis.corner_shop import FORMULA, SCRIPT


def get(api, route, **parameters):
    response = api.get(f"/api/{route}", params={name.rstrip("_"): value for name, value in parameters.items()})
    assert response.status_code == 200, response.text
    return response.json()


def column(rows, name):
    return [row[name] for row in rows]


def test_the_summary_comes_with_as_many_days_before(api):
    march = get(api, "kpi/summary", from_="2024-02-20", to="2030-01-01")
    assert (march["run_id"], march["total_revenue"], march["total_orders"], march["currency"]) == (1, 53, 3, "GBP")
    assert march["period"] == {"first_day": "2024-02-20", "last_day": "2024-03-10"}
    assert march["previous_period"] == {"first_day": "2024-01-31", "last_day": "2024-02-19"}
    assert march["previous"]["total_revenue"] == 35
    assert get(api, "kpi/summary", from_="2024-02-20", channel="pos")["previous"]["total_revenue"] == 10


def test_there_is_no_period_before_unless_the_data_has_all_of_it(api):
    assert get(api, "kpi/summary", from_="2023-03-04")["previous"] is None


def test_rankings_and_splits(api):
    assert column(get(api, "kpi/top-products", limit=2)["products"], "name") == [FORMULA, SCRIPT]
    assert column(get(api, "kpi/city-sales", country="France")["cities"], "city") == ["Lyon", "Paris"]
    assert column(get(api, "kpi/sales-channel")["channels"], "net_revenue") == [85, 43]
    assert column(get(api, "kpi/revenue-trend", period="month", from_="2024-01-01")["points"], "net_revenue") == [
        55,
        0,
        53,
    ]


def test_operations_list_what_is_overdue_whenever_it_left(api):
    found = get(api, "kpi/operations-metrics", from_="2024-03-10")
    assert (found["delivery"]["shipments"], found["delivery"]["overdue"], found["overdue_now"]) == (1, 0, 1)
    assert column(found["overdue_shipments"], "invoice_id") == ["103"]
    assert found["turnover"]["cost_of_goods_sold"] == 15
    stock = get(api, "kpi/inventory-status")
    assert [column(stock[name], "product_id") for name in ("out_of_stock", "running_out", "slow_moving")] == [
        ["D"],
        ["B"],
        ["A"],
    ]


def test_customer_insights(api):
    found = get(api, "kpi/customer-insights", from_="2024-01-01")
    assert (found["summary"]["new_customers"], len(found["cohorts"]), len(found["basket_pairs"])) == (2, 5, 1)
    assert column(found["new_and_returning"], "returning_customers") == [1, 0, 2]
    assert sum(column(found["segments"], "customers")) == sum(column(found["cities"], "customers")) == 3


def test_lineage_goes_down_to_the_rejected_rows(api):
    found = get(api, "kpi/lineage-stats")
    layers = ("feed", "landing", "bronze", "duplicates", "rejected", "silver", "gold")
    assert [found["feeds"][0][name] for name in layers] == ["web", 12, 12, 1, 2, 9, 9]
    assert found["summary"]["last_loaded_at"].endswith("Z")
    assert "negative_quantity" in found["rejects"][1]["remedy"]
    assert column(get(api, "rejects", feed="web", reason="invalid_price")["rows"], "line") == [12]
    second = get(api, "rejects", limit=1, offset=1)
    assert (second["total"], column(second["rows"], "line")) == (2, [13])


def test_status_has_what_can_be_filtered_by(api):
    status = get(api, "status")
    assert (status["today"], status["channels"], status["stores"]) == ("2024-03-10", ["pos", "web"], ["Cork", "Online"])


@pytest.mark.parametrize("days", [{"from_": "9999-12-31"}, {"to": "0001-01-01"}])
def test_days_outside_the_data_are_empty(api, days):
    answers = {path: get(api, path.removeprefix("/api/"), **days) for path in ROUTES if "/kpi/" in path}
    assert answers["/api/kpi/summary"]["total_orders"] == 0
    assert answers["/api/kpi/revenue-trend"]["points"] == []


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("summary?from=yesterday", "from"),
        ("summary?from=2024-02-01&to=2024-01-01", "to"),
        ("summary?channel=shop", "channel"),
        ("summary?contry=France", "contry"),
        ("revenue-trend?period=day'", "period"),
        ("top-products?limit=0", "limit"),
        ("top-products?limit=1;", "limit"),
    ],
)
def test_a_wrong_parameter_is_named(api, query, name):
    response = api.get(f"/api/kpi/{query}")
    assert (response.status_code, column(response.json()["detail"], "loc")) == (422, [["query", name]])


@pytest.mark.parametrize("text", ["' OR true --", "$store", "\\", "\0"])
def test_a_filter_stays_text(api, text):
    assert get(api, "kpi/summary", store=text, country=text)["total_orders"] == 0
    assert get(api, "rejects", reason=text)["total"] == 0


def test_the_csv_of_a_pipeline_view_takes_a_feed_and_the_bridges_a_month(api):
    def rows(view, **filters):
        return list(csv.DictReader(api.get(f"/api/csv/{view}", params=filters).raise_for_status().text.splitlines()))

    for view in ("pipeline_bridge", "pipeline_duplicates", "pipeline_freshness", "pipeline_rejects", "pipeline_rows"):
        assert rows(view, feed="web") == [row for row in rows(view) if row["feed"] == "web"] != []
    for month in ("2024-02", "2024-02-29"):
        assert [row["month"] for row in rows("pipeline_bridge", month=month)] == ["2024-02-01"] * 2
    for path in ("kpi_products?feed=web", "pipeline_rows?month=2024-02", "pipeline_bridge?month=2024-13"):
        assert api.get(f"/api/csv/{path}").status_code == 422


def test_csv_is_filtered_and_holds_no_formula(api):
    response = api.get("/api/csv/kpi_products", params={"channel": "pos"})
    rows = list(csv.DictReader(response.text.splitlines()))
    assert [(row["name"], row["net_revenue"]) for row in rows] == [(f"'{FORMULA}", "30.0000"), (SCRIPT, "10.0000")]
    assert len(api.get("/api/csv/rejects").text.splitlines()) == 3
    assert len(api.get("/api/csv/pipeline_rows").text.splitlines()) == 6
    assert api.get("/api/csv/bronze_web").status_code == 404


def test_answers_are_cached_until_a_refresh(api):
    def cached():
        return api.get("/api/kpi/summary?store=Cork").headers["X-Cache"]

    assert (cached(), cached()) == ("miss", "hit")
    assert api.post("/api/admin/refresh").json() == {"run_id": 1}
    assert cached() == "miss"


def test_requests_run_side_by_side(api, monkeypatch):
    all_three, row = Barrier(3, timeout=60), Kpis.row
    monkeypatch.setattr(Kpis, "row", lambda *arguments: (all_three.wait(), row(*arguments))[1])
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lambda name: get(api, "kpi/summary", country=name), ["France", "Ireland", "Peru"])
    assert column(found, "total_revenue") == [45, 43, 0]


def test_every_route_has_a_typed_answer_in_openapi(api):
    paths = api.get("/openapi.json").json()["paths"]
    for path, (_, model, _) in ROUTES.items():
        assert paths[path]["get"]["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].endswith(
            model.__name__
        )
    assert column(paths["/api/kpi/summary"]["get"]["parameters"], "name") == [
        "from",
        "to",
        "channel",
        "store",
        "country",
        "region",
        "category",
    ]
