from datetime import date

import pytest

from retail_lake import SettingsError, status
from retail_lake.simulate import simulate


def test_a_chain_needs_no_settings_and_has_all_that_the_trading_page_shows(shop):
    simulate(shop.settings, rows=20_000, chain=True)
    truth = simulate(shop.settings, days=5).truth
    assert shop.run().alarms == []
    landed = {name: (counts.landed, counts.accepted) for name, counts in status(shop.settings).feeds.items()}
    assert landed == {name: (counts.landed, counts.accepted) for name, counts in truth.feeds.items()}
    assert shop.rows("SELECT sum(net_revenue) FROM kpi_trading") == [truth.net_revenue]

    year = "FROM kpi_trading WHERE fiscal_year = 2026"
    assert shop.rows(f"SELECT DISTINCT store, standing {year} AND standing <> 'like_for_like' ORDER BY 1") == [
        ("Jaipur", "new"),
        ("Pune", "closed"),
    ]
    traded = "min(sold_at) FILTER (store = 'Jaipur')::DATE, max(sold_at) FILTER (store = 'Pune')::DATE"
    [(first, last)] = shop.rows(f"SELECT {traded} FROM fact_sales")
    assert (first >= date(2026, 6, 6), last <= date(2026, 8, 15)) == (True, True)
    assert shop.rows(f"SELECT sum(net_revenue) / sum(budget) {year}") == [pytest.approx(1, abs=0.1)]
    changes = "SELECT DISTINCT category FROM fact_sales JOIN dim_product USING (product_key) WHERE channel = 'web'"
    assert shop.rows(f"{changes} GROUP BY product_key, category HAVING count(DISTINCT fact_sales.unit_cost) > 1") == [
        "Kitchen"
    ]

    with pytest.raises(SettingsError, match="--chain cannot change"):
        simulate(shop.settings, chain=False)
