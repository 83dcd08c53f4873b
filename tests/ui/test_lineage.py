"""The Lineage page when things go wrong."""

import csv
import re
from dataclasses import replace

import openpyxl
import pytest
from playwright.sync_api import expect

from retail_lake.serve import serving
from retail_lake.state import runs
from retail_lake.state.lake import open_lake
from tests import own_tables
from tests.shop import HEADERS
from tests.ui.pages import BRIDGE, CURRENCIES, SALE, bridge_row, card, panel, press_sync, turn_to

pytestmark = pytest.mark.slow

UNREAD = "Files that were not read"


def with_currencies_as_written(shop):
    """As the first release left them in the rejects."""
    tables = open_lake(shop.settings).tables
    for line, currency in enumerate(CURRENCIES, start=2):
        values = {"currency": f"'{currency}'", "landed_amount": "7"}
        tables.open("silver/rejects").update(values, predicate=f"file = 'web/odd.csv' AND line = {line}")
    published = runs.RunLog.read(tables).published
    runs.record(tables, replace(published, run_id=2, versions=tables.versions(published.versions)))


@pytest.mark.parametrize("is_old", [False, True])
def test_no_value_from_a_file_blanks_a_page(page, copy, is_old):
    if is_old:
        with_currencies_as_written(copy)
    with serving(copy.settings, port=0) as server:
        page.goto(server.url)
        for title in ("Operations", "Customer", "Commercial", "Lineage"):
            turn_to(page, title)
            expect(page.get_by_role("alert")).to_have_count(0)
        expect(bridge_row(page, "Net revenue").last).to_have_text("£28.00")
        if is_old:
            expect(card(page, BRIDGE).get_by_role("columnheader").nth(3)).to_have_text("web, unknown currency")
            expect(bridge_row(page, "Landed").nth(3)).to_have_text("35.00")
        page.get_by_role("button", name="Invalid currency").click()
        expect(card(page, "Rejected rows").get_by_role("listitem")).to_contain_text(CURRENCIES)
        page.get_by_role("button", name="Wrong field count").click()
        expect(card(page, "Rejected rows").get_by_role("listitem")).to_contain_text(["toString"])
        page.close()


def test_nor_does_an_odd_name_date_or_amount(page, shop, outages):
    names = ("__proto__", "constructor", "`<img src=x>", "\u202e\x00\U0001f600", "x" * 2000)
    times = ("0001-01-01 00:00", "0000-00-00", "9999-12-31 23:59", "+20250-01-01", "1900-01-01 00:00")
    amounts = ("NaN", "Infinity", "1e400", "9" * 13, "9" * 40)
    lines = [f"{name},{name},1,2025-09-01 10:00,1,{name},{name},{name}" for name in names]
    lines += [f"1{i},A,{quantity},{time},1,1,UK,Leeds" for i, time in enumerate(times) for quantity in (1, "x")]
    lines += [f"2{i},A,{amount},2025-09-01 10:00,{amount},1,UK,Leeds" for i, amount in enumerate(amounts)]
    shop.land("web/1.csv", *lines)
    shop.land("inventory/1.csv", *[f"{name},{name},INWARD,1,2025-09-01 10:00,{name}" for name in names])
    shop.land("products/1.csv", *[f"{name},{name},{name}" for name in names])
    shop.run()
    with serving(shop.settings, port=0) as server:
        page.goto(f"{server.url}/?range=all")
        for title in ("Operations", "Customer", "Commercial", "Lineage"):
            turn_to(page, title)
            expect(page.get_by_role("alert")).to_have_count(0)
        expect(card(page, BRIDGE)).to_contain_text("Nothing is unexplained.")


def test_a_card_that_throws_fails_alone(page, url, complaints):
    def with_no_date(route):
        answer = route.fetch().json()
        answer["freshness"][-1]["load_day"] = "never"
        route.fulfill(json=answer)

    page.route("**/api/kpi/lineage-stats", with_no_date)
    page.goto(f"{url}/lineage")
    expect(card(page, "Rows loaded").get_by_role("alert")).to_contain_text("Could not show this")
    expect(bridge_row(page, "Net revenue").last).to_have_text("£128.00")
    expect(page.get_by_role("alert")).to_have_count(1)
    page.get_by_role("combobox", name="Feed").select_option("pos")
    expect(card(page, "Rows loaded").locator("canvas")).to_be_visible()
    complaints[:] = [text for text in complaints if "Invalid time value" not in text]


