"""One stretch of trading: from visits to the rows of every feed."""

from datetime import datetime, timedelta

import numpy as np

from retail_lake.config.kinds import KindName
from retail_lake.simulate import chain, exchange, seasons, shipments, text, warehouse, web
from retail_lake.simulate.arrays import CHANNELS, rounded, sorted_by
from retail_lake.simulate.baskets import fill_baskets
from retail_lake.simulate.catalogue import catalogue_rows
from retail_lake.simulate.inventory import inventory_rows
from retail_lake.simulate.tills import till_rows
from retail_lake.simulate.truth import FeedTruth
from retail_lake.simulate.world import World

EPOCH = datetime(1970, 1, 1)


def _lists(world: World) -> dict[KindName, text.Rows]:
    if not world.books.is_a_chain:
        return {"products": catalogue_rows(world.products)}
    return {
        "products": chain.catalogue_rows(world),
        "stores": chain.store_rows(world),
        "budget": chain.budget_rows(world),
    }


def trade(world: World, end: int, *, is_last: bool) -> dict[KindName, text.Rows]:
    """Moves the world on to `end`. Only a call's last stretch reports the parcels that are still on their way."""
    books, start = world.books, world.books.now
    books.batch += 1
    random = np.random.default_rng([books.seed, books.batch])
    world.rupee_rates = exchange.extended(world.rupee_rates, random, books.opened_at, end)

    traffic = {channel: seasons.traffic(channel, books.opened_at, start, end) for channel in CHANNELS}
    baskets = [
        fill_baskets(world, random, channel, visits.sample(random, rounded(random, books.pace * visits.total)))
        for channel, visits in traffic.items()
    ]
    lines = sorted_by(np.concatenate(baskets), "at")
    lines = lines[chain.is_trading(world, lines["place"], lines["at"])] if books.is_a_chain else lines
    movements = warehouse.serve(world, random, lines, start, end)
    is_web = (world.products["channel"] == "web")[lines["product"]]
    orders = web.one_line_a_product(lines[is_web])
    shipments.dispatch(world, random, orders)

    rows = _lists(world) if books.batch == 1 else {}
    for feed, listed in rows.items():
        books.truth.feeds.setdefault(feed, FeedTruth()).count(len(next(iter(listed.values()))))
    rows["inventory"] = inventory_rows(world, random, movements)
    rows["web"] = web.web_rows(world, random, web.with_cancellations(world, random, orders, traffic["web"]))
    rows["pos"] = till_rows(world, random, lines[~is_web])
    rows["shipments"] = shipments.shipment_rows(world, end, with_open=is_last)
    books.now, books.truth.until = end, EPOCH + timedelta(seconds=end)
    return rows
