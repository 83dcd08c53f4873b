from dataclasses import replace
from datetime import date
from decimal import Decimal

from pytest import approx  # noqa: PT013

from tests.kpis.corner_shop import picker

THIS_YEAR = {"first_day": date(2024, 1, 1)}
SUMMARY = "customers, new_customers, returning_customers, repeat_rate, lifetime_value"


def with_rows(kpis, name, sql):
    """The KPIs as they would be if a table or a part held other rows."""
    return replace(kpis, reader=kpis.reader.holding(name, sql), held=kpis.held | {name})


def test_the_summary_leaves_out_the_unknown_customer(pick):
    # Customer 3 only returned goods: that takes 7 from the revenue, and adds nobody.
    assert pick(SUMMARY, "kpi_customer_summary") == [(3, 3, 3, 1, Decimal("40.3333"))]


def test_a_first_order_is_that_of_the_whole_history(pick):
    assert pick(SUMMARY, "kpi_customer_summary", **THIS_YEAR) == [(3, 2, 3, approx(2 / 3), Decimal("33.6667"))]
    assert pick(SUMMARY, "kpi_customer_summary", first_day=date(2024, 3, 1)) == [(2, 0, 2, 0, 23)]
    assert pick(SUMMARY, "kpi_customer_summary", channel="pos", last_day=date(2024, 2, 29)) == [(1, 1, 0, 0, 10)]


def test_new_and_returning_by_month(pick):
    assert pick("*", "kpi_new_and_returning", first_day=date(2023, 12, 1)) == [
        (date(2023, 12, 1), 0, 0, 0),
        (date(2024, 1, 1), 1, 1, 1),
        (date(2024, 2, 1), 1, 0, 0),
        (date(2024, 3, 1), 0, 2, 2),
    ]


def test_a_customer_who_moved_is_one_customer_in_the_new_city(pick):
    assert pick(
        "city, customers, new_customers, returning_customers", "kpi_customer_cities", last_day=date(2024, 1, 31)
    ) == [
        ("Paris", 1, 1, 0),
        ("Leeds", 1, 1, 1),
    ]


def test_cohorts_have_zeros_for_the_past_and_nothing_for_the_future(pick):
    # Customer 2's return in February is no order.
    assert pick("cohort, months_later, cohort_size, retention", "kpi_cohorts", **THIS_YEAR) == [
        (date(2024, 1, 1), 0, 1, 1),
        (date(2024, 1, 1), 1, 1, 0),
        (date(2024, 1, 1), 2, 1, 1),
        (date(2024, 2, 1), 0, 1, 1),
        (date(2024, 2, 1), 1, 1, 1),
    ]
    assert pick("months_later", "kpi_cohorts WHERE cohort = '2023-03-01' AND customers > 0") == [(0,), (10,)]


def test_rfm_scores_ties_alike(pick):
    assert pick("source, customer_id, days_since, net_revenue, recency, frequency, spend, segment", "kpi_rfm") == [
        ("web", "2", 1, 45, 3, 3, 5, "Loyal"),
        ("pos", "1", 0, 43, 5, 3, 3, "Loyal"),
        ("web", "1", 60, 40, 1, 3, 1, "Lapsed"),
    ]
    assert pick("*", "kpi_rfm_segments") == [
        ("Loyal", 2, approx(2 / 3), 88, 2, 0.5),
        ("Lapsed", 1, approx(1 / 3), 40, 2, 60),
    ]


def test_a_filter_picks_customers_and_leaves_their_scores_alone(pick):
    everyone = pick("*", "kpi_rfm")
    assert pick("*", "kpi_rfm", country="France") == everyone[:1]
    assert pick("*", "kpi_rfm", first_day=date(2024, 3, 1)) == everyone[:2]


def test_every_mix_of_scores_has_its_segment(kpis):
    everyone = """
        SELECT r * 10 + f AS person_key, 20240300 + r AS last_key, f AS orders, f AS net_revenue
        FROM range(1, 6) AS recency(r), range(1, 6) AS frequency(f)"""
    kpis = with_rows(with_rows(kpis, "customer_totals", everyone), "whole_customers", everyone)
    scores = kpis.rows("SELECT * FROM customer_scores ORDER BY person_key")
    assert [row["recency"] * 10 + row["spend"] for row in scores] == [row["person_key"] for row in scores]
    assert [row["segment"] for row in scores] == [
        *(["Lapsed"] * 2 + ["At risk"] * 3) * 2,
        *(["Occasional"] * 2 + ["Loyal"] * 3),
        *(["Promising"] * 2 + ["Loyal"] + ["Champions"] * 2) * 2,
    ]


def test_basket_pairs(pick):
    # A and B are each in four of the seven orders, and together in two: not in the till's bill 101.
    assert pick("product_id, with_product_id, orders, support, confidence, lift", "kpi_basket_pairs") == [
        ("B", "A", 2, approx(2 / 7), 2 / 4, approx(2 * 7 / (4 * 4)))
    ]
    assert pick("*", "kpi_basket_pairs", country="France") == []


def baskets(kpis, lines):
    """`lines` gives `invoice` and `product` numbers."""
    sales = f"""
        SELECT s.* REPLACE (invoice::VARCHAR AS order_key, product AS product_key)
        FROM (FROM gold.fact_sales WHERE invoice_id = '100') AS s, ({lines})"""
    products = "SELECT n AS product_key, n::VARCHAR AS product_id, 'Thing' AS name FROM range(1, 2002) AS t(n)"
    return picker(replace(kpis, reader=kpis.reader.holding("fact_sales", sales).holding("dim_product", products)))


def test_every_product_is_paired_unless_its_invoice_is_too_long_to_be_a_basket(kpis):
    for products, pairs in ((300, 300 * 299 / 2), (2001, 0)):
        pick = baskets(kpis, f"FROM range(2) AS i(invoice), range(1, {products + 1}) AS p(product)")
        assert pick("count(*)", "kpi_basket_pairs") == [(pairs,)]


def test_a_pair_with_many_orders_ranks_above_a_higher_lift_on_two(kpis):
    twice, often = "FROM range(2) AS i(invoice), range(1, 3) AS p(product)", "FROM range(10, 40) AS i, range(3, 5) AS p"
    pick = baskets(kpis, f"{twice} UNION ALL {often} UNION ALL SELECT range, 5 FROM range(100, 168)")
    assert pick("orders, lift", "kpi_basket_pairs") == [(30, approx(100 / 30)), (2, 50)]


def test_a_pair_needs_one_order_in_a_thousand(kpis):
    together = "FROM (VALUES (-1, 1), (-1, 2), (-1, 2), (-2, 1), (-2, 2)) AS t(invoice, product)"
    columns = "product_id, orders, confidence, reverse_confidence"
    assert baskets(kpis, f"{together} UNION ALL SELECT range, 2 FROM range(1998)")(columns, "kpi_basket_pairs") == [
        ("1", 2, 1, 0.001)
    ]
    assert baskets(kpis, f"{together} UNION ALL SELECT range, 2 FROM range(1999)")(columns, "kpi_basket_pairs") == []
