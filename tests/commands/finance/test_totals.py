from datetime import date

import pytest

from retail_lake import SettingsError
from retail_lake.commands.finance.totals import read_totals
from tests.frames import D

FEBRUARY = date(2026, 2, 1)


@pytest.fixture
def totals(tmp_path):
    def read(*lines, encoding="utf-8"):
        (tmp_path / "totals.csv").write_text("\n".join(lines), encoding=encoding)
        return read_totals(tmp_path / "totals.csv", ["web", "pos"], "GBP")

    return read


@pytest.mark.parametrize(
    "month",
    [
        *("2026-02", "2026/2", "202602", "02/2026", "Feb 2026", "february 2026", "Feb-26", "2026-02-01 00:00:00"),
        *("2026-02-28", "01/02/2026", "2/1/2026", "28.02.2026", "2/28/26", "1 Feb 2026", "Feb 28, 2026"),
    ],
)
def test_a_month_as_people_write_it(totals, month):
    assert totals("Month;Total", f"{month};1") == {(FEBRUARY, None): 1}


@pytest.mark.parametrize(
    ("written", "amount"),
    [
        *((text, "1234.5") for text in ("1234.50", "£1,234.50", "1.234,50", "1 234,5", "1'234.50", "1234.5 GBP")),
        *((text, "-12") for text in ("-12", "(£12.00)", "-£12", "£-12", "12-")),
        ("1,234,567", "1234567"),
        ("12,34,567.00", "1234567"),
        (" £ -  ", "0"),
    ],
)
def test_an_amount_as_people_write_it(totals, written, amount):
    assert totals("Period;Net sales", f"2026-02;{written}") == {(FEBRUARY, None): D(amount)}


def test_titles_and_a_last_total_are_passed_over_and_a_blank_feed_is_all(totals):
    found = totals("Sales, by month", "", "month,Feed,net_revenue", "2026-02, Web ,1.234", "2026-02,,3", "Total,,4")
    assert found == {(FEBRUARY, "web"): D("1.234"), (FEBRUARY, None): 3}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("03/02/2026,web,1", "line 3: `03/02/2026` is not clearly one month"),
        ("26-Feb,web,1", "not clearly one month"),
        ("2026-02,wbe,1", "did you mean `web`"),
        ('2026-02,web,"1,234"', "`1,234` is ambiguous"),
        ("2026-02,web,1,234.00", "put quotes round"),
        ("2026-02,web,", "not an amount"),
        ("2026-02,web,12 USD", "not an amount in GBP"),
        ("Jan 2026,web,1", "2026-01 already has a total for web"),
    ],
)
def test_a_doubtful_line_is_named(totals, line, message):
    with pytest.raises(SettingsError, match=message):
        totals("month,feed,total", "2026-01,web,1", line)


def test_a_file_that_cannot_be_used_says_why(totals, tmp_path):
    with pytest.raises(SettingsError, match="no totals"):
        totals("month,total")
    with pytest.raises(SettingsError, match="lacks net_revenue; name its columns so"):
        totals("month,takings", "2026-01,1")
    with pytest.raises(SettingsError, match="save it as CSV UTF-8"):
        totals("month,total", "2026-01,£1.00", encoding="cp1252")
    with pytest.raises(SettingsError, match=r"absent\.csv cannot be read"):
        read_totals(tmp_path / "absent.csv", [], "GBP")
