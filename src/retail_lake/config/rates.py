"""The file of exchange rates: what one unit of a currency is worth in the reporting currency, from a date on."""

import re
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from pathlib import PurePath

from retail_lake.config import Settings
from retail_lake.intake import Source, read_table
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder, is_remote
from retail_lake.notation import Unreadable, read_number, read_time
from retail_lake.notation.numbers import foreign_signs

DEFAULT_NAME = "fx_rates.csv"
SOURCE = Source(
    "fx_rates",
    (),
    {"date": ("date",), "currency": ("currency",), "rate": ("rate",)},
    (("date",), ("currency",), ("rate",)),
    has_settings=False,
)
PLACES, LARGEST = 10, 10**9

# By currency and first day.
Rates = Mapping[tuple[str, date], Decimal]


def location(settings: Settings) -> tuple[Folder, str]:
    if not settings.fx_rates:
        return Folder(settings.landing), DEFAULT_NAME
    if is_remote(settings.fx_rates):
        folder, name = settings.fx_rates.rsplit("/", 1)
        return Folder(folder), name
    return Folder(str(PurePath(settings.fx_rates).parent)), PurePath(settings.fx_rates).name


def read_rates(settings: Settings) -> Rates | None:
    """None if the default file is absent. One bad line refuses the file: a wrong rate misstates many sales."""
    folder, name = location(settings)
    if not folder.exists(name):
        if settings.fx_rates:
            raise LakeError("there is no such file; correct the `fx_rates` setting")
        return None
    rates: dict[tuple[str, date], Decimal] = {}
    for row in read_table(folder, name, SOURCE).to_pylist():
        try:
            if row["_fault"]:
                raise ValueError("it should have one date, one currency and one rate")
            key, rate = (_currency(row["currency"]), _day(row["date"])), _rate(row["rate"], row["_separator"])
            if rates.setdefault(key, rate) != rate:
                raise ValueError(f"{key[0]} already has another rate on {key[1]}")
        except ValueError as error:
            raise LakeError(f"line {row['_line']}: {error}") from error
    return rates


def _currency(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{3}", text.strip()):
        raise ValueError(f"`{text}` is not a three-letter currency code")
    return text.strip().upper()


def _day(text: str) -> date:
    try:
        start = read_time(text)
    except Unreadable:
        start = None
    if start is None or start.time() != time(0) or start.utcoffset():
        raise ValueError(f"write the date `{text}` year first, as 2026-02-13")
    return start.date()


def _rate(text: str, separator: str | None) -> Decimal:
    # Rates often have three decimals, so only a mark that is foreign to the file's kind is in doubt.
    own, foreign = (",", ".") if separator == ";" else (".", ",")
    try:
        rate = read_number(text, decimal=None if foreign in text else own, places=PLACES)
    except Unreadable as error:
        if error.fault == "ambiguous":
            remedy = "add a zero after it, or drop the thousands separator"
            raise ValueError(f"the rate `{text.strip()}` is ambiguous; {remedy}") from None
        rate = None
    if rate is None or not 0 < rate < LARGEST or foreign_signs(text, currency=""):
        raise ValueError(f"`{text.strip()}` is not a rate above zero and below {LARGEST:,}")
    return rate