def test_files_that_are_not_read_stay_on_the_page_until_they_are(page, copy, outages):
    copy.land("october.csv", "30,A,1,2025-10-20 10:00,100,1,UK,Leeds", header=HEADERS["web"])
    with serving(copy.settings, port=0) as server:
        page.goto(f"{server.url}/lineage")
        expect(page.get_by_text("Every row is accounted for.")).to_be_visible()
        press_sync(page)
        expect(panel(page).get_by_role("heading")).to_have_text("Sync finished, and needs a look")
        expect(panel(page)).to_contain_text(re.compile(r"Skipped october\.csv: .* move it to web/ in landing"))

        copy.land("pos/broken.csv", "1,2", header="some,thing")
        press_sync(page)
        expect(panel(page)).to_contain_text("Refused pos/broken.csv")

    assert copy.run().status == "nothing_new"
    with serving(copy.settings, port=0) as server:
        page.goto(server.url)
        expect(page.get_by_role("note")).to_contain_text("2 files in landing went unread")
        page.get_by_role("link", name="See which").click()
        expect(card(page, UNREAD).get_by_role("listitem")).to_contain_text(["pos/broken.csv", "move it to web/"])
        expect(card(page, "From landing to gold")).to_contain_text("leave out what was not read of 2 files")

        (copy.landing / "pos/broken.csv").unlink()
        copy.run()
        expect(card(page, UNREAD).get_by_role("listitem")).to_contain_text(["october.csv"])
        expect(card(page, UNREAD).get_by_role("listitem")).to_have_count(1)
        (copy.landing / "october.csv").rename(copy.landing / "web/october.csv")
        copy.run()
        expect(page.get_by_text("Every row is accounted for.")).to_be_visible()
        expect(card(page, UNREAD)).to_have_count(0)


def test_so_does_a_sheet_that_is_not_read(page, shop, outages):
    def export(quantity_in_october):
        workbook = openpyxl.Workbook()
        for title, quantity, sale in (("September", "Quantity", SALE), ("October", quantity_in_october, f"1{SALE}")):
            sheet = workbook.create_sheet(title)
            sheet.append(HEADERS["web"].replace("Quantity", quantity).split(","))
            sheet.append(sale.split(","))
        workbook.save(shop.landing / "web/autumn.xlsx")

    (shop.landing / "web").mkdir()
    export("Qty")
    assert [shop.run().status for _ in range(2)] == ["published", "nothing_new"]
    with serving(shop.settings, port=0) as server:
        page.goto(f"{server.url}/lineage")
        expect(card(page, UNREAD)).to_contain_text(re.compile(r"web/autumn\.xlsx.*Read in part.*October.*Quantity"))
        export("Quantity")
        press_sync(page)
        expect(bridge_row(page, "Net revenue").last).to_have_text("£40.00")
        expect(card(page, UNREAD)).to_have_count(0)


def test_they_are_shown_before_anything_is_published_too(page, shop, outages):
    shop.land("web/broken.csv", "1,2", header="some,thing")
    shop.run()
    with serving(shop.settings, port=0) as server:
        page.goto(server.url)
        expect(card(page, UNREAD)).to_contain_text("web/broken.csv")


def test_filters_show_and_hold_for_downloads(page, troubled, outages):
    def downloaded(title, *columns):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download CSV: {title}").click()
        rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
        return [tuple(row[column] for column in columns) for row in rows]

    with serving(troubled.settings, port=0) as server:
        page.goto(f"{server.url}/lineage?month=2025-09")
        expect(page.get_by_role("combobox", name="Month")).to_have_value("2025-09-01")
        expect(bridge_row(page, "Net revenue")).to_have_text(["Net revenue", "£5.00", "£20.00", "£25.00"])

        page.get_by_role("button", name="Ambiguous date").click()
        expect(card(page, "Rejected rows")).to_contain_text("of 7")
        expect(bridge_row(page, "Net revenue")).to_have_count(4)

        page.get_by_role("combobox", name="Feed").select_option("pos")
        expect(card(page, BRIDGE)).to_contain_text("pos only")
        assert downloaded(BRIDGE, "month", "feed", "net_revenue") == [("2025-09-01", "pos", "5.0000")]
        assert downloaded("From landing to gold", "feed") == [("pos",)]
        assert downloaded("Why rows were rejected", "feed") == []
        page.get_by_role("button", name="Reset").click()
        expect(bridge_row(page, "Net revenue").last).to_have_text("£28.00")


def test_the_list_of_runs_shows_the_alarms_and_notes_of_one_that_was_no_sync(page, shop, outages):
    shop.land("web/1.csv", "1,A,2,2025-09-01 21:30:00 -0400,10,1,UK,Leeds", "2,A,x,2025-09-01 10:00,10,1,UK,Leeds")
    shop.run()
    with serving(shop.settings, port=0) as server:
        page.goto(f"{server.url}/lineage")
        expect(card(page, "Recent runs").locator("code")).to_contain_text(["max_reject_share", "timezone"])


def test_the_graph_has_the_lakes_feeds_and_own_tables_and_traces_one(page, copy, outages):
    own_tables.declare(copy, own_tables.SOURCE.replace("per store and day.", "per <b>store</b> and day.")).run()
    with serving(copy.settings, port=0) as server:
        page.goto(f"{server.url}/lineage")
        graph = card(page, "How the tables are made")
        expect(graph.get_by_role("button", name="bronze_")).to_have_text(["bronze_web", "bronze_pos"])
        graph.get_by_role("button", name="store_days").press("Enter")
        expect(graph.get_by_role("status")).to_have_text(
            "store_days, a table of your own. One row per <b>store</b> and day. "
            "It is made from fact_sales, and read by best_days."
        )
        traced = graph.locator("button:not(.aside)").all_inner_texts()
        assert " ".join(sorted(traced)) == (
            "best_days bronze_pos bronze_web dim_customer dim_product_history fact_sales products sales store_days"
        )
