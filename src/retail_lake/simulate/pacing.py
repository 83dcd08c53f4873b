"""From the rows and days that were asked for, to a pace of trade and stretches of time that fit in memory."""

import math

import numpy as np

from retail_lake.lakehouse.errors import SettingsError
from retail_lake.simulate import seasons, warehouse
from retail_lake.simulate.arrays import CHANNELS, DAY, Array
from retail_lake.simulate.baskets import mean_lines
from retail_lake.simulate.world import World

ROWS_A_BATCH = 200_000
# The pipeline reads exchange rates for years up to 2099.
END_OF_TIME = int(np.datetime64("2100-01-01", "s").astype(np.int64))
MOST_ROWS, MOST_ROWS_A_SECOND = 10**9, 1000
# Measured: the share of web lines that are left once those for one product are merged, and deliveries to the warehouse.
LINES_KEPT, RECEIPTS_A_LINE = 0.95, 0.03
USUAL_TRANSIT = 3 * DAY


def plan(world: World, rows: int | None, days: float | None) -> list[int]:
    """The time at which each batch ends. Given both rows and days it sets a new pace; given one, it keeps the pace."""
    books = world.books
    end = books.now + round(days * DAY) if days else _time_for(world, rows or 0)
    if end > END_OF_TIME:
        option = "--days: so many days" if days else "--rows: at the present pace so many rows"
        raise SettingsError(f"{option} would run past the year 2099. Give fewer `--days`.")
    times, expected = _expected_rows(world, end)
    if rows and days:
        if rows > MOST_ROWS_A_SECOND * (end - books.now):
            raise SettingsError(f"--days: {days:g} is too short for {rows:,} rows. Give more days or fewer rows.")
        # The first batch also holds the catalogue, and each shelf's opening stock.
        fixed = 0 if books.batch else len(world.products) + len(world.shelves)
        books.pace = max(rows - fixed, rows / 10) / float(expected[-1])
    if not rows and books.pace * expected[-1] > MOST_ROWS:
        raise SettingsError("--days: at the present pace that is more than a billion rows. Give `--rows` as well.")
    batches = math.ceil(books.pace * expected[-1] / ROWS_A_BATCH)
    ends = np.interp(np.arange(1, batches) / batches * expected[-1], expected, times).astype(np.int64)
    return sorted({*ends.tolist(), end} - {books.now})


def _time_for(world: World, rows: int) -> int:
    """When, at the present pace, there will be this many more rows."""
    books, span = world.books, 1
    while True:
        times, expected = _expected_rows(world, books.now + span)
        if books.pace * expected[-1] >= rows:
            return math.ceil(np.interp(rows / books.pace, expected, times) + 1e-3)
        if books.now + span > END_OF_TIME:
            return books.now + span
        span *= 2


def _expected_rows(world: World, end: int) -> tuple[Array, Array]:
    """Times from now to `end`, and the rows up to each at a pace of one."""
    books, faults = world.books, world.books.faults
    movements = warehouse.POSTINGS_A_LINE + warehouse.COUNTS_A_LINE + RECEIPTS_A_LINE
    movements /= 1 - faults.inventory_no_sku - faults.inventory_negative_inward
    # A parcel on its way when a call ends is reported twice, and a new shop has few parcels to report.
    in_transit = min(1, USUAL_TRANSIT / (end - books.now))
    parcels = 1 + in_transit if books.batch else 1 - in_transit / 3
    rows_a_visit = {
        "web": mean_lines("web", faults) * (LINES_KEPT / (1 - faults.web_cancellation) + movements) + parcels,
        "pos": mean_lines("pos", faults) * (1 + movements),
    }
    traffic = {channel: seasons.traffic(channel, books.opened_at, books.now, end) for channel in CHANNELS}
    return traffic["web"].times, np.sum([rows_a_visit[c] * traffic[c].visits for c in CHANNELS], axis=0)
