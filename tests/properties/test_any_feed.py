"""Feeds with random columns and settings come to what a plain count says.

For a long run, or to repeat a failure: `RETAIL_LAKE_TEST_SEEDS=100-199 pytest tests/properties -k sail`.
"""

import os
from collections import Counter

import pytest

import retail_lake
from tests.properties.count import REASONS, count
from tests.properties.draw import RATES, draw_lake
from tests.properties.exports import settings_of, text_of
from tests.shop import Shop


def _cases():
    if chosen := os.environ.get("RETAIL_LAKE_TEST_SEEDS"):
        spans = [[int(end) for end in span.split("-")] for span in chosen.split(",")]
        return [(name, seed) for name in ("sail", "spark") for span in spans for seed in range(span[0], span[-1] + 1)]
    # Between them, the first two have most of the columns and settings.
    slow = [("sail", 13), ("sail", 17), ("spark", 31)]
    return [("sail", 6), ("sail", 7), *(pytest.param(*case, marks=pytest.mark.slow) for case in slow)]


@pytest.mark.parametrize(("engine_name", "seed"), _cases())
def test_a_lake_agrees_with_a_plain_count(engine_name, seed, tmp_path, request):
    if engine_name == "spark":
        request.getfixturevalue("spark")
    feeds, runs = draw_lake(seed)
    shop = Shop(tmp_path, engine=engine_name, feeds={name: settings_of(feed) for name, feed in feeds.items()})
    if any("Currency" in feed.columns or feed["currency"] for feed in feeds.values()):
        shop.rates(*(f"{day:%F},{currency},{rate}" for currency, days in RATES.items() for day, rate in days.items()))
    for landed in runs:
        for name, deliveries in landed.items():
            _land(shop, name, feeds[name], deliveries)
        assert shop.run().refused_files == []
        found = [fault for name in feeds for fault in _differences(shop, name, count(feeds[name], landed[name]))]
        assert not found, "\n".join([f"The files and settings are beside {shop.config}", *found])
        assert retail_lake.reconcile(shop.settings).alarms == []


def _land(shop, name, feed, deliveries):
    (shop.landing / name).mkdir(exist_ok=True)
    for n, lines in enumerate(deliveries):
        file, text = shop.landing / name / f"{n}.csv", text_of(feed, lines)
        if not file.exists() or file.read_text("utf-8") != text:
            file.write_text(text, "utf-8")


def _differences(shop, name, expected):
    sales = f"FROM fact_sales WHERE feed = '{name}'"
    bills = shop.rows(f"SELECT invoice_id, store, CAST(sold_at AS DATE), sum(reporting_amount) {sales} GROUP BY ALL")
    revenue = Counter({(invoice, store, day): amount for invoice, store, day, amount in bills})
    for bill in sorted({*revenue, *expected.revenue}):
        if abs(revenue[bill] - expected.revenue[bill]) > expected.leeway[bill]:
            yield f"{name}: bill {' '.join(map(str, bill))} is {revenue[bill]}, not {expected.revenue[bill]}"
    [orders] = shop.rows(f"SELECT count(DISTINCT order_key) {sales} AND NOT is_return")
    if orders != expected.orders:
        yield f"{name}: {orders} orders, not {expected.orders}"
    rows = shop.rows(f"SELECT group_id, reasons FROM rejects WHERE feed = '{name}'")
    rejects = Counter((invoice or "", next((r for r in REASONS if r in found), "other")) for invoice, found in rows)
    for key in sorted({*rejects, *expected.rejects}):
        if rejects[key] != expected.rejects[key]:
            yield f"{name}: rejects of invoice {' as '.join(key)} are {rejects[key]}, not {expected.rejects[key]}"
