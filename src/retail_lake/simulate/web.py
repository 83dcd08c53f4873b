"""The web shop's export: orders, and cancellations of earlier ones."""

import numpy as np

from retail_lake.simulate import chain, customers, text
from retail_lake.simulate.arrays import DAY, Array, Random, first_of_run, rounded, sorted_by, starts_a_run
from retail_lake.simulate.seasons import Traffic
from retail_lake.simulate.world import World

USUAL_WAIT = 6 * DAY
MOST_KEPT_FOR_LATER = 20_000
# Some ids are written as a spreadsheet would leave them.
SHARE_OF_IDS_AS_FLOATS = 0.05


def one_line_a_product(lines: Array) -> Array:
    """Two equal lines of an order would be taken for a duplicate."""
    lines = lines.take(np.lexsort((lines["product"], lines["order"])))
    is_first = starts_a_run(lines["order"]) | starts_a_run(lines["product"])
    merged: Array = lines[is_first]
    merged["quantity"] = np.bincount(np.cumsum(is_first) - 1, lines["quantity"])
    return merged


def with_cancellations(world: World, random: Random, sales: Array, traffic: Traffic) -> Array:
    """Lines are cancelled at most once, in the order in which they were sold, some days behind."""
    rate, end = world.books.faults.web_cancellation, int(traffic.times[-1])
    earlier = np.concatenate([world.cancellable, sales])
    # A cancellation comes at least a second after its sale, and before the end.
    possible = int(np.searchsorted(earlier["at"], end - 1))
    count = min(rounded(random, len(sales) * rate / (1 - rate)), possible)
    wait = min(USUAL_WAIT, (end - world.books.opened_at) // 10)
    due = max(int(np.searchsorted(earlier["at"], end - 1 - wait)), possible - MOST_KEPT_FOR_LATER, count)
    cancelled = earlier.take(np.sort(random.choice(due, count, replace=False)))
    world.cancellable = earlier[due:]

    at = np.maximum(traffic.sample(random, count), cancelled["at"] + 1)
    cancelled["at"] = at[first_of_run(cancelled["order"])]
    cancelled["place"] = customers.place_of(world.customers["web"], cancelled["customer"], cancelled["at"])
    cancelled["is_cancellation"] = True
    return sorted_by(np.concatenate([sales, cancelled]), "at")


def web_rows(world: World, random: Random, lines: Array) -> text.Rows:
    faults, truth, products = world.books.faults, world.books.truth, world.products
    count, product, is_cancellation = len(lines), lines["product"], lines["is_cancellation"]
    is_negative = random.random(count) < faults.web_negative_quantity
    has_no_price = random.random(count) < faults.web_no_price

    is_valid = truth.feeds["web"].count(
        count, negative_quantity=is_negative & ~is_cancellation, invalid_price=has_no_price
    )
    valid = lines[is_valid]
    pence = valid["quantity"] * products["price"][valid["product"]]
    truth.sales["web"].add_money(valid["order"], pence, valid["is_cancellation"])
    truth.sales["web"].add_sightings(world.customers["web"]["last_seen"], valid)

    id_ending = text.where(random.random(count) < SHARE_OF_IDS_AS_FLOATS, ".0", "")
    return {
        "invoice_id": text.joined(text.where(is_cancellation, "C", ""), text.whole(lines["order"])),
        "product_id": text.strings(products["code"]).take(product),
        "description": text.strings(products["name"]).take(product),
        "quantity": text.whole(np.where(is_negative, -lines["quantity"], lines["quantity"])),
        "sold_at": text.times(lines["at"]),
        "unit_price": text.where(has_no_price, "", text.hundredths(products["price"]).take(product)),
        "customer_id": text.joined(text.whole(customers.FIRST_ID + lines["customer"]), id_ending),
        "country": text.strings(world.places["country"]).take(lines["place"]),
        "city": text.strings(world.places["city"]).take(lines["place"]),
        "unit_cost": chain.costs(world, lines),
        "stock_level": text.whole(lines["stock"]),
        "delivered_at": text.where(is_cancellation, "", text.times(lines["delivered_at"])),
        "currency": "GBP",
    }
