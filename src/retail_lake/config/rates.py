"""The file of exchange rates: what one unit of a currency is worth in the reporting currency, from a date on."""

import re
from collections.abc import Mapping
from datetime import date, time
from decimal import ROUND_HALF_UP, Decimal
from pathlib import PurePath
from typing import Any

from retail_lake.config import Settings
from retail_lake.config.rates_format import COLUMNS, RatesFormat
from retail_lake.intake import Source, read_table
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder, is_remote
from retail_lake.notation import Unreadable, read_number, read_time
from retail_lake.notation.numbers import foreign_signs

DEFAULT_NAME = "fx_rates.csv"
PLACES, LARGEST = 10, 10**9
# A rate that is to be inverted is read to more places, since a small one's last digits become large ones.
QUOTED_PLACES = 14
# Up to here, an inverse that is rounded to `PLACES` is off by at most one part in 10,000.
LARGEST_TO_INVERT = 2 * 10**6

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
    for row in read_table(folder, name, _source(settings.fx_rates_format)).to_pylist():
        try:
            if row["_fault"]:
                raise ValueError("it should have one date, one currency and one rate")
            key, rate = _read_line(row, settings)
            if rates.setdefault(key, rate) != rate:
                raise ValueError(f"{key[0]} already has another rate on {key[1]}")
        except ValueError as error:
            raise LakeError(f"line {row['_line']}: {error}") from error
    return rates


def _source(written: RatesFormat) -> Source:
    spellings = {ours: (*filter(None, [written.columns.get(ours)]), ours) for ours in COLUMNS}
    return Source("fx_rates", (), spellings, tuple((ours,) for ours in COLUMNS), encoding=written.encoding)


def _read_line(row: Mapping[str, Any], settings: Settings) -> tuple[tuple[str, date], Decimal]:
    written = settings.fx_rates_format
    is_inverse = written.quoted == "per_reporting_currency"
    currency, day = _currency(row["currency"]), _day(row["date"], written.date_order)
    rate = _rate(row["rate"], row["_separator"], QUOTED_PLACES if is_inverse else PLACES)
    # A file in our own format may always have had such a line, which is not used.
    if currency == settings.currency and rate != 1 and written != RatesFormat():
        raise ValueError(
            f"the reporting currency, {currency}, has a rate other than 1, so these rates are against another "
            "currency; set the lake's `currency` to that one"
        )
    return (currency, day), _inverse(rate) if is_inverse else rate


def _inverse(rate: Decimal) -> Decimal:
    if rate > LARGEST_TO_INVERT or rate * LARGEST <= 1:
        raise ValueError(
            f"the rate {rate.normalize():f} cannot be inverted to {PLACES} places; "
            f"it must be above {1 / LARGEST:.9f} and at most {LARGEST_TO_INVERT:,}"
        )
    return (1 / rate).quantize(Decimal(10) ** -PLACES, ROUND_HALF_UP)


def _currency(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{3}", text.strip()):
        raise ValueError(f"`{text}` is not a three-letter currency code")
    return text.strip().upper()


def _day(text: str, date_order: str | None) -> date:
    try:
        start = read_time(text, date_order=date_order)
    except Unreadable as error:
        if error.fault == "ambiguous":
            remedy = "write it year first, or set `date_order` in `fx_rates`"
            raise ValueError(f"the date `{text}` is ambiguous; {remedy}") from None
        start = None
    if start is None or start.time() != time(0) or start.utcoffset():
        raise ValueError(f"write the date `{text}` year first, as 2026-02-13")
    return start.date()


def _rate(text: str, separator: str | None, places: int) -> Decimal:
    # Rates often have three decimals, so only a mark that is foreign to the file's kind is in doubt.
    own, foreign = (",", ".") if separator == ";" else (".", ",")
    try:
        rate = read_number(text, decimal=None if foreign in text else own, places=places)
    except Unreadable as error:
        if error.fault == "ambiguous":
            remedy = "add a zero after it, or drop the thousands separator"
            raise ValueError(f"the rate `{text.strip()}` is ambiguous; {remedy}") from None
        rate = None
    if rate is None or not 0 < rate < LARGEST or foreign_signs(text, currency=""):
        raise ValueError(f"`{text.strip()}` is not a rate above zero and below {LARGEST:,}")
    return rate
