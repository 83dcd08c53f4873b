"""The public functions, on DataFrames that no feed made."""

import os
from datetime import date

import pytest
from pyspark.sql import functions as F

from retail_lake import SettingsError, transforms
from retail_lake.lakehouse.session import CONNECT_MODE
from tests.frames import assert_rows, frame


def test_values_are_read_as_a_feed_reads_them_whatever_the_columns_are_called(engine):
    rows = frame(
        engine,
        "`Unit price` string, `a.b` string, id string, n int",
        (" £1,234.50 ", "2026-03-31 21:30:00 -0400", "'00123", 7),
        ("1,234", "03/02/2026", "5.4E+11", None),
        ("ten", "soon", "17850.0", 1),
        (None, "", "", 2),
    )
    read = (
        rows.transform(transforms.read_numbers, "Unit price", "n")
        .transform(transforms.read_times, "a.b", timezone="America/New_York")
        .transform(transforms.read_ids, "id")
    )
    assert read.columns == [*rows.columns, "Unit price_fault", "n_fault", "a.b_fault", "id_fault"]
    assert_rows(
        read.toDF("price", "at", "id", "n", "price_fault", "n_fault", "at_fault", "id_fault"),
        "price money, price_fault string, at timestamp, at_fault string, id string, id_fault string, n money",
        (1234.5, None, "2026-03-31 21:30", None, "00123", None, 7),
        (None, "ambiguous", None, "ambiguous", "5.4E+11", "damaged", None),
        (None, "invalid", None, "invalid", "17850", None, 1),
        (None, None, None, None, None, None, 2),
    )
    settled = transforms.read_times(transforms.read_numbers(rows, "Unit price", decimal=","), "a.b", date_order="dmy")
    assert_rows(settled.where("n IS NULL").toDF(*"abcdef"), "a money, b timestamp", (1.234, "2026-02-03"))
    with pytest.raises(SettingsError, match=r"^timezone: unknown time zone"):
        transforms.read_times(rows, "a.b", timezone="Leeds")


def test_rules_split_rows_and_give_every_reason(engine):
    rows = frame(engine, "id int, price int", (1, 5), (None, 900), (3, None))
    rules = [transforms.Rule("no_id", F.col("id").isNull()), transforms.Rule("too_dear", F.col("price") > 500)]
    accepted, rejected = transforms.split(rows, rules)
    assert_rows(accepted, "id int, price int", (1, 5), (3, None))
    assert [row.asDict() for row in rejected.collect()] == [
        {"id": None, "price": 900, "reasons": ["no_id", "too_dear"]}
    ]


def test_a_row_takes_the_version_that_was_in_force_at_any_time(engine):
    changes = [("A", "UK", 1, 5, "x"), ("A", "UK", 3, 6, None), ("A", "UK", 4, 6, "x"), ("A", "DE", 2, 9, "y")]
    events = [(sku, market, f"2026-01-0{day}", price, tier) for sku, market, day, price, tier in changes]
    prices = frame(engine, "sku string, market string, at timestamp, `list price` int, tier string", *events)
    versions = transforms.scd2(prices, ["sku", "market"], "at", ["list price", "tier"])
    assert versions.count() == 3
    wanted = [
        ("A", "UK", "2025-12-31", None, None),
        *[("A", "UK", "2026-01-02 23:59", 5, "x")] * 2,
        ("A", "UK", "2026-01-03", 6, "x"),
        ("A", "DE", "2027-01-01", 9, "y"),
        *[("B", "UK", "2026-01-05", None, None), ("A", "UK", None, None, None), (None, "UK", "2026-01-05", None, None)],
    ]
    sales = frame(engine, "sku string, market string, sold_at timestamp", *[row[:3] for row in wanted])
    priced = sales.transform(transforms.with_version_in_force, versions, ["sku", "market"], "sold_at")
    assert_rows(priced, "sku string, market string, sold_at timestamp, `list price` int, tier string", *wanted)
    closed = transforms.with_version_in_force(sales, versions.where("NOT is_current"), ["sku", "market"], "sold_at")
    assert closed.where("tier IS NOT NULL").count() == 2


def test_the_retail_calendar_takes_a_date_or_none(engine):
    days = frame(engine, "day date", (date(2024, 2, 3),), (None,))
    assert_rows(
        transforms.with_retail_calendar(days, "day"),
        "fiscal_year int, fiscal_quarter int, fiscal_month int, fiscal_week int",
        (2023, 4, 12, 53),
        (None, None, None, None),
    )


def test_a_table_is_read_as_it_was_published(shop, monkeypatch):
    monkeypatch.setitem(os.environ, CONNECT_MODE, "to be put back")
    monkeypatch.delenv(CONNECT_MODE)
    shop.land("web/1.csv", "1,A,2,2026-01-05,10,,,")
    shop.run()
    shop.delta_tables()["gold/fact_sales"].delete()
    assert transforms.read_table(shop.settings, "fact_sales").agg(F.sum("amount")).first()[0] == 20
    with pytest.raises(SettingsError, match="did you mean `fact_sales`"):
        transforms.read_table(shop.settings, "fact_sale")
