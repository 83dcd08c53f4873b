"""What the user's checks and the watch on stores found."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal


@dataclass(frozen=True)
class CheckResult:
    name: str
    action: Literal["alarm", "stop"]
    # How many rows the query gave, and the first few of them as text.
    rows: int
    columns: list[str] = field(default_factory=list)
    examples: list[list[str | None]] = field(default_factory=list)
    # Whether `run --accept` let the run be published all the same.
    is_accepted: bool = False


@dataclass(frozen=True)
class StoreGap:
    """A day on which a store has no sales, or far fewer than usual."""

    feed: str
    store: str
    date: date
    orders: int
    expected_orders: int
    # In the reporting currency.
    shortfall: Decimal
    is_recent: bool
