from datetime import date, timedelta

from retail_lake.config.kinds import ADDED_TO_DIM_PRODUCT
from retail_lake.gold import dim_customer
from retail_lake.gold.dim_date import dim_date
from retail_lake.gold.dim_product import dim_product
from tests.frames import assert_rows, frame

SALES = "person_key long, customer_source string, customer_id string, sold_at timestamp, country string, city string"


def test_a_customer_has_a_version_for_each_place_and_nobody_has_none(spark):
    sales = frame(
        spark,
        SALES,
        (7, "web", "77", "2026-01-01", "France", None),
        (7, "web", "77", "2026-01-02", "Spain", "Vigo"),
        (None, None, None, "2026-01-01", "Spain", "Vigo"),
    )
    assert_rows(
        dim_customer.dim_customer(sales).where("customer_key != 0"),
        "source string, customer_id string, city string, valid_from timestamp, is_current boolean",
        ("web", "77", "Unknown", "2026-01-01", False),
        ("web", "77", "Vigo", "2026-01-02", True),
    )


def test_a_fact_is_given_the_version_of_its_time(spark):
    columns = "person_key long, sold_at timestamp, customer_key long"
    facts = [(7, "2026-01-01", 1), (7, "2026-01-02", 1), (9, "2026-01-09", 5)]
    versions = [(7, 1, "2026-01-01", "2026-01-02"), (7, 2, "2026-01-02", None), (9, 3, "2026-01-01", None)]
    found = dim_customer.rekeyed(
        frame(spark, columns, *facts),
        frame(spark, "person_key long, customer_key long, valid_from timestamp, valid_to timestamp", *versions),
    )
    assert_rows(found, columns, (7, "2026-01-01", 1), (7, "2026-01-02", 2), (9, "2026-01-09", 3))


def test_a_products_name_is_the_catalogues_else_the_warehouses_else_its_latest_sales(spark):
    catalogue = frame(
        spark,
        "product_id string, name string, category string, unit_cost money, is_deleted boolean, "
        "load_id long, feed string",
        ("A", "Listed", "Jars", 1, False, 1, "products"),
        ("A", "Dropped", "Pots", 1, True, 2, "other_catalogue"),
        ("B", None, "Lids", None, True, 1, "products"),
    ).selectExpr(
        *("*", "CAST(NULL AS TIMESTAMP) AS valid_from", "CAST(NULL AS DATE) AS arrived_on", "1 AS source_row"),
        *[f"CAST(NULL AS STRING) AS {name}" for name in ADDED_TO_DIM_PRODUCT],
    )
    movements = [("A", "Stored", "2026-01-01"), ("B", "Stored", "2026-01-01")]
    sales = [("B", "Sold", "2026-01-09"), ("C", "Old", "2026-01-01"), ("C", "New", "2026-01-02")]
    sales += [("C", None, "2026-01-03"), ("D", None, "2026-01-01"), (None, "No code", "2026-01-01")]
    assert_rows(
        dim_product(
            catalogue,
            frame(spark, "product_id string, item_name string, moved_at timestamp", *movements),
            frame(spark, "product_id string, description string, sold_at timestamp", *sales),
        ),
        "product_id string, name string, category string, is_deleted boolean",
        ("A", "Listed", "Jars", False),
        ("B", "Stored", "Lids", True),
        ("C", "New", "Unknown", False),
        *[(code, "Unknown", "Unknown", False) for code in ("D", "Unknown")],
    )


def fiscal_year_start(year):
    """The day after the Saturday nearest 31 January."""
    return next(day for day in (date(year, 1, 28) + timedelta(n) for n in range(7)) if day.weekday() == 5) + timedelta(
        1
    )


def test_every_day_from_1970_to_2099_is_as_pythons_calendar_has_it(engine):
    span = engine.sql("SELECT CAST(at AS TIMESTAMP) AS sold_at FROM VALUES ('1970-06-01'), ('2099-02-01') AS t(at)")
    days = {row["date"]: row for row in dim_date(sales=span).toArrow().to_pylist()}
    assert sorted(days) == [date(1970, 1, 1) + timedelta(n) for n in range((date(2100, 1, 1) - date(1970, 1, 1)).days)]
    months = [month for month, weeks in enumerate([4, 5, 4] * 4, start=1) for _ in range(weeks)] + [12]
    for day, row in days.items():
        year = day.year - (day < fiscal_year_start(day.year))
        weeks = (day - fiscal_year_start(year)).days // 7
        assert [*row.values()] == [
            *(int(f"{day:%Y%m%d}"), day, day.year, (day.month + 2) // 3, day.month, f"{day:%B}", day.day),
            *(day.isoweekday(), f"{day:%A}", day.isoweekday() > 5, *day.isocalendar()[:2]),
            *(year, (months[weeks] + 2) // 3, months[weeks], weeks + 1),
        ]
    assert (days[date(2024, 2, 3)]["fiscal_week"], days[date(2024, 2, 4)]["fiscal_year"]) == (53, 2024)
