"""The tills' export, from the stores in India."""

import numpy as np

from retail_lake.simulate import chain, customers, exchange, text
from retail_lake.simulate.arrays import Array, Random, exclusive, first_of_run, weighted
from retail_lake.simulate.world import World

PAY_MODES = {"UPI": 5, "CARD": 2.5, "CASH": 2, "WALLET": 0.5}
CASHIERS_A_STORE = 6


def till_rows(world: World, random: Random, lines: Array) -> text.Rows:
    faults, products = world.books.faults, world.products
    count, product, bill = len(lines), lines["product"], first_of_run(lines["order"])

    def chance(rate: float) -> Array:
        return random.random(count) < rate

    def any_of(*values: str) -> text.Text:
        return text.strings(values).take(random.integers(0, len(values), count))

    has_bad_quantity, is_return = exclusive(random, count, faults.pos_bad_quantity, faults.pos_negative_quantity)
    has_no_rate, has_negative_rate = exclusive(random, count, faults.pos_missing_rate, faults.pos_negative_rate)
    is_anonymous = chance(faults.pos_no_loyalty_id)[bill]
    is_valid = world.books.truth.feeds["pos"].count(
        count, invalid_quantity=has_bad_quantity, invalid_price=has_no_rate, non_positive_price=has_negative_rate
    )
    _record(world, lines[is_valid], is_return[is_valid], is_anonymous[is_valid])

    name = text.strings(products["name"]).take(product)
    quantity = text.whole(np.where(is_return, -lines["quantity"], lines["quantity"]))
    rate = text.joined(text.where(has_negative_rate, "-", ""), text.hundredths(products["price"]).take(product))
    is_day_first = chance(faults.pos_day_first_date)[bill]
    spellings = [spelling for city in world.places["city"].tolist() for spelling in (city, city.upper(), city.lower())]
    spelling = 3 * lines["place"] + chance(faults.pos_city_case) * random.integers(1, 3, count)
    pay_mode = text.strings(PAY_MODES).take(weighted(random, np.array([*PAY_MODES.values()]), count)[bill])
    cashier = lines["place"] * CASHIERS_A_STORE + random.integers(0, CASHIERS_A_STORE, count)[bill]
    return {
        "invoice_id": text.joined("POS-", text.whole(lines["order"])),
        "product_id": text.strings(products["code"]).take(product),
        "description": text.where(chance(faults.pos_padded_name), text.joined("  ", name, "  "), name),
        "quantity": text.where(has_bad_quantity, any_of("NA", "?", "UNKNOWN"), quantity),
        "sold_at": text.where(is_day_first, text.dates(lines["at"], "%d-%m-%Y"), text.times(lines["at"])),
        "unit_price": text.where(has_no_rate, any_of("MISSING", "null"), rate),
        "customer_id": text.where(
            is_anonymous, "", text.joined(text.whole(customers.FIRST_ID + lines["customer"]), ".0")
        ),
        "country": text.strings(world.places["country"]).take(lines["place"]),
        "city": text.joined(text.where(chance(faults.pos_city_space), " ", ""), text.strings(spellings).take(spelling)),
        "unit_cost": text.where(has_no_rate, "0", chain.costs(world, lines)),
        "stock_level": text.whole(lines["stock"]),
        "pay_mode": text.where(chance(faults.pos_no_pay_mode), "", pay_mode),
        "cashier_id": text.where(chance(faults.pos_bad_cashier), "ERR_99", text.joined("STAFF_", text.whole(cashier))),
        "tax_rate": text.hundredths(products["tax_percent"]).take(product),
        "currency": "INR",
    }


def _record(world: World, valid: Array, is_return: Array, is_anonymous: Array) -> None:
    truth = world.books.truth.sales["pos"]
    paise = valid["quantity"] * world.products["price"][valid["product"]]
    rates = exchange.in_force(world.rupee_rates, world.books.opened_at, valid["at"])
    truth.add_money(valid["order"], paise, is_return, rates)
    truth.add_sightings(world.customers["pos"]["last_seen"], valid[~is_anonymous])
