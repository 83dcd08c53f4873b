import random
from decimal import Decimal

import pytest

from retail_lake.notation import Unreadable, read_number
from retail_lake.silver.values.numbers import costs, numbers
from tests.frames import feed_of


@pytest.fixture
def read(read):
    """Each case must also come out the same in Python, which reads the rates and finance's totals."""

    def in_python(text, **options):
        try:
            return None if (number := read_number(text, currency="GBP", **options)) is None else f"{number:.4f}"
        except Unreadable as error:
            return error.fault

    def read_both(texts, separator=";", **settings):
        found = read(numbers(feed_of("web", **settings), "v"), texts, separator)
        assert found == {text: in_python(text, separator=separator, **settings) for text in texts}
        return found

    read_both.in_sql = read
    return read_both


def printed(cases):
    return {text: v if v is None or v.isalpha() or "_" in v else f"{Decimal(v):.4f}" for text, v in cases.items()}


def test_a_number_that_reads_one_way_is_read(read):
    cases = {
        **{"2.55": "2.55", "2,55": "2.55", "0.001": "0.001", "0,001": "0.001", ".5": "0.5", "5.": "5", "+3": "3"},
        **{"1,234.50": "1234.5", "1.234,50": "1234.5", "1 234,50": "1234.5", "1'234.50": "1234.5"},
        **{"1,234,567": "1234567", "1.234.567": "1234567", "12,34,567.5": "1234567.5", "1234.567": "1234.567"},
        **{"£2.55": "2.55", "2,55 €": "2.55", "GBP 2.55": "2.55", "Rs. 1,200.00": "1200", "1\u00a0234": "1234"},
        **{"(3)": "-3", "-£3.10": "-3.1", "£-3.10": "-3.1", "(£3.10)": "-3.1", "3-": "-3", "\u22123": "-3"},
        **{"1e3": "1000", "1.5E-2": "0.015", "007": "7", "2.5500000000000003": "2.55", "0.00005": "0.0001"},
        **{"99999999999999.99": "99999999999999.99", "\uff11\uff12\uff0e\uff15": "12.5"},
        **{"12.-": "12", "12,\u2013": "12", "1'200.--": "1200", "1.234,-": "1234", "-12.-": "-12", "£12.-": "12"},
        **{"'-4.0": "-4", "'+4": "4", "'-£4.50": "-4.5"},
    }
    assert read(cases) == printed(cases)


def test_any_other_has_a_fault(read):
    cases = {
        **dict.fromkeys(["1,234", "1.234", "-12,500", "£1,234"], "ambiguous"),
        **dict.fromkeys(["12D", "1f", "Infinity", "MISSING", "1,23,4", "1.2.3", "--3", "3 4", "£", "0x1F"], "invalid"),
        **dict.fromkeys(["100000000000000", "1e20", "99999999999999.99999", "9" * 60], "too_large"),
        **dict.fromkeys(["", "NaN", "NA", "?", "null"]),
    }
    assert read(cases) == cases


def test_the_decimal_setting_settles_three_digits(read):
    point = {"1,234": "1234", "1.234": "1.234", "2,55": "2.55"}
    comma = {"1,234": "1.234", "1.234": "1234", "2.55": "2.55"}
    assert read(point, decimal=".") == printed(point)
    assert read(comma, decimal=",") == printed(comma)


def test_a_file_split_on_commas_has_decimal_points(read):
    cases = {"1.234": "1.234", "'-4.000": "-4", "1,234": "ambiguous"}
    assert read(cases, separator=",") == printed(cases)


def test_a_negative_cost_is_a_bad_value(read):
    cases = {"-2": "invalid", "0": "0", "2,5": "2.5", "": None}
    assert read.in_sql(costs(feed_of("web"), "v"), cases) == printed(cases)


def test_python_and_the_engines_agree_on_any_text(read):
    rng = random.Random(1)
    pieces = [*"0123456789" * 2, "000", *".,.,- '()+e£€\u2212", ".-", "GBP", "Rs"]
    texts = {"".join(rng.choices(pieces, k=rng.randint(1, 7))).strip() for _ in range(3000)}
    assert {"invalid", "ambiguous", "1.0000"} < set(read(sorted(texts)).values())
