"""What a reader concludes from the pages, and what they can do next."""

import csv
import re

import pytest
from playwright.sync_api import expect

from retail_lake.serve import serving
from tests.shop import Shop
from tests.ui.pages import card, expect_figure, turn_to

pytestmark = pytest.mark.slow
CITIES = ["München", *(f"Town {letter}" for letter in "ABCDEFGHIJ")]


@pytest.fixture(scope="module")
def young(tmp_path_factory):
    """Seven days of sales with no customers. A sells 20 a day, GONE is deleted, and NEW was never stocked."""
    shop = Shop(tmp_path_factory.mktemp("young"))
    daily = (
        f"{day},{product},{units},2025-11-{day},1,,Germany,München"
        for day in range(14, 21)
        for product, units in (("A", 20), ("GONE", 50))
    )
    shop.land("web/1.csv", *daily, *(f"N{at},NEW,1,2025-11-14,1,,France,{city}" for at, city in enumerate(CITIES[1:])))
    stock = (
        "1,A,INWARD,100,2025-11-10,",
        "2,GONE,OUTWARD,1,2025-11-10,",
        "3,A,INWARD,900,2025-11-25,",
        "4,B,INWARD,1,2025-11-10,",
    )
    shop.land("inventory/1.csv", *stock)
    shop.land("products/1.csv", "GONE,Old,true", header="StockCode,Name,IsDeleted")
    shop.land("shipments/1.csv", "14,2025-11-14,2025-11-15", *(f"P{number},2025-11-14," for number in range(12)))
    shop.run()
    with serving(shop.settings, port=0) as server:
        yield server.url


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download CSV: {label}", exact=True).click()
    content = download.value.path().read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    return download.value.suggested_filename, [*csv.DictReader(content.decode("utf-8-sig").splitlines())]


def test_a_ranking_says_how_long_it_is_and_opens_out(page, young):
    page.goto(f"{young}/commercial")
    expect(card(page, "Cities")).to_contain_text("8 of 11")
    card(page, "Cities").get_by_role("button", name="Show all").click()
    expect(card(page, "Cities").get_by_role("listitem")).to_have_count(11)
    assert [row["city"] for row in downloaded(page, "Cities")[1]] == CITIES
    page.set_viewport_size({"width": 320, "height": 700})
    first = card(page, "Top products").get_by_role("cell").first
    assert "Units: 350" in first.evaluate("cell => getComputedStyle(cell, '::after').content")


def test_stock_is_that_of_the_days_shown_and_lists_only_what_can_be_acted_on(page, young):
    stock = card(page, "Products to act on")
    for days in ("", "?from=2025-10-22&to=2025-11-20", "?from=2025-11-22&to=2025-11-24"):
        page.goto(f"{young}/operations{days}")
        expect(stock.get_by_role("cell")).to_have_text([re.compile("A"), "100", "140", "5.0", "\u2013"])
        expect_figure(page, "Out of stock", "0")
    name, rows = downloaded(page, "Products to act on")
    assert (name, [row["product_id"] for row in rows]) == (
        "kpi_stock_cover_from-2025-11-22_to-2025-11-24_running_out.csv",
        ["A"],
    )
    stock.get_by_role("button", name="Never stocked (1)").click()
    page.reload()
    expect(stock.get_by_role("cell")).to_have_text([re.compile("NEW"), "10"])
    page.goto(f"{young}/operations?from=2025-11-10&to=2025-11-12")
    expect(card(page, "Running out")).to_contain_text("\u2013Needs sales")


def test_overdue_parcels_stand_beside_the_rate_and_lead_to_their_rows(page, young):
    page.goto(f"{young}/operations")
    expect(card(page, "On time")).to_contain_text(re.compile("100.0%.*12 more overdue"))
    expect_figure(page, "Promise kept", "7.7%")
    expect(card(page, "Late")).to_contain_text("8 of 12")
    assert len(downloaded(page, "late to Unknown")[1]) == 12


def test_a_page_says_what_the_feeds_lack(page, shop):
    shop.land("web/1.csv", "1,A,1,2025-11-20,1,,UK,York")
    shop.land("shipments/1.csv", "1,2025-11-01", "2,2025-11-20", header="invoice_id,ship_timestamp")
    shop.run()
    with serving(shop.settings, port=0) as server:
        page.goto(server.url)
        expect_figure(page, "Customers", "\u2013")
        turn_to(page, "Operations")
        expect(page.get_by_text("2 shipments, and no delivery dates")).to_be_visible()
        expect(card(page, "Overdue now")).to_have_count(0)
        turn_to(page, "Customer")
        expect(page.get_by_text("No sale has a customer's id")).to_be_visible()
        page.close()


def test_a_segment_leads_to_its_customers_whatever_country_is_chosen(page, url):
    page.goto(f"{url}/customers?country=France")
    name, rows = downloaded(page, "Loyal")
    assert (name, [(row["customer_id"], row["spend"]) for row in rows]) == (
        "kpi_rfm_to-2024-03-10_France_Loyal.csv",
        [("2", "5")],
    )


def test_a_typed_date_applies_when_it_is_whole_in_one_step(page, young):
    november = "11{}" if is_month_first(page) else "{}11"
    page.goto(address := f"{young}/?from=2025-11-15&to=2025-11-20")
    first, last = (page.get_by_label(label, exact=True) for label in ("From", "To"))
    first.press_sequentially(november.format(31), delay=50)
    expect(page.get_by_role("alert")).to_have_text("From is not a date.")
    assert page.url == address
    first.fill("2025-11-22")
    expect(page.get_by_role("alert")).to_have_text("From is after To.")
    last.fill("2025-11-23")
    expect(page).to_have_url(f"{young}/?from=2025-11-22&to=2025-11-23")
    first.press_sequentially(november.format(17), delay=50)
    expect(page).to_have_url(f"{young}/?from=2025-11-17&to=2025-11-23")
    page.go_back()
    expect(page).to_have_url(address)
    expect(first).to_have_value("2025-11-15")


def is_month_first(page):
    """A date's box goes by the browser's own language, whatever the page's."""
    with page.context.new_page() as other:
        other.set_content("<input type=date value=2025-01-01>")
        other.locator("input").press_sequentially("0203")
        return other.locator("input").input_value() == "2025-02-03"


def test_a_chart_is_read_by_keyboard_and_names_the_day_a_year_before(page, url):
    page.goto(url)
    page.get_by_role("button", name="Download CSV: Revenue").focus()
    expect(card(page, "Revenue").locator("canvas")).to_be_visible()
    for key in ("Tab", "ArrowLeft"):
        page.keyboard.press(key)
    expect(card(page, "Revenue")).to_contain_text(
        re.compile("Sat, 9 Mar 2024.*£13.00.*A year before, Sat, 11 Mar 2023")
    )
    page.get_by_text("What these figures mean").click()
    expect(page.get_by_text("52 weeks earlier")).to_be_visible()


def test_cards_load_when_the_server_is_back_and_a_wrong_address_is_a_page(page, url, complaints):
    page.route("**/api/kpi/*", lambda route: route.abort())
    page.goto(url)
    expect(card(page, "Top products").get_by_role("alert")).to_contain_text("not answering")
    page.unroute("**/api/kpi/*")
    expect_figure(page, "Net revenue", "£53")
    assert page.goto(f"{url}/comercial").status == 404
    expect(page.get_by_role("heading", level=1)).to_have_text("No such page")
    complaints[:] = [text for text in complaints if not text.startswith("Failed to load resource")]
