"""Keeping personal data out of the inbox."""

import hashlib
from dataclasses import replace

import pyarrow as pa

from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.headers import BLANKS, match_key
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.source import Source


def hashed(text: str) -> str:
    """One person has one hash, however they typed their address."""
    plain = text.strip(BLANKS).lower()
    return hashlib.sha256(plain.encode()).hexdigest() if plain else ""


def without_personal_data(rows: Rows, source: Source) -> Rows:
    """A broken line keeps none of its text, since a name may have slipped into any field."""
    if not source.personal:
        return rows
    personal = set(map(match_key, source.personal))

    def cleaned(position: int, values: pa.Array) -> pa.Array:
        is_personal = match_key(rows.header.fields[position]) in personal
        if not is_personal and not rows.faults:
            return values
        texts = ["" if index in rows.faults else text or "" for index, text in enumerate(values.to_pylist())]
        return arrays.strings([*map(hashed, texts)] if is_personal else texts, nulls=rows.faults)

    return replace(
        rows,
        values={position: cleaned(position, values) for position, values in rows.values.items()},
        raw={index: f"(not kept, as it may be personal; hash {hashed(raw)[:16]})" for index, raw in rows.raw.items()},
    )
