"""Starting a simulation, and carrying it on."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from retail_lake.config import Settings, located
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.simulate.arrays import DAY
from retail_lake.simulate.faults import Faults
from retail_lake.simulate.landing import Exports
from retail_lake.simulate.pacing import MOST_ROWS, plan
from retail_lake.simulate.trading import EPOCH, trade
from retail_lake.simulate.truth import Truth
from retail_lake.simulate.world import Books, World

# Fifteen months, so that there is a Christmas and a year to compare with.
FIRST_DAY, FIRST_DAYS, FIRST_ROWS = date(2025, 9, 1), 456, 100_000
# A chain has twenty-two, so that its year to date has a last year.
CHAINS_FIRST_DAY, CHAINS_FIRST_DAYS = date(2025, 2, 1), 668
LATER_DAYS = 7
FEWEST_PRODUCTS, MOST_PRODUCTS = 20, 4000
Place = Settings | str | Path


@dataclass(frozen=True)
class Simulated:
    landing: str
    start: datetime
    end: datetime
    # This call's, by feed.
    rows: dict[str, int]
    # Of every call so far.
    truth: Truth


def simulate(
    target: Place,
    *,
    rows: int | None = None,
    days: float | None = None,
    seed: int | None = None,
    faults: Mapping[str, float | str] | None = None,
    new_files: bool | None = None,
    products: int | None = None,
    start: date | None = None,
    chain: bool | None = None,
    on_batch: Callable[[datetime, int], None] | None = None,
) -> Simulated:
    """Write about `rows` rows, over all feeds and `days` days, into a landing folder: the settings', or one named.

    A later call carries on, with the same seed and fault rates unless it is given others, and at the same pace unless
    it is given both `rows` and `days`. `new_files`, `products`, `start` and `chain` are fixed by the first call.
    A `chain` also has a list of stores, a budget and a change of costs.
    `on_batch` is told the simulated time and the rows so far.
    """
    _check_options(rows, days, seed, products, start)
    if isinstance(target, Settings) and target.currency != "GBP":
        raise SettingsError(
            f"The simulated retailer reports in GBP, and `currency` is {target.currency}. Set it to GBP."
        )
    landing = _landing(target)
    if new_files is False and not landing.can_append:
        raise SettingsError(f"Files in {landing.folder.uri} cannot be appended to. Use `--new-files`.")
    if not landing.has_world:
        Faults().changed(faults or {})
        landing.refuse_other_files({})

    with landing.opened() as world:
        if world:
            landing.refuse_other_files(world.books.files)
            _check_unchanged(world, new_files, products, start, chain)
            days = days if rows or days else LATER_DAYS
        else:
            first_day, first_days = (CHAINS_FIRST_DAY, CHAINS_FIRST_DAYS) if chain else (FIRST_DAY, FIRST_DAYS)
            rows, days = rows or FIRST_ROWS, days or first_days
            opened_at = ((start or first_day) - EPOCH.date()).days * DAY
            new_files = new_files or not landing.can_append
            size = products or min(max(math.isqrt(rows), FEWEST_PRODUCTS), MOST_PRODUCTS)
            first = Books(
                seed=seed or 0, opened_at=opened_at, now=opened_at, new_files=new_files, is_a_chain=bool(chain)
            )
            world = World.new(first, size)
        books = world.books
        books.seed, books.faults = books.seed if seed is None else seed, books.faults.changed(faults or {})
        began, before = _time(books.now), _landed(books.truth)
        ends = plan(world, rows, days)
        for end in ends:
            landing.commit(world, trade(world, end, is_last=end == ends[-1]))
            if on_batch:
                on_batch(_time(end), sum(_landed(books.truth).values()) - sum(before.values()))
    written = {feed: landed - before.get(feed, 0) for feed, landed in _landed(books.truth).items()}
    return Simulated(landing.folder.uri, began, _time(books.now), written, books.truth)


def recorded_truth(target: Place) -> Truth | None:
    """The right answers for all that has been simulated into a landing folder; None if nothing has."""
    books = _books(target)
    return books.truth if books else None


def simulated_files(target: Place) -> dict[str, int]:
    """The size of each file that has been simulated into a landing folder."""
    books = _books(target)
    return books.files if books else {}


def _books(target: Place) -> Books | None:
    landing = _landing(target)
    if not landing.has_world:
        return None
    with landing.opened() as world:
        return world.books if world else None


def _landing(target: Place) -> Exports:
    if isinstance(target, Settings):
        return Exports(located(target.landing), located(target.lake))
    return Exports(located(target))


def _time(seconds: int) -> datetime:
    return EPOCH + timedelta(seconds=seconds)


def _landed(truth: Truth) -> dict[str, int]:
    return {feed: counts.landed for feed, counts in truth.feeds.items()}


def _check_options(
    rows: int | None, days: float | None, seed: int | None, products: int | None, start: date | None
) -> None:
    limits: dict[str, tuple[float | None, float, float, str]] = {
        "--rows": (rows, 1, MOST_ROWS, "a number from 1 to a billion"),
        "--days": (days, 1 / DAY, 36500, "a span from a second to 36,500 days"),
        "--seed": (seed, 0, math.inf, "a number from 0 up"),
        "--products": (products, FEWEST_PRODUCTS, MOST_PRODUCTS, f"{FEWEST_PRODUCTS} to {MOST_PRODUCTS:,}"),
        "--start": (start.year if start else None, 1980, 2098, "a date in the years 1980 to 2098"),
    }
    for option, (value, least, most, wanted) in limits.items():
        if value is not None and not least <= value <= most:
            raise SettingsError(f"{option}: give {wanted}, not {value}.")
    if products and products % 2:
        raise SettingsError(f"--products: products come in pairs, so give an even number, not {products}.")


def _check_unchanged(
    world: World, new_files: bool | None, products: int | None, start: date | None, chain: bool | None
) -> None:
    fixed = {
        "--chain": (chain, world.books.is_a_chain),
        "--new-files/--append": (new_files, world.books.new_files),
        "--products": (products, len(world.products)),
        "--start": (start, _time(world.books.opened_at).date()),
    }
    for option, (given, kept) in fixed.items():
        if given is not None and given != kept:
            raise SettingsError(
                f"{option} cannot change once a simulation has begun. Leave it out, or use a new folder."
            )
