"""The settings that a sample's dates and numbers need."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from retail_lake.commands.inspection.advice import Advice
from retail_lake.commands.inspection.lines import DATES, NUMBERS, Lines, number_or_fault, time_or_fault

# In the order in which they are tried, since digits that spell a time would also pass for an epoch.
DATE_FORMATS = {
    "yyyyMMddHHmmss": "a date and time with nothing between their parts",
    "yyyyMMddHHmm": "a date and time with nothing between their parts",
    "epoch": "a count of seconds or milliseconds since 1970",
    "excel": "a spreadsheet's number for a date",
}


def first_like(pattern: str, values: Iterable[str]) -> str | None:
    return next(filter(re.compile(pattern).search, values), None)


def _is_read(text: str, date_order: str | None = None, date_format: str | None = None) -> bool:
    return isinstance(time_or_fault(text, date_order, date_format), datetime)


def about_date_format(lines: Lines) -> Iterator[Advice]:
    written = lines.written(filter(lines.is_known, DATES))
    unread = [text for text in written if time_or_fault(text, None) == "invalid" and not _is_read(text, "dmy")][:1000]
    for date_format, meaning in DATE_FORMATS.items() if not lines.feed.date_format else ():
        read = [text for text in unread if _is_read(text, None, date_format)]
        if 2 * len(read) > len(unread):
            finding = (
                f"`{read[0]}` looks like {meaning}, and would be {time_or_fault(read[0], None, date_format):%Y-%m-%d}."
            )
            # A few among ordinary dates may as well be slips.
            yield Advice(finding, "date_format", date_format, is_open=2 * len(read) < min(len(written), 1000))
            return


def about_date_order(lines: Lines) -> Iterator[Advice]:
    feed = lines.feed
    numeric = [text for text in lines.written(DATES) if time_or_fault(text, None, feed.date_format) == "ambiguous"]
    # For each order, a date that only it can read.
    only = {
        order: example
        for order, other in (("dmy", "mdy"), ("mdy", "dmy"))
        if (example := next((text for text in numeric if _is_read(text, order) and not _is_read(text, other)), None))
    }
    is_tills_own = feed.kind == "pos" and all(time_or_fault(t, None, is_till=True) != "ambiguous" for t in numeric)
    assumed = feed.date_order or ("dmy" if is_tills_own else None)
    if len(only) == 2:
        yield Advice(f"It has both `{only['dmy']}` and `{only['mdy']}`: no one order reads them. Export it again.")
    elif only and assumed not in only:
        [(order, example)] = only.items()
        first = "day" if order == "dmy" else "month"
        yield Advice(f"Dates need `date_order`, and `{example}` has the {first} first.", "date_order", order)
    elif numeric and not assumed:
        finding = f"`{numeric[0]}` may have the day first (dmy) or the month (mdy), and no date here settles it."
        yield Advice(finding, "date_order", "dmy", is_open=True)


def about_timezone(lines: Lines) -> Iterator[Advice]:
    feed = lines.feed
    for text in lines.written(DATES) if feed.timezone == "UTC" else ():
        if isinstance(time := time_or_fault(text, feed.date_order, feed.date_format), datetime) and time.tzinfo:
            finding = f"Times such as `{text}` are moved to UTC. Name the shop's zone, or some fall in the wrong month."
            yield Advice(finding, "timezone", "Europe/London", is_open=True)
            return


def about_decimal_mark(lines: Lines) -> Iterator[Advice]:
    feed, values = lines.feed, lines.written(NUMBERS)
    doubtful = [
        text for text in values if number_or_fault(text, None, feed.currency, lines.sample.separator) == "ambiguous"
    ]
    if doubtful and not feed.decimal:
        shown = {mark: found for mark in ".," if (found := first_like(rf"\d[{mark}](\d\d?|\d{{4,}})\D*$", values))}
        finding = f"`{doubtful[0]}` may have three decimals or be in the thousands"
        if len(shown) == 1:
            [(mark, example)] = shown.items()
            yield Advice(f"{finding}; `{example}` shows the decimal mark.", "decimal", mark)
        else:
            yield Advice(f"{finding}, and no number here settles it.", "decimal", ".", is_open=True)
