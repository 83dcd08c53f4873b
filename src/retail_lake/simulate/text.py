"""Columns as CSV text. Arrow's own writer quotes every string or none, which no real export does."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from retail_lake.config.kinds import ALL_KINDS, KindName
from retail_lake.simulate.arrays import DAY, Array

Text: TypeAlias = Any  # An Arrow array of strings, or one string for every row.
# By role, as `feeds` names them.
Rows: TypeAlias = Mapping[str, Text]


def strings(values: Iterable[object]) -> Text:
    """For short lists, which `take` then spreads over the rows."""
    return pa.array([_quoted(str(value)) for value in values], pa.string())


def _quoted(value: str) -> str:
    return '"' + value.replace('"', '""') + '"' if "," in value or '"' in value else value


def whole(numbers: Array) -> Text:
    return pa.array(numbers).cast(pa.string())


def hundredths(numbers: Array) -> Text:
    """Of numbers that are not negative."""
    return joined(whole(numbers // 100), ".", pc.utf8_lpad(whole(numbers % 100), 2, "0"))


def times(seconds: Array) -> Text:
    return pa.array(seconds, pa.timestamp("s")).cast(pa.string())


def dates(seconds: Array, layout: str) -> Text:
    days, which = np.unique(seconds // DAY, return_inverse=True)
    return strings(day.strftime(layout) for day in days.astype("M8[D]").tolist()).take(which)


def joined(*parts: Text) -> Text:
    return pc.binary_join_element_wise(*parts, "")


def where(condition: Array, then: Text, otherwise: Text) -> Text:
    return pc.if_else(pa.array(condition), then, otherwise)


def as_csv(feed: KindName, rows: Rows) -> tuple[bytes, bytes]:
    """The header and the lines."""
    columns = {name: rows[role] for role, name in ALL_KINDS[feed].columns.items() if role in rows}
    lines = joined(pc.binary_join_element_wise(*columns.values(), ","), "\n")
    body = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer()
    return f"{','.join(columns)}\n".encode(), body.to_pybytes()
