import pytest

from retail_lake.lakehouse.errors import SettingsError
from retail_lake.serve import pages
from retail_lake.serve.guard import TOKEN_VARIABLE, token_for

TOKEN = "a-made-up-token-for-tests"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.example"},
        {"Host": "localhost.other.example", "Origin": "http://localhost.other.example"},
    ],
)
def test_admin_routes_refuse_other_sites(api, headers):
    assert [api.post(f"/api/admin/{route}", headers=headers).status_code for route in ("sync", "refresh")] == [403, 403]
    assert api.get("/api/admin/sync").json()["state"] == "idle"


def test_figures_are_refused_to_a_foreign_host_too(api):
    hosts = ["other.example", "localhost:8000", "[::1]:8000"]
    assert [api.get("/api/kpi/summary", headers={"Host": host}).status_code for host in hosts] == [403, 200, 200]


def test_the_servers_own_page_is_let_in(api):
    assert api.post("/api/admin/refresh", headers={"Origin": str(api.base_url).rstrip("/")}).status_code == 200


@pytest.mark.parametrize(("host", "token"), [("0.0.0.0", None), ("::", ""), ("shop.example", None), ("::1", "short")])
def test_away_from_loopback_a_strong_token_is_needed(host, token):
    with pytest.raises(SettingsError, match=TOKEN_VARIABLE):
        token_for(host, token)


def test_with_a_token_every_api_route_needs_it(corner, client_of, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    with client_of(corner.settings) as api:
        for path in ("/api/status", "/api/csv/rejects", "/api/admin/sync"):
            tries = [
                {},
                {"Authorization": f"Bearer {TOKEN}x"},
                {"Authorization": f"Bearer {TOKEN}", "Host": "shop.example"},
            ]
            assert [api.get(path, headers=headers).status_code for headers in tries] == [401, 401, 200]
        assert api.get("/").status_code == 200


def test_without_a_bundle_the_page_says_what_is_missing(corner, client_of, monkeypatch, tmp_path):
    monkeypatch.setattr(pages, "BUNDLE", tmp_path)
    with client_of(corner.settings) as api:
        page = api.get("/lineage")
    assert "needs Node" in page.text
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
