from zoneinfo import ZoneInfo

import pytest

from retail_lake import SettingsError
from retail_lake.notation import Unreadable, read_time
from retail_lake.silver.values.times import times
from tests.frames import feed_of

MIDNIGHT, AFTERNOON = "2026-02-03 00:00:00", "2026-02-03 14:05:00"


@pytest.fixture
def read(read):
    """Each case must also come out the same in Python, which reads the rates and finance's totals."""

    def in_python(text, feed):
        try:
            time = read_time(text, date_order=feed.date_order, date_format=feed.date_format, is_till=feed.kind == "pos")
        except Unreadable as error:
            return error.fault
        time = time.astimezone(ZoneInfo(feed.timezone)) if time and time.tzinfo else time
        return time and f"{time:%Y-%m-%d %H:%M:%S.%f}".rstrip("0").removesuffix(".")

    def read_both(name, texts, **settings):
        feed = feed_of(name, **settings)
        found = read(times(feed, "v"), texts)
        assert found == {text: in_python(text, feed) for text in texts}
        return found

    return read_both


def test_year_first_and_month_name_forms_need_no_setting(read):
    days = ["2026-02-03", "2026/2/3", "2026.02.03", "20260203", "Feb 3, 2026", "February 03 2026", "3 Feb 2026"]
    days += ["03-FEB-26", "3rd February 2026", "Tuesday, February 3, 2026", "03Feb2026", "2026-02-03 12:00 AM"]
    times_ = ["2026-02-03 14:05:00", "2026-02-03T14:05", "2026/2/3 2:05 PM", "Feb 3, 2026, 2:05\u202fp.m."]
    times_ += ["2026-02-03 14:05:00.000", "2026-02-03T14:05:00Z", "2026-02-03 19:35:00+05:30", "2026-02-03 9:05 -0500"]
    cases = dict.fromkeys(days, MIDNIGHT) | dict.fromkeys(times_, AFTERNOON)
    cases |= {"2026-02-03 12:30 PM": "2026-02-03 12:30:00", "2026-02-03 14:05:09.25": "2026-02-03 14:05:09.25"}
    assert read("web", cases) == cases


def test_any_other_has_a_fault(read):
    invalid = ["2026-02-30", "2026-13-01", "2026-02-03 25:00", "2026", "soon", "1900-01-01", "9999-12-31", "46056"]
    cases = {
        **dict.fromkeys(["03/02/2026", "13/02/2026 14:05", "13-02-2026", "3.2.26"], "ambiguous"),
        **dict.fromkeys([*invalid, "|2026|2|3|", "Feb 2026", "2026-02-03 14:05 EST"], "invalid"),
        **dict.fromkeys(["", "NaT", "N/A"]),
    }
    assert read("web", cases) == cases


@pytest.mark.parametrize("settings", [{}, {"date_order": "dmy", "timezone": "Asia/Tokyo"}, {"date_format": "epoch"}])
def test_slashes_and_a_t_read_as_a_plain_time_does(read, settings):
    days = ["2026/02/03", "2026/02-03", "2026/02/30", "2024/02/29", "2026/13/01", "2026/00/00", "1969/12/31"]
    clocks = ["14:05:00", "00:00:00", "23:59:59", "24:00:00", "14:60:00", "23:59:60", "99:00:00"]
    found = read(
        "web", [*days, *(f"{day}{gap}{clock}" for day in days for gap in " T" for clock in clocks)], **settings
    )
    assert [found[f"2026/02/03{rest}"] for rest in ("", "T14:05:00", " 24:00:00")] == [MIDNIGHT, AFTERNOON, "invalid"]


def test_date_order_settles_numeric_days_and_months(read):
    day_first = {"03/02/2026": MIDNIGHT, "3.2.26 14:05": AFTERNOON, "02/13/2026": "invalid"}
    month_first = {"2/3/26 2:05 PM": AFTERNOON, "13/02/2026": "invalid", "1/2/99": "1999-01-02 00:00:00"}
    assert read("web", day_first, date_order="dmy") == day_first
    assert read("web", month_first, date_order="mdy") == month_first


def test_the_tills_own_form_is_day_first(read):
    cases = {"03-02-2026": MIDNIGHT, "03-02-2026 14:05": AFTERNOON, "03/02/2026": "ambiguous"}
    assert read("pos", cases) == cases


def test_only_a_time_with_an_offset_is_moved_to_the_shops_zone(read):
    cases = {
        "2026-07-01T23:30:00Z": "2026-07-02 00:30:00",
        "2026-01-01 23:30:00 +01:00": "2026-01-01 22:30:00",
        "2026/7/1 23:30": "2026-07-01 23:30:00",
        "2026-03-29 01:30:00": "2026-03-29 01:30:00",
    }
    assert read("web", cases, timezone="Europe/London") == cases


def test_a_time_may_be_a_count(read):
    epoch = dict.fromkeys(["1772618400", "1772618400000", "1772618400.0"], "2026-03-04 11:00:00")
    epoch |= {"1772618400250": "2026-03-04 11:00:00.25", "2026-02-03": MIDNIGHT}
    epoch |= dict.fromkeys(["9999999999", "46085", "17726184000", "0"], "invalid")
    assert read("web", epoch, date_format="epoch", timezone="Europe/Paris") == epoch
    excel = {
        "46085.5": "2026-03-04 12:00:00",
        "46056": MIDNIGHT,
        "46056,586805555555": AFTERNOON,
        "3 Feb 2026": MIDNIGHT,
    }
    excel |= dict.fromkeys(["12345", "99999", "1772618400"], "invalid")
    assert read("web", excel, date_format="excel", timezone="Europe/Paris") == excel


@pytest.mark.parametrize(
    ("pattern", "cases"),
    [
        ("d MMM yyyy", {"3 Feb 2026": MIDNIGHT, "30 Feb 2026": "invalid", "2026-02-03 14:05": AFTERNOON}),
        ("ddMMyy HHmm", {"030226 1405": AFTERNOON, "010299 0000": "1999-02-01 00:00:00"}),
        ("yyyy-dd-MM", {"2026-03-02": MIDNIGHT}),
        ("h.mm a 'on' E (M|d|yyyy) X", {"3.05 pm on Tue (2|3|2026) +01:00": AFTERNOON}),
    ],
)
def test_a_time_may_have_a_pattern(read, pattern, cases):
    assert read("web", cases, date_format=pattern) == cases


@pytest.mark.parametrize("pattern", ["YYYY-MM-DD", "dd/mm/yyyy", "MMM yyyy", "unix", "", "d M yyyy d", "d M yyyy a"])
def test_a_wrong_pattern_is_a_settings_error(pattern):
    with pytest.raises(SettingsError, match=r"feeds\.web\.date_format"):
        feed_of("web", date_format=pattern)
