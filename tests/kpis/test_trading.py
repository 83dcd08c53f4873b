import io
from datetime import date, timedelta
from math import ceil, sqrt
from statistics import stdev

import httpx
import openpyxl
import pytest

import retail_lake
from retail_lake.kpis import Filters, trading
from retail_lake.serve import serving
from tests.frames import D
from tests.kpis.corner_shop import kpis_of, picker
from tests.kpis.high_street import FORMULA, RICH_TEXT, days, high_street, takings


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    return high_street(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def chain(street):
    return kpis_of(street.settings)


@pytest.fixture(scope="module")
def ask(chain):
    return picker(chain)


def week(year, number, more="true"):
    return f"kpi_trading WHERE fiscal_year = {year} AND fiscal_week = {number} AND {more}"


def tea(first_day, length=7):
    return sum(map(takings, days(first_day, first_day + timedelta(length - 1))))


def test_after_the_53_week_year_last_year_is_restated(ask):
    columns, old = "first_day, last_year", "store = 'OLD'"
    assert ask(columns, week(2023, 1, old)) == [(date(2023, 1, 29), tea(date(2022, 1, 30)))]
    assert ask(columns, week(2023, 53, old)) == [(date(2024, 1, 28), tea(date(2023, 1, 29)))]
    # As NRF has it, week 1 of 2024 is set against what was week 2 of 2023.
    assert ask(columns, week(2024, 1, old)) == [(date(2024, 2, 4), tea(date(2023, 2, 5)))]
    assert ask("DISTINCT last_year, like_for_like, standing", "kpi_trading WHERE fiscal_year = 2022") == [(None,) * 3]


def test_a_part_week_is_compared_with_the_same_days(ask):
    assert ask("last_day, net_revenue, last_year, budget, orders", week(2024, 2, "store = 'OLD'")) == [
        (date(2024, 2, 13), tea(date(2024, 2, 11), 3) + 4 + 2 + 4, tea(date(2023, 2, 12), 3), 3030, 6)
    ]


def test_a_store_is_like_for_like_only_in_weeks_that_it_traded_whole_in_both_years(ask):
    spells = "store, standing, min(fiscal_week), max(fiscal_week)"
    assert ask(spells, "kpi_trading WHERE fiscal_year = 2023 GROUP BY 1, 2 ORDER BY 1, 3") == [
        ("GONE", "like_for_like", 1, 27),
        ("GONE", "closed", 28, 53),
        ("NEW", "new", 19, 53),
        ("OLD", "like_for_like", 1, 53),
        ("STALL", "new", 1, 32),
        ("STALL", "like_for_like", 33, 35),
        ("STALL", "closed", 36, 53),
    ]
    assert ask("store, net_revenue, last_year, like_for_like", week(2023, 28, "region = 'South' ORDER BY 1")) == [
        ("GONE", 40, 70, None),
        ("NEW", 70, None, None),
    ]


def test_the_stores_that_are_out_say_why(chain):
    found = trading.stores_left_out(chain.between(date(2024, 2, 4), date(2024, 2, 10)))
    assert [(store["name"], store["reason"]) for store in found] == [
        ("New Road", "opened on 2023-06-07"),
        ("Gone Lane", "closed on 2023-08-09"),
        ("STALL", "has had no sale since 2023-10-04"),
    ]


def test_why_it_moved_adds_up_in_every_week(ask):
    parts = "last_year + new_stores + closed_stores + price + volume + mix"
    moved = ask(f"fiscal_year, fiscal_week, {parts}, last_year", "kpi_why_it_moved ORDER BY 1, 2")
    sums = "fiscal_year, fiscal_week, sum(net_revenue), sum(last_year)"
    assert moved == ask(sums, "kpi_trading WHERE fiscal_year > 2022 GROUP BY 1, 2 ORDER BY 1, 2")

    # In week 5 of 2023, OLD's tea is 364 dearer each day and its two pots 2 dearer. Its mugs are new, and cheap.
    before, units_before, units = tea(date(2022, 2, 27)) + 40, 7 + 4, 7 + 2 + 4
    volume = round(D(units - units_before) * before / units_before, 2)
    fifth = "kpi_why_it_moved WHERE fiscal_year = 2023 AND fiscal_week = 5"
    change = 7 * 364 + 24 - 40 + 8 - 2
    assert ask("price, volume, mix", fifth, store="OLD") == [(7 * 364 + 4, volume, change - 7 * 364 - 4 - volume)]
    assert ask("new_stores, closed_stores", "kpi_why_it_moved WHERE fiscal_year = 2024 AND fiscal_week = 1") == [
        (70, -91)
    ]


def test_the_budget_follows_the_filters_and_a_blank_says_why(chain):
    def figures(first_day=date(2024, 2, 4), **filters):
        kpis = chain.where(Filters(first_day, date(2024, 2, 13), **filters))
        total = trading.total(kpis)
        return total.get("budget"), total.get("budget_rate") is not None, trading.blanks(kpis, total).get("budget")

    assert figures() == figures(region="North") == (8030, True, None)
    assert figures(category="Drinks") == (8000, True, None)
    assert figures(region="South") == (None, False, "The budget has none of these days.")
    assert figures(channel="pos") == (None, False, "A budget has no channel and no country.")
    assert figures(date(2024, 2, 3))[:2] == (8030, False)
    assert trading.stores_without_budget(chain.between(date(2024, 2, 4), None)) == ["New Road"]


def test_products(ask):
    columns = "product_id, change, margin, abc_class, discount_rate, return_rate"
    fifth = {"first_day": date(2023, 2, 26), "last_day": date(2023, 3, 4)}
    assert ask(columns, "kpi_product_performance", category="Ware", **fifth) == [
        ("POT", -16, 12, "A", 0, 0),
        ("MUG", 6, None, "B", 0.2, 0.25),
    ]
    cake = "kpi_product_performance WHERE product_id = 'CAKE'"
    assert ask("sell_through_rate", cake, store="OLD") == [(60 / 69,)]
    assert ask("sell_through_rate", cake, channel="pos") == [(None,)]
    assert ask("product_id, last_sold_on, stock_value", "kpi_dead_stock") == [("POT", date(2023, 2, 28), 42)]


def test_the_order_list_can_be_worked_out_from_its_columns(street, chain):
    rows = {row["product_id"]: row for row in chain.rows("SELECT * FROM kpi_order_list")}
    assert {(row["location"], name, row["order_quantity"]) for name, row in rows.items() if name != "CAKE"} == {
        ("OLD", "TEA", 0),
        ("OLD", "POT", 0),
        ("OLD", "MUG", None),
    }
    spread, cake = stdev([2, 4] * 10), rows["CAKE"]
    safety = round(1.6449 * spread * sqrt(9 + 7), 2)
    wanted = {"units_sold": 60, "in_stock_days": 20, "daily_rate": 3, "daily_spread": spread, "safety_stock": safety}
    wanted |= {"expected_demand": 48, "on_hand": 9, "sold_since": 4, "on_order": 6, "available": 11, "pack_size": 12}
    wanted |= {"order_quantity": 12 * ceil((48 + safety - 11) / 12), "order_value": 24}
    assert {name: float(cake[name]) for name in wanted} == pytest.approx(wanted)

    settings = street.settings.model_copy(
        update={"ordering": retail_lake.load_settings(ordering={"lead_time_days": 600, "pack_size": 10}).ordering}
    )
    changed = retail_lake.sql(
        settings, "SELECT product_id, order_quantity FROM kpi_order_list WHERE order_quantity > 0"
    )
    assert {row["product_id"]: row["order_quantity"] for row in changed.to_pylist()} == {"CAKE": 48, "TEA": 110}


def test_a_warehouse_orders_for_what_leaves_it_or_else_for_what_sells(pick):
    assert pick("product_id, location, demand_from, units_sold, in_stock_days", "kpi_order_list ORDER BY 1, 2") == [
        ("A", "W1", "outward movements", 4, 30),
        ("A", "W2", "outward movements", 1, 29),
        ("B", "W1", "sales", 10, 20),
        ("C", "W1", "sales", 1, 20),
        ("D", "W1", None, 0, 21),
    ]


def test_region_and_category_filter_the_other_kpis(ask, pick):
    assert ask("store", "kpi_stores ORDER BY 1", region="South") == [("GONE",), ("NEW",)]
    assert ask("total_revenue, total_orders", "kpi_summary", region="North", category="Ware") == [(70, 3)]
    assert pick("product_id", "kpi_stock_cover ORDER BY 1", category="Garden") == [("C",), ("D",)]
    assert pick("invoice_id", "kpi_late_shipments", category="Garden") == [("103",)]
    assert pick("sum(net_revenue)", "customer_totals", category="Garden") == [(-7,)]


def test_the_workbook_has_numbers_dates_and_text_that_stays_text(street, tmp_path, capsys):
    status, said = street.command(capsys, "report", "--out", tmp_path / "pack.xlsx")
    assert (status, "for 2024-W01 (2024-02-04 to 2024-02-10)" in said.out) == (0, True)
    book = openpyxl.load_workbook(tmp_path / "pack.xlsx")
    assert book.sheetnames == ["Summary", "Stores", "Categories", "Products", "Order list", "Dead stock", "Data"]
    assert all(sheet.freeze_panes for sheet in book)
    summary = book["Summary"]
    assert (len(summary._charts), summary.sheet_properties.pageSetUpPr.fitToPage) == (1, True)
    assert (summary["B5"].value.date(), summary["B6"].data_type, summary["B6"].number_format) == (
        date(2024, 2, 4),
        "n",
        "#,##0.00",
    )
    names = book["Products"]["A"][3:]
    assert [(cell.value, cell.data_type) for cell in names] == [(RICH_TEXT, "s"), (FORMULA, "s")]
    assert [row[0] for row in book["Order list"].iter_rows(min_row=4, min_col=5, values_only=True)] == [48, None]
    notes = " ".join(str(value) for row in book["Data"].values for value in row)
    assert "no budget for New Road" in notes
    assert "rejected as invalid_price" in notes

    for wrong, why in [
        ("--week=2024-W09", "from 2022-W01 to 2024-W02"),
        ("--week=7", "such as"),
        ("--out=a.csv", ".xlsx"),
    ]:
        status, said = street.command(capsys, "report", wrong)
        assert (status, why in said.err) == (2, True)


def test_what_a_lake_lacks_is_blank_and_says_why(shop):
    shop.land("web/1.csv", "1,A,1,2026-12-30,10,7,UK,York")
    shop.run()
    with serving(shop.settings, port=0) as server, httpx.Client(base_url=server.url, trust_env=False) as api:
        answer = api.get("/api/trading").json()
        assert answer["chosen"] == {
            "label": "2026-W48",
            "first_day": "2026-12-27",
            "last_day": "2026-12-30",
            "is_whole": False,
        }
        figures = answer["figures"]
        assert figures["blanks"].keys() == {"last_year", "like_for_like", "budget", "margin"}
        assert [figures[name] for name in ("net_revenue", *figures["blanks"])] == [10, None, None, None, None]
        assert "no stock" in api.get("/api/kpi/order-list").json()["blank"]
        assert api.get("/api/trading", params={"week": "2026-W01"}).status_code == 422
        book = openpyxl.load_workbook(io.BytesIO(api.get("/api/report").content))
    assert [cell.value for cell in book["Summary"]["B"][5:13]] == [10, *[None] * 7]
    assert [cell.value for cell in book["Data"]["A"][3:]] == [
        "Budget",
        "Last year",
        "Like for like",
        "Margin",
        "Order list",
        "Dead stock",
    ]
