import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from retail_lake.serve import serving
from retail_lake.serve.pages import BUNDLE
from tests.kpis.corner_shop import corner_shop
from tests.shop import HEADERS, Shop
from tests.ui.pages import CURRENCIES, SALE

# Chromium otherwise calls its maker's servers as it starts.
FLAGS = ("gpu", "quic", "background-networking", "component-update", "sync")


@pytest.fixture(scope="module")
def browser():
    lacking = pytest.fail if os.environ.get("CI") else pytest.skip
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        lacking("chromium is not on PATH")
    if not (BUNDLE / "index.html").exists():
        lacking("the dashboard has not been built; run `make setup` with Node installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[f"--disable-{flag}" for flag in FLAGS])


@pytest.fixture
def complaints():
    """What the page has done wrong. A test that provokes some clears them."""
    return []


@pytest.fixture
def page(browser, complaints):
    # West of Greenwich, where a date read in the browser's own zone would show as the day before.
    with browser.new_context(locale="en-GB", timezone_id="America/Los_Angeles", color_scheme="light") as context:
        page = context.new_page()
        page.on("console", lambda message: message.type in ("error", "warning") and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or complaints.append(f"fetched {sent.url}"))
        yield page
    assert complaints == []


@pytest.fixture(scope="module")
def corner(tmp_path_factory):
    return corner_shop(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def url(corner):
    with serving(corner.settings, port=0) as server:
        yield server.url


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    """Two feeds and two months of sales, seven ambiguous dates and five odd currencies. Tests take a copy."""
    shop = Shop(tmp_path_factory.mktemp("troubled"))
    odd = [f"9{i},A,1,2025-09-03 10:00,7,1,UK,Leeds,{currency}" for i, currency in enumerate(CURRENCIES)]
    shop.land("web/odd.csv", *odd, '{"a":{"toString":1}}', header=HEADERS["web"] + ",Currency")
    shop.land("web/1.csv", SALE, *[f"2{i},A,1,03/10/2025 10:00,1,1,UK,Leeds" for i in range(7)])
    shop.land("pos/1.csv", "1,A,1,2025-09-02 10:00,5,1,UK,York", "2,A,1,2025-10-02 10:00,3,1,UK,York")
    shop.run()
    return shop


@pytest.fixture
def copy(troubled, tmp_path):
    return troubled.copy(tmp_path / "shop")


@pytest.fixture
def outages(page, complaints):
    """For a test that stops its server under an open page."""
    yield
    page.close()
    complaints[:] = [text for text in complaints if not text.startswith("Failed to load resource")]
