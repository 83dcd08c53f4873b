"""A sample's lines as a feed would read them, a column at a time. Columns go by their role."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from typing import TypeVar
from zoneinfo import ZoneInfo

from retail_lake.commands.inspection.matching import headers_of
from retail_lake.commands.inspection.sample import MOST_ROWS, Sample
from retail_lake.config import Feed
from retail_lake.config.kinds import RARE
from retail_lake.intake.formats.headers import match_key
from retail_lake.notation import Unreadable, read_number, read_time
from retail_lake.notation.ids import as_id
from retail_lake.notation.numbers import AS_A_FRACTION
from retail_lake.notation.text import NOTHING, UNKNOWN_WORDS, rewrite

DATES = (
    "sold_at",
    "delivered_at",
    "moved_at",
    "ordered_at",
    "shipped_at",
    "listed_on",
    "opened_on",
    "closed_on",
    "valid_from",
)
AMOUNTS = ("unit_price", "amount", "discount", *RARE)
NUMBERS = (
    *AMOUNTS,
    "unit_cost",
    "quantity",
    "quantity_change",
    "discount_rate",
    "tax_rate",
    "on_hand",
    "on_order",
    "floor_area",
)
IDS = ("invoice_id", "line_id", "product_id", "customer_id", "log_id", "shipment_id")

# A value, or None for a blank, or the name of what is wrong with it.
Number = Decimal | str | None
Time = datetime | str | None
Key = TypeVar("Key", bound=Hashable)

_NAME = r'"(?:[^"]|"")+"|`[^`]+`|\w+'
_DAY_AND_TIME = re.compile(rf"(?i)concat\(\s*({_NAME})\s*,\s*' '\s*,\s*({_NAME})\s*\)")
_PERCENT = re.compile(rf"({_NAME})\s*/\s*100")
_MINUTES = re.compile(r"( \d\d?):([0-5]\d)(?::([0-5]\d))?$")


@lru_cache(maxsize=MOST_ROWS)
def number_or_fault(text: str, decimal: str | None, currency: str, separator: str | None) -> Number:
    try:
        return read_number(text, decimal=decimal, currency=currency, separator=separator)
    except Unreadable as error:
        return error.fault


@lru_cache(maxsize=MOST_ROWS)
def _time_or_fault(text: str, date_order: str | None, date_format: str | None, is_till: bool) -> Time:
    try:
        return read_time(text, date_order=date_order, date_format=date_format, is_till=is_till)
    except Unreadable as error:
        return error.fault


def time_or_fault(text: str, date_order: str | None, date_format: str | None = None, is_till: bool = False) -> Time:
    """The hour is read apart from its minutes, which leaves a file with few different times to read."""
    if date_format or not (found := _MINUTES.search(text)):
        return _time_or_fault(text, date_order, date_format, is_till)
    hour = _time_or_fault(f"{text[: found.end(1)]}:00", date_order, None, is_till)
    return hour + timedelta(minutes=int(found[2]), seconds=int(found[3] or 0)) if isinstance(hour, datetime) else hour


def is_percentage(text: str) -> bool:
    return bool(re.search(AS_A_FRACTION[0], text))


def grouped(places: Iterable[int], key: Callable[[int], Key]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for place in places:
        groups[key(place)].append(place)
    return groups


class Lines:
    """A line goes by its place in the sample. Of expressions, only the forms that `inspect` suggests are worked out."""

    def __init__(self, feed: Feed, sample: Sample) -> None:
        self.feed, self.sample = feed, sample
        self.names = feed.shape.columns
        self.places = range(len(sample.line_numbers))
        self._derived = {role: feed.derived[ours] for role, ours in self.names.items() if ours in feed.derive}
        read_from = headers_of(feed, sample.fields)
        self.headers = {
            role: read_from[ours] for role, ours in self.names.items() if ours in read_from and ours not in feed.derive
        }
        self.unused = [name for name in (*sample.fields, *sample.later_fields) if name not in read_from.values()]
        self.texts, self.ids = cache(self._texts), cache(self._ids)
        self.numbers, self.times = cache(self._numbers), cache(self._times)

    def inputs(self, role: str) -> list[str]:
        """The headers that a column is read or worked out from."""
        if role in self._derived:
            return [*self._derived[role].inputs.values()]
        return [self.headers[role]] if role in self.headers else []

    def has(self, role: str) -> bool:
        return bool(self.inputs(role)) or (role in self._derived and self._expression(role).upper() != "NULL")

    def is_known(self, role: str) -> bool:
        """Whether `texts` are the column's values. Otherwise they only tell apart lines that differ in its inputs."""
        forms = (_DAY_AND_TIME, _PERCENT, re.compile(_NAME))
        is_simple = (
            role in self._derived and self.inputs(role) and any(f.fullmatch(self._expression(role)) for f in forms)
        )
        return role in self.headers or bool(is_simple)

    def _expression(self, role: str) -> str:
        return self.feed.derive[self.names[role]].strip()

    def _texts(self, role: str) -> list[str]:
        listed = {*map(match_key, self.feed.order_columns)}
        ours = {name for key in listed for name in self.feed.ours_spelt(key)}
        columns = [self.sample.values(header) for header in self.inputs(role) or [""]]
        if role != "invoice_id" and self.inputs(role):
            keys = map(match_key, self.inputs(role))
            columns = [self._filled(c) if key in listed else c for key, c in zip(keys, columns, strict=True)]
        texts = columns[0] if len(columns) == 1 else [" ".join(parts).strip() for parts in zip(*columns, strict=True)]
        if role in self._derived and _PERCENT.fullmatch(self._expression(role)):
            texts = [text if text.upper() in NOTHING or is_percentage(text) else f"{text}%" for text in texts]
        return self._filled(texts) if role != "invoice_id" and self.names.get(role) in ours else texts

    def _filled(self, texts: list[str]) -> list[str]:
        invoices = self.ids("invoice_id")
        above = {invoice: text for invoice, text in zip(invoices[::-1], texts[::-1], strict=True) if text}
        filled = []
        for invoice, text in zip(invoices, texts, strict=True):
            above[invoice] = text or (above.get(invoice, "") if invoice else "")
            filled.append(above[invoice])
        return filled

    def _ids(self, role: str) -> list[str]:
        is_optional = role not in ("invoice_id", "product_id", "log_id")
        read = {text: as_id(text) for text in {*self.texts(role)}}
        read |= {text: "" for text, id_ in read.items() if is_optional and id_ in NOTHING}
        return [read[text] for text in self.texts(role)]

    def read_numbers(self, texts: Sequence[str]) -> list[Number]:
        """A percentage is read as its fraction."""

        def read(text: str) -> Number:
            digits = rewrite(text, [(AS_A_FRACTION[0], "")])
            value = number_or_fault(digits, self.feed.decimal, self.feed.currency, self.sample.separator)
            return value / 100 if digits != text and isinstance(value, Decimal) else value

        values = {text: read(text) for text in {*texts}}
        return [values[text] for text in texts]

    def _numbers(self, role: str) -> list[Number]:
        """All None for a column that is not known."""
        if not self.is_known(role):
            return [None] * len(self.places)
        texts = self.texts(role)
        # A discount that the export does not know is not the same as none.
        needs_a_value = role in (*AMOUNTS, "discount_rate") and role != "unit_price"
        takes_percentages = role in ("discount", "discount_rate", "tax_rate") or role in self._derived
        faulty = {
            text
            for text in {*texts}
            if (needs_a_value and text.upper() in UNKNOWN_WORDS) or (is_percentage(text) and not takes_percentages)
        }
        values = zip(texts, self.read_numbers(texts), strict=True)
        return ["invalid" if text in faulty else value for text, value in values]

    def number(self, role: str, place: int) -> Decimal | None:
        value = self.numbers(role)[place]
        return value if isinstance(value, Decimal) else None

    def size(self, role: str, place: int) -> Decimal:
        """Without its sign, and zero where there is none."""
        return abs(self.number(role, place) or Decimal(0))

    def _times(self, role: str) -> list[Time]:
        """By the shop's wall clock. All None for a column that is not known."""
        if not self.is_known(role):
            return [None] * len(self.places)
        feed, zone = self.feed, ZoneInfo(self.feed.timezone)

        def read(text: str) -> Time:
            time = time_or_fault(text, feed.date_order, feed.date_format, feed.kind == "pos")
            return time.astimezone(zone).replace(tzinfo=None) if isinstance(time, datetime) and time.tzinfo else time

        values = {text: read(text) for text in {*self.texts(role)}}
        return [values[text] for text in self.texts(role)]

    def written(self, roles: Iterable[str]) -> list[str]:
        """The different values of these columns, or of their inputs. An expression may read a date in its own way."""
        texts: list[str] = []
        for role in filter(self.has, roles):
            if self.is_known(role):
                texts += self.texts(role)
            elif "try_to_timestamp" not in self._derived[role].sql:
                texts += self.sample.distinct(self.inputs(role))
        return [text for text in dict.fromkeys(texts) if text]

    @cached_property
    def is_cancellation(self) -> list[bool]:
        fits = re.compile(self.feed.return_pattern, re.IGNORECASE).search
        return [bool(fits(invoice)) for invoice in self.ids("invoice_id")]

    def gross(self, place: int) -> Decimal | None:
        quantity, price = self.number("quantity", place), self.number("unit_price", place)
        return None if quantity is None or price is None else quantity * price

    def worth(self, place: int) -> Decimal:
        """Before discounts, if the line has a price."""
        return abs(self.gross(place) or self.size("amount", place))

    def where(self, test: Callable[[int], object]) -> list[int]:
        return [*filter(test, self.places)]

    def is_personal(self, role: str) -> bool:
        return not {*map(match_key, self.inputs(role))}.isdisjoint(map(match_key, self.feed.personal_columns))

    def example(self, role: str, places: Sequence[int]) -> str:
        """To follow a noun in a finding."""
        text = next(filter(None, (self.texts(role)[place] for place in places)), "")
        return f", such as `{text[:40]}`," if text and not self.is_personal(role) else ""

    def counted(self, places: Sequence[int]) -> str:
        """Such as `3 lines worth 12.50, from line 7`. The worth is before discounts."""
        worth = sum(map(self.worth, places))
        first = self.sample.line_numbers[min(places)]
        if len(places) == 1:
            return f"line {first:,}" + f", worth {worth:,.2f}" * bool(worth)
        return f"{len(places):,} lines" + f" worth {worth:,.2f}" * bool(worth) + f", the first at line {first:,}"
