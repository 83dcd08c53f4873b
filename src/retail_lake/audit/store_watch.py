"""The days on which a store has no sales, or far fewer than usual. `pipeline_store_days` has the rule."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from retail_lake.audit.alarm import alarm
from retail_lake.state.results import StoreGap

if TYPE_CHECKING:
    from retail_lake.kpis.runner import Kpis

DAYS_NAMED = 3


def gaps_in(kpis: Kpis) -> list[StoreGap]:
    """Under its filters, the latest first."""
    columns = "feed, store, date, orders, expected_orders, shortfall, is_recent"
    return [StoreGap(**row) for row in kpis.rows(f"SELECT {columns} FROM store_gaps ORDER BY date DESC, feed, store")]


def key_of(gap: StoreGap) -> str:
    return f"{gap.feed} {gap.date} {gap.store}"


def alarms(gaps: Sequence[StoreGap], known: Collection[str], currency: str) -> Iterator[str]:
    """One for each store. It stands while a gap is recent; an older one that is not yet `known` is raised once."""
    by_store = defaultdict(list)
    for gap in (gap for gap in gaps if gap.is_recent or key_of(gap) not in known):
        by_store[gap.feed, gap.store].append(gap)
    for (feed, store), own in sorted(by_store.items()):
        days = ", ".join(str(gap.date) for gap in own[:DAYS_NAMED])
        days += f" and {len(own) - DAYS_NAMED:,} more days" * (len(own) > DAYS_NAMED)
        sales = "far fewer sales than usual" if all(gap.orders for gap in own) else "no sales"
        sales += ", or far fewer than usual," * (len({bool(gap.orders) for gap in own}) > 1)
        yield alarm(
            f"{feed}: the store {store} has {sales} on {days}, while the feed's other stores have theirs. "
            f"Net revenue may be about {sum(gap.shortfall for gap in own):,.0f} {currency} too low.",
            key=f"The store {store} of {feed} lacked sales" if own[0].is_recent else None,
            layer="gold",
        )
