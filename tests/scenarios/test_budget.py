"""Budgets, from their files to their days."""

from datetime import datetime

import pytest
from openpyxl import Workbook

import retail_lake
from tests.frames import D
from tests.shop import Shop

BY_PERIOD = "SELECT period, store, count(*), sum(budget) FROM fact_budget GROUP BY ALL ORDER BY ALL"


def planners_workbook(path):
    book = Workbook()
    for row in (
        ["Budget 2026"],
        ["StoreID", datetime(2026, 4, 1), datetime(2026, 5, 1), "Total"],
        ["S1", 1234.567, None, 1234.567],
        ["Total", 1234.567, None, 1234.567],
    ):
        book.active.append(row)
    book.save(path)


@pytest.mark.parametrize("engine_name", ["sail", pytest.param("spark", marks=pytest.mark.deploy)])
def test_a_budget_is_spread_exactly_and_a_later_one_replaces_its_periods(tmp_path, engine_name, request):
    on = {"spark": request.getfixturevalue("spark")} if engine_name == "spark" else {}
    shop = Shop(tmp_path, engine=engine_name, feeds={"budget": {}})
    shop.land(
        "budget/1.csv", 'S1,"£1,000.00",100,', "s2,10,-1,", "S3,x,,", "S4,,,", header="StoreID,Feb-26,Mar 2026,Notes"
    )
    planners_workbook(shop.landing / "budget/2.xlsx")
    assert shop.run(**on).alarms == []
    assert shop.rows(BY_PERIOD) == [
        ("2026-02", "S1", 28, 1000),
        ("2026-02", "S2", 28, 10),
        ("2026-03", "S1", 31, 100),
        ("2026-03", "S2", 31, -1),
        ("2026-04", "S1", 30, D("1234.567")),
    ]
    assert shop.rows(
        "SELECT DISTINCT budget FROM fact_budget WHERE period = '2026-02' AND store = 'S1' ORDER BY 1"
    ) == [
        D("35.71"),
        D("35.72"),
    ]
    assert shop.rows("SELECT line, reasons FROM rejects ORDER BY file, line") == [
        (4, ["invalid_amount"]),
        (5, ["invalid_period", "invalid_amount"]),
        (4, ["total_row"]),
    ]

    # February is planned anew without S2, and one week of March more closely, in two lines that add up.
    later = "2026-02,S1,560", "2026-W06,S1,35", "2026-W06,S1,35"
    shop.land("budget/3.csv", *later, header="Period,StoreID,Amount")
    assert shop.run(**on).alarms == []
    assert [row[:3] for row in shop.rows(BY_PERIOD)] == [
        ("2026-02", "S1", 28),
        ("2026-03", "S1", 24),
        ("2026-03", "S2", 24),
        ("2026-04", "S1", 30),
        ("2026-W06", "S1", 7),
    ]
    assert shop.rows("SELECT budget FROM fact_budget WHERE date_key IN (20260201, 20260308) ORDER BY date_key") == [
        20,
        10,
    ]
    if engine_name == "sail":
        assert retail_lake.check(shop.settings).problems == []
        retail_lake.withdraw(shop.settings, "budget/3.csv")
        assert shop.rows("SELECT sum(budget) FROM fact_budget") == [D("2343.567")]


def test_months_kept_as_dates_are_an_alarm_and_another_calendar_needs_a_rebuild(shop):
    shop.configure("budget")
    shop.land("budget/1.csv", "2026-02-01,280", "2026-03-01,310", "2026-W20,7", header="Period,Amount")
    [alarm] = shop.run().alarms
    assert "such as 2026-02-01, were each read as one day" in alarm
    shop.configure("budget", period="month")
    assert shop.run().alarms == []
    assert shop.rows("SELECT budget, count(*) FROM fact_budget GROUP BY 1 ORDER BY 1") == [(1, 7), (10, 59)]

    shop.options["calendar"] = {"year_ends": "december", "week_starts": "monday"}
    with pytest.raises(
        retail_lake.SettingsError, match=r"`calendar` is now 4-5-4 to December .* run `retail-lake rebuild`"
    ):
        shop.run()
    retail_lake.rebuild(shop.settings)
    days = "SELECT min(date_key), min(fiscal_week), max(fiscal_week) FROM fact_budget JOIN dim_date USING (date_key)"
    assert shop.rows(f"{days} WHERE period = '2026-W20'") == [(20260511, 20, 20)]


def test_a_period_that_is_mended_in_place_or_given_its_year_loads(shop):
    shop.configure("budget", derive={"Period": "concat(Period, ' ', Year)"})
    for week, rejected in (("W53", 1), ("W52", 0)):
        shop.land("budget/1.csv", "2026,S1,28,31", header="Year,StoreID,Feb,Mar")
        shop.land("budget/2.csv", f"2026,S1,{week},7", header="Year,StoreID,Period,Amount")
        shop.run()
        assert shop.counts("budget")[3] == rejected
    assert shop.rows(BY_PERIOD) == [("2026-02", "S1", 28, 28), ("2026-03", "S1", 31, 31), ("2026-W52", "S1", 7, 7)]
