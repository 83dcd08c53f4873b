from collections import defaultdict
from datetime import date, timedelta

import pytest

from retail_lake import SettingsError, load_settings
from retail_lake.config.calendar import Calendar
from retail_lake.silver.budget import BUDGET
from retail_lake.silver.values.fiscal import Fiscal
from retail_lake.transforms import with_retail_calendar
from tests.frames import feed_of, parse

CALENDARS = [
    Calendar(),
    Calendar(pattern="4-4-5", year_ends="december", week_starts="monday"),
    Calendar(pattern="5-4-4", year_ends="june", week_starts="saturday"),
    Calendar(pattern="months", year_ends="march", week_starts="monday"),
]


def walked(calendar, year):
    """By day, the month and the week of one fiscal year, found by walking from its first day to the next year's."""
    weekday = (calendar.first_weekday + 5) % 7

    def start(year):
        first = date(year - (calendar.first_month >= 7), calendar.first_month, 1)
        near = (first + timedelta(days) for days in range(-3, 4))
        return first if calendar.pattern == "months" else next(day for day in near if day.weekday() == weekday)

    found, week = {}, 0
    for day in (start(year) + timedelta(days) for days in range((start(year + 1) - start(year)).days)):
        week += day.weekday() == weekday or not week
        if calendar.pattern == "months":
            found[day] = (day.month - calendar.first_month) % 12 + 1, week
        else:
            lengths = [int(weeks) for weeks in calendar.pattern.split("-")] * 4
            found[day] = [*(month for month, weeks in enumerate(lengths, 1) for _ in range(weeks)), 12][week - 1], week
    return found


@pytest.mark.parametrize("calendar", CALENDARS, ids=str)
def test_each_calendar_agrees_with_a_walk_through_its_years(engine, calendar):
    wanted = {day: (year, *parts) for year in range(2019, 2030) for day, parts in walked(calendar, year).items()}
    days = engine.range(len(wanted)).selectExpr(f"date_add(DATE '{min(wanted)}', CAST(id AS INT)) AS day")
    fiscal, start = Fiscal(calendar), "year_start"
    rows = (
        with_retail_calendar(days, "day", calendar.model_dump())
        .selectExpr("*", f"{fiscal.year_start('fiscal_year')} AS {start}")
        .selectExpr(
            "*",
            f"{fiscal.month_start(start, 'fiscal_month')} AS month_start",
            f"{fiscal.week_start(start, 'fiscal_week')} AS week_start",
        )
        .collect()
    )
    assert {row.day: (row.fiscal_year, row.fiscal_month, row.fiscal_week) for row in rows} == wanted
    firsts = defaultdict(list)
    for row in rows:
        firsts[row.month_start, row.fiscal_year, "month", row.fiscal_month].append(row.day)
        firsts[row.week_start, row.fiscal_year, "week", row.fiscal_week].append(row.day)
    assert [key for key, days in firsts.items() if key[0] != min(days)] == []
    assert {row.fiscal_quarter - (row.fiscal_month + 2) // 3 for row in rows} == {0}


def periods(engine, *written, **settings):
    rows = parse(engine, BUDGET, feed_of("budget", **settings), "Period|Amount", *(f"{text}|1" for text in written))
    shown = ("period", "CAST(CAST(starts_on AS DATE) AS STRING)", "CAST(CAST(ends_on AS DATE) AS STRING)", "reasons")
    return [row[3] or " ".join(row[:3]) for row in rows.orderBy("line").selectExpr(*shown).collect()]


def test_periods_as_planners_write_them(engine):
    february, week = "2026-02 2026-02-01 2026-02-28", "2026-W07 2026-03-15 2026-03-21"
    cases = {
        **dict.fromkeys(("2026-02", "2026/2", "02/2026", "Feb 2026", "february 2026", "Feb-26", "2026 Feb"), february),
        **dict.fromkeys(("2026-W07", "2026W7", "FY2026 Wk 7", "Week 7, 2026", "w07-2026"), week),
        "Sept '26": "2026-09 2026-09-01 2026-09-30",
        "2026-P02": "2026-P02 2026-03-01 2026-04-04",
        "2023-P12": "2023-P12 2023-12-31 2024-02-03",
        "2023-W53": "2023-W53 2024-01-28 2024-02-03",
        **dict.fromkeys(("2026-02-14", "14 Feb 2026", "2026-02-14 00:00:00"), "2026-02-14 2026-02-14 2026-02-14"),
        **dict.fromkeys(("2026-W53", "2026-W00", "2026-P13", "2026-13", "202607", "Feb", "Q1", ""), "invalid_period"),
        "03/02/2026": "ambiguous_date",
        "Total": "total_row",
    }
    assert dict(zip(cases, periods(engine, *cases), strict=True)) == cases


def test_a_date_stands_for_what_the_setting_says(engine):
    assert periods(engine, "01/02/2026", "2026-W01", period="month", date_order="dmy") == [
        "2026-02 2026-02-01 2026-02-28",
        "2026-W01 2026-02-01 2026-02-07",
    ]
    assert periods(engine, "2026-03-21", period="week") == ["2026-W07 2026-03-15 2026-03-21"]


def test_the_settings_as_people_write_them():
    assert load_settings(calendar="4-4-5").calendar == Calendar(pattern="4-4-5")
    for month in ("March", "mar", 3):
        given = load_settings(calendar={"year_ends": month, "week_starts": "Mon"}).calendar
        assert given == Calendar(year_ends="march", week_starts="monday")
    assert load_settings(ordering={"service_level": "97.5%"}).ordering.safety_factor == 1.96
    for wrong, said in [
        ({"calendar": "4-4-4"}, "calendar.pattern: .*4-4-5"),
        ({"ordering": {"service_level": 95}}, "ordering.service_level: .*less than 1"),
        ({"feeds": {"budget": {"currency": "EUR"}}}, "a budget is in GBP"),
        ({"feeds": {"web": {"period": "week"}}}, "kind budget"),
    ]:
        with pytest.raises(SettingsError, match=said):
            load_settings(**wrong)
