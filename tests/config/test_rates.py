from datetime import date

import pytest

from retail_lake import LakeError, load_settings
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


def test_a_file_in_another_format_converts_sales_and_is_no_stray(shop):
    rates = "Día;Code;Cambio\n05/01/2026;USD;1,00\n05/01/2026;JPY;150\n05/01/2026;IDR;16300\n"
    (shop.landing / "Cambio.csv").write_bytes(rates.encode("cp1252"))
    shop.options["currency"] = "USD"
    shop.options["fx_rates"] = {
        "path": "landing/Cambio.csv",
        "columns": {"date": "Día", "currency": "Code", "rate": "Cambio"},
        "date_order": "dmy",
        "encoding": "cp1252",
        "quoted": "per_reporting_currency",
    }
    settings = load_settings(shop.config)
    assert settings.fx_rates == str(shop.landing / "Cambio.csv")
    shop.options["fx_rates"]["path"] = shop.landing / "Cambio.csv"
    assert shop.settings == settings
    sales = "1,A,1,2026-01-06,1500000,JPY", "2,A,1,2026-01-06,163000000,IDR"
    shop.land("web/a.csv", *sales, header="InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,Currency")
    report = shop.run()
    assert (report.skipped_files, report.refused_files) == ([], [])
    yen, rupiah = shop.rows("SELECT reporting_amount FROM fact_sales ORDER BY invoice_id")
    assert abs(yen - 10_000) <= D("0.0001")
    assert abs(rupiah - 10_000) <= D("0.01") * 163 / 200


def test_a_small_rate_keeps_its_digits_when_it_is_inverted(shop):
    shop.options |= {"currency": "IDR", "fx_rates": {"quoted": "per_reporting_currency"}}
    shop.rates("2026-01-05,USD,0.00006103515625")
    assert read_rates(shop.settings) == {("USD", date(2026, 1, 5)): 16_384}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("2026-01-05,GBP,0.64", "against another currency"),
        ("2026-01-05,XXX,2000001", "cannot be inverted"),
        ("2026-01-05,XXX,0.000000001", "cannot be inverted"),
        ("05/01/2026,USD,1", "`date_order` in `fx_rates`"),
    ],
)
def test_rates_that_would_misstate_sales_are_refused(shop, line, message):
    shop.options["fx_rates"] = {"quoted": "per_reporting_currency"}
    shop.rates(line)
    with pytest.raises(LakeError, match=f"line 2: .*{message}"):
        read_rates(shop.settings)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"paths": "a.csv"}, "`paths`; did you mean `path`"),
        ({"columns": {"Exchange_rate": "rate"}}, "fx_rates.columns: unknown column"),
        ({"quoted": "inverse"}, "fx_rates.quoted: .*per_reporting_currency"),
        ({"encoding": "ansii"}, "fx_rates.encoding: unknown encoding"),
    ],
)
def test_a_wrong_key_of_the_mapping_is_named(written, message):
    with pytest.raises(LakeError, match=message):
        load_settings(fx_rates=written)
