"""Typed values, as Parquet and JSON have them, as text that reads one way only."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal

from retail_lake.intake import limits
from retail_lake.intake.formats.headers import Header
from retail_lake.intake.refusal import RefusedFile
from retail_lake.intake.source import Meaning, Source


def meanings_in(header: Header, source: Source) -> dict[int, Meaning]:
    """By position. Where one of our columns shares a field with a copy, ours says what it means."""
    meanings: dict[int, Meaning] = dict.fromkeys(header.extras.values(), "extra")
    meanings |= dict.fromkeys(header.across, "total")
    for name in sorted(header.columns, key=lambda name: name not in source.copies):
        meanings[header.columns[name]] = source.meanings.get(name, "rate")
    return meanings


def digits_of(value: Decimal, meaning: Meaning) -> str:
    whole, _, decimals = f"{value:f}".partition(".")
    decimals = decimals.rstrip("0")
    # 1.234 could be taken for a thousand and more; 1.2340 cannot.
    return whole + f".{decimals}{'0' * (len(decimals) == 3 and meaning != 'text')}" * bool(decimals)


def text_of(value: object, meaning: Meaning) -> str:
    match value:
        case None | str():
            return value or ""
        case bool():
            return str(value).lower()
        case float() if value != value:  # As pandas writes a blank.
            return ""
        case float() if abs(value) >= 2**53:  # It has lost digits, and an id is known to be damaged by this form.
            return f"{value:E}"
        case float():
            return digits_of(Decimal(repr(value)), meaning)
        case Decimal():
            return digits_of(value, meaning) if abs(value.adjusted()) < 40 else f"{value:E}"
        case datetime():
            return value.isoformat(" ")
        case bytes():
            return value.hex()
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
        case _:
            return str(value)


def too_deep() -> RefusedFile:
    return RefusedFile(f"has fields nested deeper than the limit of {limits.MAX_NESTING}; export a flatter table")


def flattened(record: Mapping[str, object], above: str = "", depth: int = 1) -> Iterator[tuple[str, object]]:
    """A nested field goes by its dotted name. A list is one value."""
    if depth > limits.MAX_NESTING:
        raise too_deep()
    for name, value in record.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{above}{name}.", depth + 1)
        else:
            yield above + name, value
