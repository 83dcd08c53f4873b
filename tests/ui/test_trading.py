import openpyxl
import pytest
from playwright.sync_api import expect

from retail_lake.serve import serving
from tests.electronics import WEEK, counted, electronics
from tests.kpis.high_street import RICH_TEXT, high_street
from tests.ui.pages import card, expect_figure, turn_to

pytestmark = pytest.mark.slow

FIGURES = (
    "net_revenue",
    "last_year",
    "like_for_like",
    "like_for_like_last_year",
    "budget",
    "margin",
    "orders",
    "units",
)


def test_the_page_the_view_and_the_workbook_give_a_week_as_it_was_counted_apart(page, real_data, tmp_path_factory):
    shop = electronics(real_data, tmp_path_factory.getbasetemp())
    stores, moves = counted(shop)
    total = {name: sum(store[name] for store in stores.values()) for name in FIGURES}
    assert 0 < total["like_for_like"] < total["net_revenue"]

    week = "WHERE fiscal_year = 2019 AND fiscal_week = 18"
    view = shop.rows(f"SELECT store, {', '.join(f'coalesce({name}, 0)' for name in FIGURES)} FROM kpi_trading {week}")
    assert sorted(view) == sorted((id_, *(store[name] for name in FIGURES)) for id_, store in stores.items())
    assert shop.rows(f"SELECT {', '.join(moves)} FROM kpi_why_it_moved {week}") == [tuple(moves.values())]

    like_for_like = total["like_for_like"] / total["like_for_like_last_year"] - 1
    with serving(shop.settings, port=0) as server:
        page.goto(f"{server.url}/trading?week={WEEK}")
        expect(
            card(page, "Week, month and year").get_by_role("row", name="Week from").get_by_role("cell")
        ).to_have_text(
            [
                "Week from 2 Jun 2019",
                *(f"${total[name]:,.0f}" for name in ("net_revenue", "last_year")),
                *(f"{rate:+.1%}" for rate in (total["net_revenue"] / total["last_year"] - 1, like_for_like)),
                *(f"${total['budget']:,.0f}", f"{total['net_revenue'] / total['budget'] - 1:+.1%}"),
                *(f"{total['margin'] / total['net_revenue']:.1%}", f"{total['orders']:,}", f"{total['units']:,}"),
            ]
        )
        shown = [f"{'+' * (part > 0)}{'-' * (part < 0)}${abs(part):,.0f}" for part in moves.values()]
        expect(card(page, "Why it moved").locator("li:not(.end) .number")).to_have_text(shown)
        expect(card(page, "Why it moved")).to_contain_text("Store 26 opened on 2019-03-05")
        with page.expect_download() as download:
            page.get_by_role("button", name="Excel pack").click()
        assert download.value.suggested_filename == f"trading-{WEEK}.xlsx"
        with download.value.path().open("rb") as file:
            book = openpyxl.load_workbook(file)
        page.close()

    summary = {row[0]: row[1] for row in reversed([*book["Summary"].values]) if row[0]}
    wanted = {name: total[name] for name in FIGURES if "like" not in name} | moves | {"like_for_like": like_for_like}
    titled = {name.replace("_", " ").capitalize(): float(value) for name, value in wanted.items()}
    assert {title: summary[title] for title in titled} == pytest.approx(titled)
    by_store = {row[1]: row[3] for row in book["Stores"].iter_rows(min_row=4, values_only=True)}
    assert by_store == {id_: float(store["net_revenue"]) for id_, store in stores.items()}


def test_from_region_to_product_and_the_order_list(page, tmp_path_factory):
    with serving(high_street(tmp_path_factory.getbasetemp()).settings, port=0) as server:
        page.set_viewport_size({"width": 320, "height": 700})
        page.goto(f"{server.url}/trading")
        breakdown = card(page, "Where it came from")
        for name in ("North", "Old Street", "Drinks"):
            breakdown.get_by_role("button", name=name, exact=True).click()
        expect(breakdown).to_contain_text(RICH_TEXT)
        expect(page).to_have_url(f"{server.url}/trading?region=North&level=product&store=OLD&category=Drinks")
        expect_figure(page, "Net revenue", "£5,866")
        expect_figure(page, "On budget", "+17.3%")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320

        page.get_by_role("combobox", name="Category").select_option("Food")
        expect(card(page, "On budget")).to_contain_text("The budget has none of these days.")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV: Order list").click()
        assert download.value.path().read_text("utf-8-sig").splitlines()[1].startswith("CAKE,'=1+1,Food,OLD,48.0000")

        turn_to(page, "Commercial")
        expect_figure(page, "Net revenue", "£60")
        page.close()
