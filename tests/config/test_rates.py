from datetime import date

import pytest

from retail_lake import LakeError
from retail_lake.config.rates import read_rates
from tests.frames import D


def test_rates_are_read_as_a_spreadsheet_saves_them(shop):
    shop.land(
        "fx_rates.csv",
        "0,853;eur;2026/1/5",
        "9,4E-03; INR ;2026-01-05 00:00:00",
        "1;USD;5 Jan 2026",
        header="Rate;Currency;Date",
    )
    day = date(2026, 1, 5)
    assert read_rates(shop.settings) == {("EUR", day): D("0.853"), ("INR", day): D("0.0094"), ("USD", day): 1}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("05/01/2026,USD,1", "year first"),
        ("Jan 2026,USD,1", "year first"),
        ("2026-01-05,Euro,1", "three-letter"),
        ("2026-01-05,USD,0", "above zero"),
        ('2026-01-05,USD,"1,234"', "ambiguous"),
        ("2026-01-05,EUR,0.9", "already has another rate"),
        ("2026-01-05,USD", "one rate"),
    ],
)
def test_one_bad_line_refuses_the_file(shop, line, message):
    shop.rates("2026-01-05,EUR,0.8", line)
    with pytest.raises(LakeError, match=f"line 3: .*{message}"):
        read_rates(shop.settings)
