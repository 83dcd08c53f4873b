from collections import defaultdict
from decimal import Decimal

import pytest

from tests.kpis.corner_shop import kpis_of, picker


@pytest.fixture(scope="module")
def pick(real_year):
    return picker(kpis_of(real_year))


def test_the_known_figures(pick):
    assert pick("total_revenue, gross_sales, total_orders, total_customers", "kpi_summary") == [
        (Decimal("9748131.074"), Decimal("10642110.804"), 19_960, 4_338)
    ]
    assert pick("bronze, rejected, duplicates, gold, is_reconciled", "pipeline_summary") == [
        (541_909, 2_517, 5_263, 534_129, True)
    ]


@pytest.mark.parametrize(
    "split",
    [
        "revenue_by_day",
        "revenue_by_week",
        "revenue_by_month",
        "revenue_by_fiscal_week",
        "products",
        "categories",
        "cities",
        "countries",
        "channels",
        "stores",
    ],
)
def test_each_split_adds_up_to_net_revenue(pick, split):
    assert pick("sum(net_revenue)", f"kpi_{split}") == [(Decimal("9748131.074"),)]


@pytest.mark.parametrize("source", ["kpi_rfm_segments", "kpi_customer_cities", "kpi_cohorts WHERE months_later = 0"])
def test_each_customer_is_counted_once(pick, source):
    assert pick("sum(customers)", source) == [(4_338,)]


def test_basket_pairs_match_a_count_with_sets(pick):
    orders = defaultdict(set)
    for product, invoice in pick("product_id, invoice_id", "silver.sales WHERE NOT is_return"):
        orders[product].add(invoice)
    pairs = pick("product_id, with_product_id, orders, confidence, lift", "kpi_basket_pairs LIMIT 20000")
    # The best pair is of two products that are far from the commonest.
    assert (len(pairs), pairs[0][2], len(orders[pairs[0][0]]) < 50) == (20_000, 25, True)
    for first, second, together, confidence, lift in pairs:
        assert together == len(orders[first] & orders[second]) >= 20
        assert confidence == pytest.approx(together / len(orders[first]))
        assert lift == pytest.approx(confidence / (len(orders[second]) / 19_960))
