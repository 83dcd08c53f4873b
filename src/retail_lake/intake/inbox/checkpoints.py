"""The ledger as one Parquet file, so that a run need not add up every manifest. It can always be made again."""

import gc
import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pyarrow as pa

from retail_lake.intake.inbox import manifest_json
from retail_lake.intake.inbox.ledger import Bookmark, Delivery, FileState, Fingerprint, Ledger, Stamp
from retail_lake.lakehouse.errors import one_line
from retail_lake.lakehouse.storage import Folder

log = logging.getLogger(__name__)

# Each is a struct with its fields, in their order.
_FIELDS = {kind: kind.__match_args__ for kind in (Stamp, Fingerprint, Bookmark, Delivery, FileState)}
_CLASSES: dict[tuple[str, ...], Callable[..., Any]] = {names: kind for kind, names in _FIELDS.items()}


def _array(values: Iterable[Any]) -> pa.Array:
    """Tuples, of which few differ, and numbers beyond 64 bits are JSON in a binary column."""
    values = list(values)
    kind = next((type(value) for value in values if value is not None), None)
    if kind in _FIELDS:
        fields = [_array(value and getattr(value, name) for value in values) for name in _FIELDS[kind]]
        return pa.StructArray.from_arrays(fields, _FIELDS[kind], mask=pa.array(value is None for value in values))
    if kind is tuple or (kind is int and max(map(abs, filter(None, values)), default=0) >= 2**63):
        texts = {value: json.dumps(value).encode() for value in set(values) - {None}}
        return pa.array(map(texts.get, values), pa.binary())
    return pa.array(values, None if kind else pa.bool_())


def _from_json(text: bytes | None) -> Any:
    value = text and json.loads(text)
    return tuple(value) if isinstance(value, list) else value


def _values(array: pa.Array) -> list[Any]:
    """Equal texts and tuples become one object, which saves most of the memory."""
    if array.null_count == len(array):
        return [None] * len(array)
    if pa.types.is_struct(array.type):
        made = map(_CLASSES[*array.type.names], *map(_values, array.drop_null().flatten()))
        return [next(made) if is_there else None for is_there in array.is_valid().to_pylist()]
    if array.type not in (pa.string(), pa.binary()):
        return list(array.to_pylist())
    coded = array.dictionary_encode(null_encoding="encode")
    distinct = coded.dictionary.to_pylist()
    distinct = [*map(_from_json, distinct)] if array.type == pa.binary() else distinct
    return [*map(distinct.__getitem__, coded.indices.to_pylist())]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Python would search the new objects for cycles again and again, which takes as long as making them."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def encode(ledger: Ledger) -> bytes:
    """One row, in which the deliveries and the files are lists, and what is left is JSON."""
    import pyarrow.parquet as pq

    arrays = {
        "deliveries": _array(ledger.deliveries.values()),
        "paths": _array(ledger.files),
        "files": _array(ledger.files.values()),
        "rest": pa.array([manifest_json.encode(replace(ledger, deliveries={}, files={}))], pa.string()),
    }
    row = pa.table({name: pa.ListArray.from_arrays([0, len(array)], array) for name, array in arrays.items()})
    pq.write_table(row, content := pa.BufferOutputStream(), compression="zstd", write_page_checksum=True)
    return bytes(content.getvalue())


def read(folder: Folder, name: str) -> Ledger | None:
    """None if it was torn as it was written, is damaged, or has just made way for a later one."""
    import pyarrow.parquet as pq

    def listed(column: str) -> list[Any]:
        rows = file.read([column], use_threads=False)
        pa.default_memory_pool().release_unused()  # Arrow would keep what it decoded with, which Python cannot use.
        return _values(rows[0].chunk(0).values)

    try:
        file = pq.ParquetFile(pa.BufferReader(folder.read(name)), page_checksum_verification=True)
        with _without_collecting():
            deliveries, paths, files, [rest] = map(listed, ("deliveries", "paths", "files", "rest"))
    except (OSError, pa.ArrowInvalid) as error:
        log.warning("The ledger is added up without %s/%s: %s", folder.uri, name, one_line(error))
        return None
    ledger = manifest_json.ledger(json.loads(rest))
    ledger.deliveries = {delivery.id: delivery for delivery in deliveries}
    ledger.files = dict(zip(paths, files, strict=True))
    return ledger
