"""Finance's file of totals: net revenue in the reporting currency, by month and perhaps by feed."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

from retail_lake.config import refuse_unknown
from retail_lake.intake import RefusedFile, Source, read_table
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.storage import Folder
from retail_lake.notation import Unreadable, read_number, read_time
from retail_lake.notation.numbers import foreign_signs

SOURCE = Source(
    "totals",
    (),
    {
        "month": ("month", "period", "date"),
        "feed": ("feed",),
        "net_revenue": ("net_revenue", "net sales", "revenue", "total", "amount"),
    },
    (("month",), ("net_revenue",)),
    has_settings=False,
    meanings={"month": "text", "feed": "text", "net_revenue": "total"},
)
MOST_BYTES = 10 * 2**20
MONTH_FORMS = ("%Y %m", "%m %Y", "%b %Y", "%B %Y", "%b %y", "%B %y", "%Y %b", "%Y %B")

# By month and feed. With no feed, the total is that of all of them.
Totals = dict[tuple[date, str | None], Decimal]


def read_totals(file: Path, feeds: Collection[str], currency: str) -> Totals:
    if file.is_file() and file.stat().st_size > MOST_BYTES:
        raise SettingsError(f"{file} is above the limit of {MOST_BYTES // 2**20} MiB; give one line for each month.")
    try:
        rows = read_table(Folder(str(file.parent)), file.name, SOURCE).to_pylist()
    except RefusedFile as error:
        raise SettingsError(f"{file} {error.reason}.") from error
    totals: Totals = {}
    for row in rows:
        month, feed = ((row[name] or "").strip() for name in ("month", "feed"))
        if re.fullmatch(r"(?i)(grand )?totals?:?", month):
            continue
        try:
            if row["_fault"]:
                raise ValueError("it has more or fewer fields than the header; put quotes round an amount with a comma")
            key = _month(month), _feed(feed, feeds)
            if key in totals:
                raise ValueError(f"{key[0]:%Y-%m} already has a total for {key[1] or 'all feeds'}")
            totals[key] = _amount(row["net_revenue"], row["_separator"], currency)
        except ValueError as error:
            raise SettingsError(f"{file}, line {row['_line']}: {error}") from error
    if not totals:
        raise SettingsError(f"{file} has no totals under its header.")
    return totals


def _feed(text: str, feeds: Collection[str]) -> str | None:
    name = text.lower()
    if name not in feeds and name in ("", "all", "total"):
        return None
    refuse_unknown("sales feed", [name], feeds)
    return name


def _named_months(text: str) -> Iterator[date]:
    words = re.sub(r"(?i)\bsept\b", "sep", re.sub(r"^(\d{4})(\d\d)$", r"\1 \2", re.sub(r"[-/., ]+", " ", text)))
    for form in MONTH_FORMS:
        with suppress(ValueError):  # It is not in this form.
            if 1970 <= (first := datetime.strptime(words, form).date()).year < 2100:
                yield first


def _ends_of_months(text: str) -> Iterator[date]:
    for order in ("dmy", "mdy"):
        with suppress(Unreadable):  # It is no day in this order.
            if (day := read_time(text, date_order=order)) and 1 in (day.day, (day + timedelta(days=1)).day):
                yield day.date()


def _month(text: str) -> date:
    """A spreadsheet turns a month into its first day, and ledgers use the last. No other day stands for a month.

    That also leaves 01/02/2026 only one reading, since 2 January is neither.
    """
    months = {day.replace(day=1) for day in (*_named_months(text), *_ends_of_months(text))}
    if len(months) != 1:
        raise ValueError(f"`{text}` is not clearly one month; write it as 2026-02")
    return months.pop()


def _amount(text: str, separator: str | None, currency: str) -> Decimal:
    try:
        # A dash is zero, in a spreadsheet's accounting format.
        written = " ".join(re.sub(r"^(\D*)-(\D*)$", r"\g<1>0\2", text).split())
        amount = read_number(written, currency=currency, separator=separator)
    except Unreadable as error:
        if error.fault == "ambiguous":
            raise ValueError(f"the amount `{text}` is ambiguous; write it with two decimals") from None
        amount = None
    if amount is None or foreign_signs(text, currency):
        raise ValueError(f"`{text}` is not an amount in {currency}")
    return amount
