"""A user's checks, the watch on stores and closed months, as the dashboard shows them."""

import pytest
from playwright.sync_api import expect

from retail_lake import LakeError, close
from retail_lake.serve import serving
from tests.scenarios.test_checks import write_check
from tests.scenarios.test_closing import move_february, open_shop
from tests.scenarios.test_store_watch import HEADER, day
from tests.ui.pages import card, turn_to

pytestmark = pytest.mark.slow


def test_a_gap_stands_beside_the_figures_and_a_stopped_runs_rows_stay_text(page, shop):
    days = [(n, store) for n in range(28) for store in "AB" if (n, store) != (24, "B")]
    shop.land("pos/1.csv", *(f"{n}-{bill},A,1,{day(n)},10,{s}" for n, s in days for bill in range(12)), header=HEADER)
    write_check(shop, "too_many", "-- action: stop\nSELECT file, product_id FROM sales WHERE quantity > 100")
    shop.run()
    shop.land("pos/2.csv", f"9,<b>A</b>,500,{day(27)},10,A", header=HEADER)
    with pytest.raises(LakeError):
        shop.run()
    with serving(shop.settings, port=0) as server:
        page.goto(server.url)
        expect(page.get_by_role("note")).to_contain_text("about £120 too low. Store B has no sales on")
        page.get_by_label("Store", exact=True).select_option("A")
        expect(page.get_by_role("note")).to_have_count(0)
        turn_to(page, "Lineage")
        expect(card(page, "Your checks")).to_contain_text("1 row; no new run is published")
        expect(card(page, "Your checks")).to_contain_text("<B>A</B>")


def test_a_closed_month_shows_what_has_moved_it(page, tmp_path):
    (shop := open_shop(tmp_path)).run()
    close(shop.settings, "2026-02")
    move_february(shop)
    with serving(shop.settings, port=0) as server:
        page.goto(server.url)
        turn_to(page, "Lineage")
        expect(card(page, "Closed months").get_by_role("row").nth(1)).to_contain_text("£73.00£73.00£16.00")
        expect(card(page, "Invoices that moved after signing")).to_contain_text("web/mistake.csv was withdrawn")
