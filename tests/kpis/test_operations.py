from dataclasses import replace
from datetime import date
from decimal import Decimal

from pytest import approx  # noqa: PT013

from tests.kpis.corner_shop import picker

MARCH = {"first_day": date(2024, 3, 1)}


def test_stock_is_valued_at_the_catalogues_cost_else_the_latest_sales(pick):
    assert pick("product_id, warehouse_code, on_hand, stock_value", "kpi_stock") == [
        ("A", "W1", 6, 6 * 3),
        ("A", "W2", -1, -3),
        # It last sold at the till, at a cost of five euros.
        ("B", "W1", 4, 4 * 2.5),
        ("C", "W1", 2, None),
        ("D", "W1", -2, -2),
    ]
    assert pick("*", "kpi_warehouses") == [("W1", 10, 26, 1), ("W2", -1, -3, 1)]


def test_stock_is_all_movements_up_to_the_last_chosen_day(pick):
    days = {"first_day": date(2024, 3, 5), "last_day": date(2024, 3, 6)}
    assert pick("on_hand", "kpi_stock WHERE product_id = 'A'", **days) == [(6,)]


def test_days_of_cover(pick):
    expected = [
        # A last sold on 5 February, 35 days ago.
        ("A", 5, 0, None, "slow_moving"),
        ("B", 4, 10, 4 / (10 / 30), "running_out"),
        ("C", 2, 1, 2 / (1 / 30), "healthy"),
        ("D", -2, 0, None, "out_of_stock"),
    ]
    columns = "product_id, on_hand, sold_in_30_days, days_of_cover, status"
    assert pick(columns, "kpi_stock_cover") == expected
    assert pick(columns, "kpi_stock_cover", channel="pos", **MARCH) == expected
    assert pick("*", "kpi_stock_summary") == [(4, 9, 15 + 10 - 2, 1, 1, 1, 1)]


def test_the_last_30_days_include_the_last(pick):
    assert pick("sold_in_30_days", "kpi_stock_cover WHERE product_id = 'A'", last_day=date(2024, 3, 5)) == [(1,)]
    assert pick("sold_in_30_days", "kpi_stock_cover WHERE product_id = 'A'", last_day=date(2024, 3, 6)) == [(0,)]


def test_cover_after_the_last_sale_goes_by_the_last_days_that_have_sales(pick):
    later = {"first_day": date(2024, 4, 1), "last_day": date(2024, 4, 30)}
    assert pick("days_of_cover, status", "kpi_stock_cover", **later) == pick("days_of_cover, status", "kpi_stock_cover")


def test_an_overdue_parcel_is_late_and_counts_against_the_promise(pick):
    assert pick("*", "kpi_promises_kept") == [(None, 2, 2 / 4), ("France", 1, 0), ("United Kingdom", 1, 2 / 3)]
    assert pick("invoice_id, days_taken, is_delivered", "kpi_late_shipments") == [("103", 8, False), ("102", 6, True)]


def test_turnover_is_over_the_mean_of_each_days_closing_stock(pick):
    # A closes at 10 for five days, 6 for three and 5 for two. D closes at 3 for one day and -2 for nine.
    assert pick("product_id, cost_of_goods_sold, average_stock_value, turnover", "kpi_stock_cover", **MARCH) == [
        ("A", 0, Decimal("7.8") * 3, 0),
        ("B", 12 + 15, 10, 2.7),
        ("C", None, None, None),
        ("D", 0, -1.5, None),
    ]
    assert pick("*", "kpi_inventory_turnover", **MARCH) == [
        (date(2024, 3, 1), date(2024, 3, 10), 10, 27, Decimal("31.9"), approx(27 / 31.9))
    ]


def test_delivery_is_in_calendar_days(kpis, pick):
    assert pick("*", "kpi_delivery_days") == [(1, 1), (2, 1), (6, 1)]
    assert kpis.row("kpi_delivery") == {
        "shipments": 5,
        "delivered": 3,
        "mean_days": 3,
        "median_days": 2,
        "p90_days": approx(2 + 0.8 * (6 - 2)),
        "promise_days": 2,
        "on_time_share": approx(2 / 3),
        "overdue": 1,
    }
    assert pick("country, shipments, mean_days, on_time_share, overdue", "kpi_delivery_by_country") == [
        ("United Kingdom", 3, 1.5, 1, 1),
        ("France", 2, 6, 0, 0),
    ]
    assert pick("invoice_id, days_open", "kpi_overdue_shipments") == [("103", 8)]


def test_the_promise_is_a_setting(kpis):
    pick = picker(replace(kpis, settings=kpis.settings.model_copy(update={"delivery_promise_days": 8})))
    assert pick("on_time_share, overdue", "kpi_delivery") == [(1, 0)]


def test_shipments_are_filtered_by_their_orders(pick):
    choices = [{"channel": "web"}, {"channel": "pos"}, {"store": "Cork"}, {"country": "France"}, MARCH]
    assert [pick("shipments", "kpi_delivery", **filters)[0][0] for filters in choices] == [5, 0, 0, 2, 2]
