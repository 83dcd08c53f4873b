"""All that one call must know to carry on from the last, as one file."""

import io
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from retail_lake.simulate.arrays import CHANNELS, Array, Channel
from retail_lake.simulate.catalogue import make_catalogue
from retail_lake.simulate.customers import CUSTOMER
from retail_lake.simulate.faults import Faults
from retail_lake.simulate.places import make_places
from retail_lake.simulate.truth import Truth

LINE = np.dtype(
    [
        *[("order", "i8"), ("at", "i8"), ("customer", "i4"), ("place", "i4"), ("product", "i4"), ("quantity", "i8")],
        *[("stock", "i8"), ("delivered_at", "i8"), ("is_cancellation", "?")],
    ]
)
PARCEL = np.dtype(
    [
        *[("order", "i8"), ("place", "i4"), ("ordered_at", "i8"), ("shipped_at", "i8"), ("delivered_at", "i8")],
        ("is_reported", "?"),
    ]
)
# A product at one of its two warehouses: shelf `2 * product + site`. `unposted` has left, but is not yet in the log.
SHELF = np.dtype([("on_hand", "i8"), ("unposted", "i8")])
_TABLES = ("products", "places", "shelves", "parcels", "cancellable", "rupee_rates")


class Books(BaseModel):
    """The part of the world that is not a table."""

    seed: int
    opened_at: int
    now: int
    new_files: bool
    is_a_chain: bool = False
    faults: Faults = Faults()
    # Web orders on an ordinary day of the first year.
    pace: float = 0
    batch: int = 0
    next_numbers: dict[str, int] = {"web": 500_000, "pos": 100_000, "inventory": 100_000}
    # The size of each file in landing, once the last batch is in it.
    files: dict[str, int] = {}
    truth: Truth = Truth()

    def take_numbers(self, feed: str, count: int) -> int:
        """The first of `count` ids that have not been used."""
        self.next_numbers[feed] += count
        return self.next_numbers[feed] - count


@dataclass
class World:
    books: Books
    products: Array
    places: Array
    shelves: Array
    # Those that have yet to be reported as delivered.
    parcels: Array = field(default_factory=lambda: np.zeros(0, PARCEL))
    # The latest web lines, which a later batch may cancel.
    cancellable: Array = field(default_factory=lambda: np.zeros(0, LINE))
    rupee_rates: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    customers: dict[Channel, Array] = field(default_factory=lambda: {c: np.zeros(0, CUSTOMER) for c in CHANNELS})

    @classmethod
    def new(cls, books: Books, products: int) -> Self:
        # Imported here because a call that carries on has no use for it.
        from faker import Faker

        fakers: dict[Channel, Faker] = {"web": Faker("en_GB", use_weighting=False), "pos": Faker("en_IN")}
        for faker in fakers.values():
            faker.seed_instance(books.seed)
        catalogue = make_catalogue(np.random.default_rng(books.seed), fakers, products)
        return cls(books, catalogue, make_places(fakers["web"]), np.zeros(2 * len(catalogue), SHELF))

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        with np.load(io.BytesIO(saved)) as arrays:
            return cls(
                Books.model_validate_json(arrays["books"].tobytes()),
                **{name: arrays[name] for name in _TABLES},
                customers={channel: arrays[channel] for channel in CHANNELS},
            )

    def to_bytes(self) -> bytes:
        saved = io.BytesIO()
        tables: dict[str, Any] = {name: getattr(self, name) for name in _TABLES}
        tables |= {channel: self.customers[channel] for channel in CHANNELS}
        np.savez(saved, books=np.frombuffer(self.books.model_dump_json().encode(), np.uint8), **tables)
        return saved.getvalue()
