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


@dataclass(frozen=True)
class Ranges:
    spans: tuple[tuple[int, int], ...]
    is_time: bool = False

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
        tests = [
            f"({column} >= {self._literal(low, time_type)} AND {column} <= {self._literal(high, time_type)})"
            for low, high in self.spans
        ]
        return f"({' OR '.join(tests)})" if tests else "false"

    def meets(self, low: int | datetime, high: int | datetime) -> bool:
        """Whether a file with these least and greatest values may have rows in the ranges."""
        least, greatest = pa.array([low, high]).cast(pa.int64()).to_pylist()
        return any(start <= greatest and least <= end for start, end in self.spans)

    def onward(self, column: str) -> str:
        """SQL for the least value and all above it."""
        return f"{column} >= {self._literal(self.spans[0][0])}" if self.spans else "false"

    def _literal(self, value: int, time_type: str = "TIMESTAMP") -> str:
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
