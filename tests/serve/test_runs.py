"""The server as the lake changes under it."""

import shutil
import time

import pytest

from retail_lake import load_settings, pipeline
from retail_lake.serve import published
from retail_lake.serve.routes import ROUTES
from retail_lake.serve.sync import settings_text
from retail_lake.state.lake import open_lake

SALE = "900,A,1,2024-03-11 10:00,1000,1,UK,Leeds"


@pytest.fixture
def looks_at_once(monkeypatch):
    monkeypatch.setattr(published, "LOOK_EVERY_SECONDS", 0)


def revenue(api):
    return api.get("/api/kpi/summary").json()["total_revenue"]


def synced(api):
    api.post("/api/admin/sync")
    while (sync := api.get("/api/admin/sync").json())["state"] == "running":
        time.sleep(0.1)
    return sync


def test_from_an_empty_lake_to_one_with_only_the_web_feed(shop, client_of):
    with client_of(shop.settings) as api:
        assert {path: api.get(path).raise_for_status().json()["run_id"] for path in ROUTES} == dict.fromkeys(ROUTES)
        assert (revenue(api), api.get("/api/csv/kpi_summary").status_code) == (0, 404)

        shop.land("web/1.csv", SALE)
        first, second = (api.post("/api/admin/sync").json() for _ in range(2))
        assert (first["sync_id"], second["sync_id"], second["state"]) == (1, 1, "running")
        sync = synced(api)
        assert (sync["sync_id"], sync["state"], sync["exit_status"], sync["run_id"]) == (1, "succeeded", 0, 1)
        assert {"intake", "bronze/web", "gold/fact_sales", "audit"} <= {step["name"] for step in sync["steps"]}

        assert revenue(api) == 1000
        assert {api.get(path).raise_for_status().json()["run_id"] for path in ROUTES} == {1}
        assert api.get("/api/kpi/inventory-status").json()["summary"]["products"] == 0


def test_a_lake_with_no_sales_goes_by_its_stock(shop, client_of):
    shop.land("inventory/1.csv", "1,A,INWARD,5,2024-03-01,Jar")
    shop.run()
    with client_of(shop.settings) as api:
        answers = {path: api.get(path).raise_for_status().json() for path in ROUTES}
    assert answers["/api/status"]["today"] == "2024-03-01"
    assert answers["/api/kpi/inventory-status"]["summary"]["on_hand"] == 5


def test_a_run_is_seen_when_it_is_published_and_not_before(corner, client_of, tmp_path, looks_at_once):
    shop = corner.copy(tmp_path / "shop")
    shop.land("web/2.csv", SALE)
    with client_of(shop.settings) as api:
        seen = []

        def look(step, seconds):
            if step == "audit":
                api.post("/api/admin/refresh")
                counts = api.get("/api/kpi/lineage-stats").json()["summary"]
                seen.append((revenue(api), counts["landing"], counts["gold"]))

        shop.run(on_step=look)
        assert seen == [(128, 31, 28)] * 2
        assert revenue(api) == 1128


def test_a_sync_says_how_it_really_ended(corner, client_of, tmp_path):
    shop = corner.copy(tmp_path / "shop")
    with client_of(shop.settings) as api:
        with open_lake(shop.settings).writing():
            busy = synced(api)
        assert (busy["state"], busy["exit_status"]) == ("busy", 1)

        shop.land("web/bad.csv", "1,2", header="some,thing")
        refused = synced(api)
        assert (refused["state"], refused["exit_status"]) == ("needs_attention", 3)
        assert "web/bad.csv" in refused["alarms"][0]

    shop.configure("web", identical_lines="keep")
    with client_of(shop.settings) as api:
        failed = synced(api)
        assert (failed["state"], failed["exit_status"], revenue(api)) == ("failed", 2, 128)
        assert "retail-lake rebuild" in failed["message"]


def test_a_failure_is_the_last_word_only_until_a_run_finds_nothing_to_do(shop, client_of, looks_at_once, monkeypatch):
    with client_of(shop.settings) as api:
        with monkeypatch.context() as patch:
            patch.setattr(pipeline, "take_arrivals", lambda *_: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                shop.run()
        assert "in the step `intake`" in api.get("/api/status").json()["last_error"]
        shop.run()
        assert api.get("/api/status").json()["last_error"] is None


def test_the_figures_take_new_settings_only_if_they_fit_the_lake(corner):
    def now(**changes):
        return load_settings(**corner.options, landing=corner.landing, lake=corner.lake, **changes)

    server = published.Published(corner.settings, lambda: now(**written))
    for written in ({"delivery_promise_days": 5}, {"currency": "USD"}, {"curency": "USD"}):
        settings = server.refresh().lake.settings
        assert (settings.delivery_promise_days, settings.currency) == (5, "GBP"), written


def test_lost_files_are_an_error_in_one_line_until_they_are_back(corner, client_of, tmp_path, looks_at_once):
    shop = corner.copy(tmp_path / "shop")
    with client_of(shop.settings) as api:
        shutil.move(shop.lake / "gold", tmp_path / "gold")
        for _ in range(2):
            response = api.get("/api/kpi/summary")
            assert response.status_code == 503
            assert "\n" not in response.json()["detail"]
        shutil.move(tmp_path / "gold", shop.lake / "gold")
        assert revenue(api) == 128


def test_a_sync_has_the_servers_own_settings(tmp_path):
    feeds = {"de": {"kind": "web", "columns": {"InvoiceNo": "Bestell-Nr. é"}, "decimal": ",", "extra_columns": "all"}}
    rates = {"path": "rates.csv", "quoted": "per_reporting_currency"}
    settings = load_settings(lake="some/lake", fx_rates=rates, currency="NOK", engine="sail", feeds=feeds)
    (tmp_path / "settings.yml").write_text(settings_text(settings))
    assert load_settings(tmp_path / "settings.yml") == settings
