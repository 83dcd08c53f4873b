"""Text in Unicode's composed form (NFC), so that a letter is one value however its accent was written."""

import unicodedata
from dataclasses import replace

import pyarrow as pa

from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.rows import Rows

# Text without such a character is composed as it stands: the first combining mark is U+0300.
MAY_BE_DECOMPOSED = "[^\t-\u02ff]"


def is_composed(text: str) -> bool:
    return unicodedata.is_normalized("NFC", text)


def composed(values: pa.Array) -> pa.Array:
    """`values` itself if all of them are composed already."""
    import pyarrow.compute as pc

    if pc.all(pc.string_is_ascii(values)).as_py() is not False:
        return values
    # Not Arrow's `utf8_normalize`, which decomposes when asked for NFC in versions that we support.
    encoded = values.dictionary_encode()
    written = encoded.dictionary.to_pylist()
    wanted = [unicodedata.normalize("NFC", text) for text in written]
    return values if wanted == written else arrays.strings(wanted).take(encoded.indices)


def with_composed_text(rows: Rows) -> Rows:
    """Extra columns stay as they were written."""
    ours = {position: composed(rows.values[position]) for position in {*rows.header.columns.values()}}
    return replace(rows, values=rows.values | ours)
