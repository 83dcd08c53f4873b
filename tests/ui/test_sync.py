"""Sync, and what its panel says when a run goes wrong."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from retail_lake.serve import serving, sync
from retail_lake.state.lake import open_lake
from tests.ui.pages import SALE, bridge_row, card, panel, press_sync

pytestmark = pytest.mark.slow


@contextmanager
def served_by_the_command(*arguments):
    command = [sys.executable, "-m", "retail_lake", "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


def test_a_sync_uses_the_settings_file_as_it_is_now_and_the_page_of_rejects_follows(page, copy, outages):
    file = copy.root / "own.yml"
    file.write_text("lake: elsewhere\nlanding: landing")
    with served_by_the_command("--config", file, "--lake", copy.lake, "--engine", "sail") as url:
        page.goto(f"{url}/lineage")
        rejected = card(page, "Rejected rows")
        rejected.get_by_role("button", name="Next").click()
        expect(rejected).to_contain_text("7\u201312 of 13")

        file.write_text("lake: elsewhere\nlanding: landing\nfeeds: {web: {date_ordr: dmy}}")
        page.get_by_role("button", name="Sync Data").click()
        expect(panel(page)).to_contain_text("did you mean date_order?")

        file.write_text("lake: elsewhere\nlanding: landing\ndelivery_promise_days: 9\nfeeds: {web: {date_order: dmy}}")
        press_sync(page)
        expect(panel(page)).to_contain_text("Published run 2")
        expect(rejected).to_contain_text("1\u20136 of 6")
        expect(bridge_row(page, "Net revenue").last).to_have_text("£35.00")
        assert page.request.get(f"{url}/api/kpi/operations-metrics").json()["promise_days"] == 9

        press_sync(page)
        expect(panel(page)).to_contain_text("Nothing new has landed.")
    assert not (copy.root / "elsewhere").exists()


def test_a_sync_that_is_over_before_its_start_is_answered_is_shown(page, shop, outages):
    def already_failed(route):
        answer = route.fetch(method="GET").json()
        route.fulfill(json=answer | {"sync_id": 1, "state": "failed", "message": "Wrong settings."})

    with serving(shop.settings, port=0) as server:
        page.route("**/api/admin/sync", already_failed)
        page.goto(server.url)
        page.get_by_role("button", name="Sync Data").click()
        expect(panel(page)).to_contain_text("Wrong settings.")
        page.unroute_all(behavior="ignoreErrors")


def test_syncing_and_another_run_under_way_both_end(page, shop, outages, monkeypatch):
    with serving(shop.settings, port=0) as server:
        page.goto(server.url)
        with open_lake(shop.settings).writing():
            press_sync(page)
            expect(panel(page)).to_contain_text("Another run is under way")
        expect(panel(page).get_by_role("heading")).to_have_text("The other run has ended")

        monkeypatch.setattr(sync, "COMMAND", (sys.executable, "-c", "import time; time.sleep(600)"))
        press_sync(page)
    expect(panel(page).get_by_role("heading")).to_have_text("The server stopped answering")
    expect(page.get_by_role("button", name="Sync Data")).to_be_visible()


def test_the_panel_shows_a_runs_alarms_and_notes(page, shop, outages, monkeypatch):
    remarks = "{'alarms': ['Look at `invoice_scope`.'], 'notes': ['3 rows changed day.']}"
    code = (
        "from retail_lake import cli, pipeline; from retail_lake.audit.report import RunReport\n"
        f"pipeline.run = lambda *_, **__: RunReport({{}}, 'published', 1, **{remarks}); cli.main()"
    )
    monkeypatch.setattr(sync, "COMMAND", (sys.executable, "-c", code, "run", "--json", "--config"))
    with serving(shop.settings, port=0) as server:
        page.goto(server.url)
        press_sync(page)
        expect(panel(page).locator("p")).to_contain_text(["Published", "Look at invoice_scope.", "3 rows changed day."])


def test_the_panel_and_the_page_explain_an_error_that_was_not_foreseen(page, shop, outages, monkeypatch):
    code = "from retail_lake import cli\ndef ingest(*_, **__): assert False\n"
    code += "from retail_lake.bronze import tables; tables.ingest = ingest; cli.main()"
    monkeypatch.setattr(sync, "COMMAND", (sys.executable, "-c", code, "run", "--json", "--config"))
    shop.land("web/1.csv", SALE)
    shop.land("pos/1.csv", SALE)
    with serving(shop.settings, port=0) as server:
        page.goto(server.url)
        press_sync(page)
        said = re.compile(r"AssertionError: raised in ingest .* step bronze/web\. .* of web \(web/1\.csv\)\. .*\.log\.")
        expect(panel(page)).to_contain_text(said)
        expect(page.get_by_role("alert")).to_contain_text(said)


def test_a_killed_sync_is_listed_as_interrupted_after_the_next(page, shop, outages, monkeypatch):
    code = "import os; from retail_lake import cli, pipeline as p\np.take_arrivals = lambda *_: os.kill(os.getpid(), 9)"
    shop.land("web/1.csv", SALE)
    with serving(shop.settings, port=0) as server:
        page.goto(f"{server.url}/lineage")
        with monkeypatch.context() as patch:
            patch.setattr(sync, "COMMAND", (sys.executable, "-c", f"{code}\ncli.main()", "run", "--config"))
            press_sync(page)
            expect(panel(page)).to_contain_text("The run was stopped (status -9)")
        shop.run()
        expect(card(page, "Recent runs").get_by_role("row")).to_contain_text(["Published", "Interrupted"])
        expect(page.get_by_role("alert")).to_have_count(0)
