"""Arrow arrays from Python values.

`pa.array` and `pa.scalar` import pandas where it is installed, which takes longer than most loads.
So does any compute function that is handed a plain Python value.
"""

from array import array
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate

import pyarrow as pa


def integers(values: Iterable[int]) -> pa.Array:
    data = array("q", values)
    return pa.Array.from_buffers(pa.int64(), len(data), [None, pa.py_buffer(data)])


def strings(values: Sequence[str], nulls: Collection[int] = ()) -> pa.Array:
    """`values`, but null at the indices in `nulls`."""
    data = "".join(values).encode()
    sizes = map(len, values if data.isascii() else map(str.encode, values))
    offsets = array("i", accumulate(sizes, initial=0))
    validity = bytearray(b"\xff" * ((len(values) + 7) // 8))
    for index in nulls:
        validity[index // 8] &= ~(1 << index % 8)
    buffers = [pa.py_buffer(validity) if nulls else None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(values), buffers)


def sparse_strings(values: dict[int, str], length: int) -> pa.Array:
    """Null but for `values`, by index."""
    if not values:
        return pa.nulls(length, pa.string())
    validity = bytearray((length + 7) // 8)
    dense = [""] * length
    for index, value in values.items():
        validity[index // 8] |= 1 << index % 8
        dense[index] = value
    _, offsets, data = strings(dense).buffers()
    return pa.Array.from_buffers(pa.string(), length, [pa.py_buffer(validity), offsets, data])


def scalar(value: str | int) -> pa.Scalar:
    return (strings([value]) if isinstance(value, str) else integers([value]))[0]


def repeated(value: str | int | None, length: int) -> pa.Array:
    return pa.nulls(length, pa.string()) if value is None else pa.repeat(scalar(value), length)


def counting(first: int, length: int) -> pa.Array:
    import pyarrow.compute as pc

    return pc.cumulative_sum(repeated(1, length), start=scalar(first - 1))
