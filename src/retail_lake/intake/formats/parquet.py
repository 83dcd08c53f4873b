"""Reads a Parquet file, a block of the wanted columns at a time."""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa

from retail_lake.intake import limits
from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.headers import bind
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.formats.values import meanings_in, text_of, too_deep
from retail_lake.intake.refusal import RefusedFile, record_too_long
from retail_lake.intake.source import Meaning, Source


def _paths(fields: pa.Schema | pa.StructType, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if len(above) >= limits.MAX_NESTING:
        raise too_deep()
    for field in fields:
        path = (*above, field.name)
        yield from _paths(field.type, path) if pa.types.is_struct(field.type) else [path]


def _texts(values: pa.Array, meaning: Meaning) -> pa.Array:
    import pyarrow.compute as pc

    values = values.dictionary_decode() if pa.types.is_dictionary(values.type) else values
    kind = values.type
    if pa.types.is_float32(kind):  # Its own shortest digits, since 1.1 would widen to 1.100000023841858.
        values = values.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_timestamp(kind):
        values = values.cast(pa.timestamp("us", kind.tz and "UTC"), safe=False)
    elif pa.types.is_integer(kind) or pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return pc.fill_null(values.cast(pa.string()), arrays.scalar(""))
    elif pa.types.is_nested(kind) or pa.types.is_null(kind) or isinstance(kind, pa.BaseExtensionType):
        return arrays.strings([text_of(value, meaning) for value in values.to_pylist()])
    encoded = values.dictionary_encode(null_encoding="encode")
    return arrays.strings([text_of(value, meaning) for value in encoded.dictionary.to_pylist()]).take(encoded.indices)


def _blocks(stream: IO[bytes], source: Source) -> Iterator[Rows]:
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    file = pq.ParquetFile(stream, coerce_int96_timestamp_unit="us")
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    if any(group.total_byte_size > limits.MAX_ROW_GROUP_BYTES for group in groups):
        most = limits.MAX_ROW_GROUP_BYTES // 2**30
        raise RefusedFile(f"has a row group above the limit of {most} GiB; write it with smaller ones")
    paths = [*_paths(file.schema_arrow)]
    header = bind([".".join(path) for path in paths], source)
    meanings, first = meanings_in(header, source), 1
    for batch in file.iter_batches(limits.SHEET_BLOCK_ROWS, columns=[*{paths[place][0] for place in meanings}]):
        values = {}
        for place, meaning in meanings.items():
            top, *below = paths[place]
            values[place] = texts = _texts(pc.struct_field(batch[top], below) if below else batch[top], meaning)
            if texts.nbytes > limits.MAX_RECORD_SIZE:
                sizes = pc.binary_length(texts).to_pylist()
                if max(sizes) > limits.MAX_RECORD_SIZE:
                    raise record_too_long(first + sizes.index(max(sizes)))
        yield Rows(header, None, values, arrays.counting(first, len(batch)))
        first += len(batch)


def read_parquet(stream: IO[bytes], source: Source) -> Iterator[Rows]:
    try:
        yield from _blocks(stream, source)
    except pa.ArrowException as error:
        raise RefusedFile(f"cannot be read as Parquet ({error}); export or copy it again") from error
