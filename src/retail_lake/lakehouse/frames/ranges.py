"""Literal ranges that cover a column's values. A filter on them skips files, which a join on the values cannot."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa

MAX_RANGES = 16
# Values this close share a range.
NEAR_NUMBERS = 10_000
NEAR_MICROSECONDS = 86_400_000_000
# In `deltalake` a plain TIMESTAMP counts nanoseconds, and so ends in 2262.
DELTALAKES_TIME = "TIMESTAMP(6)"


@dataclass(frozen=True)
class Ranges:
    # Each has its least and its greatest value. The greatest is None if the span has no end.
    spans: tuple[tuple[int, int | None], ...]
    is_time: bool = False

    @classmethod
    def above(cls, number: int) -> "Ranges":
        return cls(((number + 1, None),))

    @classmethod
    def covering(cls, batches: Iterable[pa.Array]) -> "Ranges":
        """Of whole numbers or timestamps; nulls are passed over."""
        spans: list[tuple[int, int]] = []
        is_time = False
        for batch in batches:
            is_time = pa.types.is_timestamp(batch.type)
            values = np.unique(batch.drop_null().cast(pa.int64()).to_numpy())
            if len(values):
                breaks = np.flatnonzero(np.diff(values) > (NEAR_MICROSECONDS if is_time else NEAR_NUMBERS))
                spans += zip(values[np.r_[0, breaks + 1]].tolist(), values[np.r_[breaks, -1]].tolist(), strict=True)
        return cls(_joined(spans, NEAR_MICROSECONDS if is_time else NEAR_NUMBERS), is_time)

    def sql(self, column: str, time_type: str = "TIMESTAMP") -> str:
        def test(low: int, high: int | None) -> str:
            end = "" if high is None else f" AND {column} <= {self._literal(high, time_type)}"
            return f"({column} >= {self._literal(low, time_type)}{end})"

        tests = [test(*span) for span in self.spans]
        return f"({' OR '.join(tests)})" if tests else "false"

    def onward(self) -> "Ranges":
        """The least value and all above it."""
        return Ranges(tuple((low, None) for low, _ in self.spans[:1]), self.is_time)

    def _literal(self, value: int, time_type: str) -> str:
        return f"{time_type} '{datetime(1970, 1, 1) + timedelta(microseconds=value)}'" if self.is_time else str(value)


def _joined(spans: list[tuple[int, int]], near: int) -> tuple[tuple[int, int], ...]:
    """Keeps only the widest gaps between the spans."""
    if not spans:
        return ()
    lows, highs = np.array(sorted(spans)).T
    highs = np.maximum.accumulate(highs)
    gaps = lows[1:] - highs[:-1]
    widest = np.argsort(-gaps, kind="stable")[: MAX_RANGES - 1]
    breaks = np.sort(widest[gaps[widest] > near])
    return tuple(zip(lows[np.r_[0, breaks + 1]].tolist(), highs[np.r_[breaks, -1]].tolist(), strict=True))
