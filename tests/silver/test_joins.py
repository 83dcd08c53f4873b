"""Table feeds, and the rows that are looked up in them."""

from datetime import date

import pytest

from retail_lake import load_settings
from retail_lake.silver.sales import SALES
from retail_lake.silver.table_feeds import table_of
from tests.frames import D, assert_rows, at, parse


def stored(engine, feed, header, *lines):
    table = table_of(feed)
    return parse(engine, table, feed, header, *lines).drop("line", "place").withColumnsRenamed(table.stored_as)


def test_a_tables_values_are_read_by_their_types_and_a_bad_one_rejects_its_row(engine):
    types = {"Day": "date", "Count": "number", "Open": "boolean", "At": "timestamp"}
    footfall = {"kind": "table", "key": ["Line", "Day"], "types": types}
    lines = (
        *("s1|5 Jan 2026|£1,200.50|Yes|2026-01-05T09:00", "17850.0|2026-01-06 10:00|12.5%|0|", "|2026-01-05|1||"),
        *(
            "s2|5/1/2026|1||",
            "s3|2026-01-05|many||",
            "s4|2026-01-05|€1||",
            "s5|2026-01-05|1|perhaps|",
            "5.4E+11|2026-01-05|1||",
        ),
    )
    rows = stored(
        engine, load_settings(feeds={"footfall": footfall}).feeds["footfall"], "Line|Day|Count|Open|At", *lines
    )
    found = (
        rows.selectExpr("reasons", "extra_Line", "Day", "Count", "Open", "unix_seconds(At)")
        .orderBy("source_row")
        .collect()
    )
    assert [*map(tuple, found[:2])] == [
        ("", "S1", date(2026, 1, 5), D("1200.5"), True, at("2026-01-05 09:00Z").timestamp()),
        ("", "17850", date(2026, 1, 6), D("0.125"), False, None),
    ]
    assert [row.reasons for row in found[2:]] == ["missing_key", "ambiguous_date", *["invalid_value"] * 3, "damaged_id"]


@pytest.mark.parametrize("decimal", [".", ","])
def test_a_partners_numbers_and_keys_mean_the_same_however_each_file_writes_them(engine, decimal):
    feeds = load_settings(
        feeds={
            "web": {
                "join": {"prices": {"using": ["StockCode", "InvoiceDate"]}},
                "derive": {"UnitPrice": "prices.Each * 1000"},
                "exclude": "InvoiceNo = 'TEST'",
                "decimal": decimal,
            },
            "prices": {"kind": "table", "key": ["Code", "Day"], "types": {"Day": "date"}, "decimal": ","},
        }
    ).feeds
    listed = ("a|5 Jan 2026|1,234", "b|5 Jan 2026|1.000", "c|5 Jan 2026|0,0001", "d|5 Jan 2026|")
    prices = table_of(feeds["prices"]).as_partner(stored(engine, feeds["prices"], "Code|Day|Each", *listed))
    lines = [f"1|{code}|1|2026-01-05 10:30" for code in ("A", "B", "C", "D", "E", "")] + ["TEST|E|1|2026-01-05"]
    assert_rows(
        parse(
            engine, SALES, feeds["web"], "InvoiceNo|StockCode|Quantity|InvoiceDate", *lines, partners={"prices": prices}
        ),
        "amount money, reasons string",
        *[(1234, ""), (1_000_000, ""), ("0.1", ""), (None, "invalid_price")],
        *[(None, "missing_partner"), (None, "missing_key"), (None, "excluded")],
    )
