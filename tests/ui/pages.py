"""Finding things on a page."""

from playwright.sync_api import expect

BRIDGE = "From landed value to net revenue"
SALE = "1,A,2,2025-09-01 10:00,10,1,UK,Leeds"
CURRENCIES = ("£", "Euro", "__proto__", "<b>", "x" * 300)


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def expect_figure(page, title, text):
    expect(card(page, title).locator(".stat-value")).to_have_text(text)


def turn_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def panel(page):
    return page.get_by_role("status", name="Sync")


def press_sync(page):
    page.get_by_role("button", name="Sync Data").click()
    expect(page.get_by_role("list", name="Progress")).to_be_visible()


def bridge_row(page, step):
    return card(page, BRIDGE).get_by_role("row", name=step).get_by_role("cell")
