"""The right answers, counted in whole numbers from what the simulators meant by each row."""

from datetime import datetime
from decimal import Decimal

import numpy as np
from pydantic import BaseModel

from retail_lake.config.kinds import KINDS
from retail_lake.simulate.arrays import CHANNELS, Array, starts_a_run
from retail_lake.simulate.customers import NOWHERE

ONE_POUND = 1_000_000


class FeedTruth(BaseModel):
    landed: int = 0
    accepted: int = 0
    duplicates: int = 0
    rejected: int = 0
    # A row may have more than one.
    reject_reasons: dict[str, int] = {}

    def count(self, rows: int, **reasons: Array) -> Array:
        """Returns which of the rows are valid."""
        is_valid = np.ones(rows, bool)
        for reason, fails in reasons.items():
            is_valid &= ~fails
            if fails.any():
                self.reject_reasons[reason] = self.reject_reasons.get(reason, 0) + int(fails.sum())
        self.landed += rows
        self.accepted += int(is_valid.sum())
        self.rejected += int((~is_valid).sum())
        return is_valid


class SalesTruth(BaseModel):
    """Of a channel's valid lines."""

    # Net, in the channel's own currency.
    amount: Decimal = Decimal(0)
    # In pounds, each line rounded to four places.
    gross_sales: Decimal = Decimal(0)
    returns: Decimal = Decimal(0)
    orders: int = 0
    # Those on any valid line, and how often one was next seen in another city.
    customers: int = 0
    moves: int = 0

    def add_money(self, orders: Array, hundredths: Array, is_return: Array, rates: Array | int = ONE_POUND) -> None:
        """`hundredths` are without sign, and `rates` in millionths of a pound."""
        pounds = (hundredths * rates + 5000) // 10000
        self.amount += Decimal(int(np.where(is_return, -hundredths, hundredths).sum())).scaleb(-2)
        self.gross_sales += Decimal(int(pounds[~is_return].sum())).scaleb(-4)
        self.returns += Decimal(int(pounds[is_return].sum())).scaleb(-4)
        self.orders += len(np.unique(orders[~is_return]))

    def add_sightings(self, last_seen: Array, lines: Array) -> None:
        """Brings `last_seen` up to date. The lines are in order of time."""
        in_turn = np.argsort(lines["customer"], kind="stable")
        who, place = lines["customer"][in_turn], lines["place"][in_turn]
        is_first = starts_a_run(who)
        before = np.where(is_first, last_seen[who], np.roll(place, 1))
        self.customers += int((before == NOWHERE).sum())
        self.moves += int(((before != NOWHERE) & (before != place)).sum())
        is_last = np.roll(is_first, -1)
        last_seen[who[is_last]] = place[is_last]


class Truth(BaseModel):
    """What a lake with default settings should hold once it has taken every simulated row."""

    # The simulated clock. Every event is before it.
    until: datetime | None = None
    feeds: dict[str, FeedTruth] = {name: FeedTruth() for name in KINDS}
    sales: dict[str, SalesTruth] = {channel: SalesTruth() for channel in CHANNELS}
    open_shipments: int = 0
    # Units by warehouse and product.
    stock: dict[str, dict[str, int]] = {}

    @property
    def net_revenue(self) -> Decimal:
        return sum((sales.gross_sales - sales.returns for sales in self.sales.values()), Decimal(0))
