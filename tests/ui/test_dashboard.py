import re

import pytest
from playwright.sync_api import expect

from retail_lake.serve import serving
from retail_lake.serve.guard import TOKEN_VARIABLE
from tests.kpis.corner_shop import SCRIPT
from tests.ui.pages import card, expect_figure, turn_to

pytestmark = pytest.mark.slow

COLOURS_DRAWN = """canvas => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
}"""


def test_all_four_pages_show_their_figures(page, url):
    page.goto(url)
    expect_figure(page, "Net revenue", "£53")
    # The 30 days before took 35.
    expect(card(page, "Net revenue")).to_contain_text("Up 51.4% from £35")
    expect(page.get_by_text("The data runs to 10 Mar 2024")).to_be_visible()
    assert card(page, "Revenue").locator("canvas").evaluate(COLOURS_DRAWN) > 2

    page.get_by_role("button", name="All", exact=True).click()
    expect(card(page, "Top products")).to_contain_text(SCRIPT)

    turn_to(page, "Operations")
    expect_figure(page, "Stock at cost", "£23")
    expect_figure(page, "On time", "66.7%")
    page.get_by_role("button", name="Slow moving").click()
    expect(card(page, "Products to act on")).to_contain_text(SCRIPT)

    turn_to(page, "Customer")
    expect_figure(page, "Lifetime value", "£40.33")
    january = card(page, "Cohort retention").get_by_role("row", name="Jan 2024")
    expect(january.get_by_role("cell")).to_have_text(["1", "0%", "100%", *[""] * 10])

    turn_to(page, "Lineage")
    expect(card(page, "From landing to gold").locator(".number")).to_have_text(["31", "31", "-1", "-2", "28", "28"])
    page.get_by_role("button", name="Negative quantity").click()
    expect(card(page, "Rejected rows").get_by_role("listitem")).to_have_text(
        [re.compile(f"line 13.*{re.escape(SCRIPT)}")]
    )


def test_filters_live_in_the_address_and_reach_the_csv(page, url):
    page.goto(f"{url}/?range=all")
    page.get_by_role("combobox", name="Country").select_option("France")
    expect_figure(page, "Net revenue", "£45")
    page.get_by_label("From", exact=True).fill("2024-03-01")
    expect(page).to_have_url(f"{url}/?country=France&from=2024-03-01&to=2024-03-10")
    page.reload()
    expect_figure(page, "Net revenue", "£20")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV: Cities").click()
    assert download.value.path().read_text("utf-8-sig").splitlines()[1:] == ["Paris,France,20.0000,1.0,1"]

    page.go_back()
    expect_figure(page, "Net revenue", "£45")
    page.get_by_role("combobox", name="Channel").select_option("pos")
    expect(card(page, "Top products")).to_contain_text("No sales")
    page.get_by_role("button", name="Reset").click()
    expect_figure(page, "Net revenue", "£53")


def test_the_bridge_leads_to_each_feeds_net_revenue(page, url):
    page.goto(f"{url}/lineage")
    bridge = card(page, "From landed value to net revenue")
    landed, net = (bridge.get_by_role("row", name=name).get_by_role("cell") for name in ("Landed", "Net revenue"))
    expect(landed).to_have_text(["Landed", "€86.00", "£105.00", "\u2013"])
    expect(net).to_have_text(["Net revenue", "£43.00", "£85.00", "£128.00"])
    bridge.get_by_role("combobox", name="Month").select_option("2024-02-01")
    expect(net).to_have_text(["Net revenue", "£10.00", "-£10.00", "£0.00"])
    expect(bridge).to_contain_text("Nothing is unexplained.")


def test_the_keyboard_reaches_pages_and_the_theme_which_is_remembered(page, url):
    page.goto(url)
    expect(page.locator("body")).to_have_css("background-color", "rgb(243, 245, 250)")
    expect_figure(page, "Net revenue", "£53")
    for key in ["Tab"] * 4 + ["Enter"] + ["Tab"] * 3 + ["Enter"]:
        page.keyboard.press(key)
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Operations")
    expect(page.locator("body")).to_have_css("background-color", "rgb(10, 15, 28)")


def test_no_page_is_wider_than_a_phone(page, url):
    page.set_viewport_size({"width": 320, "height": 740})
    page.goto(f"{url}/?range=all")
    for title in ("Commercial", "Operations", "Customer", "Lineage"):
        turn_to(page, title)
        assert page.evaluate("() => document.documentElement.scrollWidth") == 320, title


def test_sync_fills_an_empty_lake_and_a_later_run_shows_by_itself(page, shop):
    with serving(shop.settings, port=0) as server:
        page.goto(server.url)
        expect(page.get_by_text("Nothing has been published yet")).to_be_visible()
        shop.land("web/1.csv", "1,A,2,2024-03-01 10:00,10,1,UK,Leeds")
        page.get_by_role("button", name="Sync Data").click()
        expect(page.get_by_role("list", name="Progress")).to_be_visible()
        expect(page.get_by_role("status", name="Sync")).to_contain_text("Published run 1, with 1 new row.")
        expect_figure(page, "Net revenue", "£20")

        shop.land("web/2.csv", "2,A,1,2024-03-02 10:00,10,1,UK,Leeds")
        shop.run()
        expect_figure(page, "Net revenue", "£30")

        turn_to(page, "Operations")
        expect(page.get_by_text("No stock movements")).to_be_visible()
        shop.land("web/3.csv", "1,2", header="some,thing")
        page.get_by_role("button", name="Sync Data").click()
        expect(page.get_by_role("status", name="Sync")).to_contain_text("Refused web/3.csv")
        page.close()


def test_errors_are_shown_as_errors(page, corner, complaints):
    with serving(corner.settings, port=0) as server:
        page.goto(f"{server.url}/?from=2024-03-02&to=2024-03-01")
        expect(page.get_by_role("alert")).to_have_text("From is after To.")
        page.get_by_role("button", name="Reset").click()
        expect_figure(page, "Net revenue", "£53")
    expect(page.get_by_text("These figures may be out of date")).to_be_visible()
    page.close()
    complaints[:] = [text for text in complaints if not text.startswith("Failed to load resource")]


def test_a_server_with_a_token_asks_for_it(page, corner, complaints, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, "a-made-up-token-for-tests")
    with serving(corner.settings, port=0) as server:
        page.goto(server.url)
        page.get_by_label("access token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")
        page.get_by_label("access token").fill("a-made-up-token-for-tests")
        page.keyboard.press("Enter")
        expect_figure(page, "Net revenue", "£53")
        page.close()
    complaints[:] = [text for text in complaints if "401" not in text]
