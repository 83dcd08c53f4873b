"""Turns a table with periods across the top into one with a row for each amount."""

from dataclasses import replace

from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.headers import BLANKS, Header, chosen_spellings, fields_when_turned, match_key
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.source import Source

_FIRST_OF_A_MONTH = ("-01", "-01 00:00:00")


def _headings(header: Header) -> dict[int, str]:
    """A spreadsheet keeps `Feb 2026` as the first of February."""
    are_months = all(len(text) >= 10 and text[7:] in _FIRST_OF_A_MONTH for text in header.across.values())
    return {position: text[:7] if are_months else text for position, text in header.across.items()}


def _turned(header: Header, source: Source) -> Header:
    added = fields_when_turned(source)
    places = {match_key(name): len(header.fields) + place for place, name in enumerate(added)}
    columns = {name: places[key] for name, key in chosen_spellings(header.fields, source).items() if key in places}
    return replace(header, fields=(*header.fields, *added), columns=header.columns | columns, across={})


def with_periods_down(rows: Rows, source: Source) -> Rows:
    """A blank cell gives no row. A line that is faulty, or has no amount, gives one, so that it is accounted for."""
    if not rows.header.across:
        return rows
    headings, width = _headings(rows.header), len(rows.header.fields)
    cells = {position: [text or "" for text in rows.values[position].to_pylist()] for position in headings}
    taken: list[tuple[int, str, str]] = []
    for index in range(len(rows)):
        filled = [(index, headings[at], texts[index]) for at, texts in cells.items() if texts[index].strip(BLANKS)]
        taken += filled if filled and index not in rows.faults else [(index, "", "")]
    indices, periods, amounts = zip(*taken, strict=True)
    picked, place_of = arrays.integers(indices), {index: place for place, index in enumerate(indices)}
    values = {at: column.take(picked) for at, column in rows.values.items() if at not in headings}
    return Rows(
        _turned(rows.header, source),
        rows.separator,
        values | {width: arrays.strings(periods), width + 1: arrays.strings(amounts)},
        rows.lines.take(picked),
        {place_of[index]: fault for index, fault in rows.faults.items()},
        {place_of[index]: text for index, text in rows.raw.items()},
    )
