"""A chain's list of stores, of which one opens and one closes; its budget; and a rise in its costs."""

import numpy as np

from retail_lake.simulate import catalogue, places, seasons, text
from retail_lake.simulate.arrays import CHANNELS, DAY, Array, Channel
from retail_lake.simulate.baskets import mean_lines
from retail_lake.simulate.exchange import USUAL_RUPEE
from retail_lake.simulate.world import World

# In days from the start of the simulation.
OPENS, CLOSES, COSTS_RISE = {"Jaipur": 490}, {"Pune": 560}, 430
DEARER_CATEGORY, DEARER_BY_PERCENT = "Kitchen", 8
REGIONS = ("South and West", "North and East")
MONTHS_BUDGETED = 36
# Roughly what is left of the baskets' worth after returns and rejected lines.
SHARE_KEPT = {"web": 0.79, "pos": 0.95}


def is_trading(world: World, place: Array, at: Array) -> Array:
    day, cities = (at - world.books.opened_at) // DAY, world.places["city"].tolist()
    first, last = (
        np.array([days.get(city, usual) for city in cities]) for days, usual in ((OPENS, 0), (CLOSES, 10**6))
    )
    return np.asarray((first[place] <= day) & (day <= last[place]))


def _dearer(products: Array, cost: Array) -> Array:
    return np.where(products["category"] == DEARER_CATEGORY, cost * (100 + DEARER_BY_PERCENT) // 100, cost)


def costs(world: World, lines: Array) -> text.Text:
    """Of one unit, at each line's time."""
    products, books = world.products, world.books
    has_risen = books.is_a_chain & (lines["at"] >= books.opened_at + COSTS_RISE * DAY)
    both = np.concatenate([products["cost"], _dearer(products, products["cost"])])
    return text.hundredths(both).take(lines["product"] + has_risen * len(products))


def _on(world: World, day: int | None) -> str:
    return "" if day is None else str(np.datetime64(world.books.opened_at // DAY + day, "D"))


def catalogue_rows(world: World) -> text.Rows:
    """With a second, dated entry for each product whose cost rises."""
    dearer = world.products[world.products["category"] == DEARER_CATEGORY]
    dearer["cost"] = _dearer(dearer, dearer["cost"])
    entries = np.concatenate([world.products, dearer])
    return {
        **catalogue.catalogue_rows(entries),
        "valid_from": text.strings([""] * len(world.products) + [_on(world, COSTS_RISE)] * len(dearer)),
        "lead_time_days": text.whole(np.where(entries["origin"] == "China", 28, entries["reorder_cover"] // 2 + 2)),
        "pack_size": text.whole(np.where(entries["units_a_line"] > 2, 12, 6)),
    }


def store_rows(world: World) -> text.Rows:
    stores = [
        (city, REGIONS[site], "India", _on(world, OPENS.get(city, -2000)), _on(world, CLOSES.get(city)), "pos")
        for site, served in enumerate(places.STORES)
        for city in served
    ]
    stores.append(("Online", "Online", places.HOME, _on(world, 0), "", "web"))
    roles = ("store_id", "region", "country", "opened_on", "closed_on", "channel")
    columns = {role: text.strings(values) for role, values in zip(roles, zip(*stores, strict=True), strict=True)}
    return columns | {"name": columns["store_id"]}


def _expected_pounds(world: World, channel: Channel, month: np.datetime64) -> float:
    books, products = world.books, world.products
    start, end = (int(edge.astype("M8[s]").astype(np.int64)) for edge in (month, month + 1))
    visits = books.pace * seasons.traffic(channel, books.opened_at, start, end).total
    a_line = catalogue.shares(products, channel, int(month.astype(int))) @ (
        products["units_a_line"] * products["price"]
    )
    rate = 1 if channel == "web" else USUAL_RUPEE
    return float(visits * mean_lines(channel, books.faults) * a_line * SHARE_KEPT[channel] * rate / 100)


def budget_rows(world: World) -> text.Rows:
    """By month and store: what the planners expect, to the nearest ten pounds."""
    rows = []
    for month in np.datetime64(world.books.opened_at, "s").astype("M8[M]") + np.arange(MONTHS_BUDGETED):
        expected = {channel: _expected_pounds(world, channel, month) for channel in CHANNELS}
        days = np.arange(month, month + 1, dtype="M8[D]").astype(np.int64) * DAY
        rows.append((str(month), "Online", expected["web"]))
        for place, share in enumerate(places.weights(world.places, "pos").tolist()):
            if share and (is_open := is_trading(world, np.array(place), days)).any():
                rows.append((str(month), world.places["city"][place], expected["pos"] * share * is_open.mean()))
    periods, stores, amounts = zip(*rows, strict=True)
    budget = text.whole(np.round(amounts, -1).astype(np.int64))
    return {"period": text.strings(periods), "budget": budget, "store": text.strings(stores)}
