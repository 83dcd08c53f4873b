"""Finding things on a page."""

from playwright.sync_api import expect


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def expect_figure(page, title, text):
    expect(card(page, title).locator(".stat-value")).to_have_text(text)


def turn_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
