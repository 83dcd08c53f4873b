"""A workbook's cell as text that reads one way only. A format can say what a number means, but never rounds it."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel, from_ISO8601

from retail_lake.intake.formats.headers import BLANKS
from retail_lake.intake.formats.values import digits_of
from retail_lake.intake.formats.workbook.package import Cell
from retail_lake.intake.source import Meaning

MERGED = "#MERGED!"

# A spreadsheet keeps this many digits of a number, and turns the rest to zeros.
_KEPT_DIGITS = 15
# In a format: quoted text, an escaped character, and a currency with or without its locale.
_SHOWN_AS_IT_IS = re.compile(r'"[^"]*"|\\.|\[\$[^]-]*')
# Room for a character, a character to fill the cell with, and the start of a locale.
_NOT_SHOWN = re.compile(r"[_*].|\[\$")


@dataclass(frozen=True)
class _Format:
    is_date: bool
    is_duration: bool
    is_scientific: bool
    padded_to: int
    is_fraction: bool
    """Whether 0.1 is shown as 10%."""
    unit: str
    """The percent or currency sign that is shown beside the number."""


@lru_cache(maxsize=1024)
def _format(code: str) -> _Format:
    of_a_positive = code.partition(";")[0]
    symbols = _SHOWN_AS_IT_IS.sub("", _NOT_SHOWN.sub("", of_a_positive))
    units = (sign for sign in _NOT_SHOWN.sub("", of_a_positive) if sign == "%" or unicodedata.category(sign) == "Sc")
    return _Format(
        is_date=is_date_format(code),
        is_duration=is_timedelta_format(code),
        is_scientific="E+" in symbols.upper(),
        padded_to=len(code) if re.fullmatch("0{2,}", code) else 0,
        is_fraction="%" in symbols,
        unit=next(units, ""),
    )


def has_a_value(cells: dict[int, Cell]) -> bool:
    return any(cell.value.strip(BLANKS) for cell in cells.values())


def text_of(cell: Cell, meaning: Meaning, epoch: datetime) -> str:
    match cell.type:
        case "n" if (shown := _format(cell.number_format)).is_date:
            try:
                return _time(from_excel(float(cell.value), epoch, timedelta=shown.is_duration))
            except (OverflowError, ValueError):
                return "#VALUE!"
        case "n":
            return _number(cell.value, _format(cell.number_format), meaning)
        case "d":
            return _time(from_ISO8601(cell.value))
        case "b":
            return "FALSE" if cell.value in ("0", "false") else "TRUE"
        case _:
            return cell.value


def text_below(cell: Cell, meaning: Meaning, epoch: datetime) -> str:
    """What a merged cell gives to each line after its first. Repeating an amount would multiply it."""
    text = text_of(cell, meaning, epoch)
    if meaning in ("text", "rate") or text.endswith("%") or not re.search("[1-9]", text):
        return text
    if meaning == "extra":
        return "" if cell.type == "n" and not _format(cell.number_format).is_date else text
    return MERGED if meaning == "total" else ""


def _time(value: object) -> str:
    if isinstance(value, datetime):
        # A time is kept as a fraction of a day, so it may fall just short of its second.
        rounding = timedelta(milliseconds=500 if value.year < datetime.max.year else 0)
        return (value + rounding).isoformat(" ", "seconds")
    return f"{value} 00:00:00" if isinstance(value, date) else str(value)


def _number(saved: str, shown: _Format, meaning: Meaning) -> str:
    # Through a float, which takes the 0.10000000000000001 that Excel saves back to 0.1.
    value = Decimal(saved if saved.lstrip("-").isdigit() else repr(float(saved)))
    if meaning == "text" and (damaged := _with_digits_lost(value, shown)):
        return damaged
    # A sign is no part of an id, and a user's own column is to be added up as it is.
    unit = shown.unit if meaning not in ("text", "extra") else ""
    digits = digits_of(value.scaleb(2) if unit and shown.is_fraction else value, meaning)
    return (digits if "." in digits else digits.zfill(shown.padded_to)) + unit


def _with_digits_lost(value: Decimal, shown: _Format) -> str | None:
    """A long id that a spreadsheet has rounded, as 1.23E+12, which is how such damage is known in any file."""
    if value.adjusted() < 11:
        return None
    short = value.normalize()
    digits = len(short.as_tuple().digits)
    was_cut = value.adjusted() >= _KEPT_DIGITS and digits <= _KEPT_DIGITS
    # A CSV holds at most six digits of a number that was shown so, and opening it gives the cell this format.
    came_from_csv = shown.is_scientific and digits <= 6
    return f"{short:E}" if was_cut or came_from_csv else None
