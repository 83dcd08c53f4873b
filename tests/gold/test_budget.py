from retail_lake.gold.columns import date_key
from retail_lake.gold.fact_budget import fact_budget
from tests.frames import assert_rows, frame


def test_an_amount_is_spread_in_pennies_and_a_later_period_takes_its_days(engine):
    budget = frame(
        engine,
        "feed string, period string, starts_on timestamp, ends_on timestamp, store string, category string, "
        "budget money, source_row long",
        ("plan", "three days", "2026-02-01", "2026-02-03", "S1", "Toys", 1.0001, 1),
        ("plan", "three days", "2026-02-01", "2026-02-03", None, None, -0.05, 2),
        ("plan", "one day", "2026-02-02", "2026-02-02", "S1", "toys", 9, 3),
    )
    days = engine.range(5).selectExpr("date_add(DATE '2026-01-31', CAST(id AS INT)) AS date")
    assert_rows(
        fact_budget(budget, days.select("date", date_key("date"))),
        "date_key int, store string, category string, budget money",
        *[(20260201, "S1", "TOYS", 0.33), (20260202, "S1", "TOYS", 9), (20260203, "S1", "TOYS", 0.3401)],
        *[(20260201, "Unknown", "Unknown", -0.01), (20260203, "Unknown", "Unknown", -0.02)],
    )
