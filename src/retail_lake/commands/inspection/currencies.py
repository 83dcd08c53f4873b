"""Whether a sample's amounts are in the currency that its feed would take them to be, and have rates."""

import re
from collections.abc import Iterator
from datetime import date, datetime

from retail_lake.commands.inspection.advice import Advice
from retail_lake.commands.inspection.lines import AMOUNTS, Lines
from retail_lake.commands.inspection.names import currency_in
from retail_lake.config import Settings
from retail_lake.config.rates import read_rates
from retail_lake.lakehouse.errors import LakeError
from retail_lake.notation.currencies import CURRENCIES_OF
from retail_lake.notation.numbers import foreign_signs
from retail_lake.notation.text import EMPTY_WORDS

# Signs that several widely used currencies share.
SHARED_SIGNS = "$\uff04¥\uffe5₨﷼"


def about_signs(lines: Lines) -> Iterator[Advice]:
    """Where signs differ, no setting fits them all, and the lines are reported as rejects."""
    examples = {sign: text for text in reversed(lines.written(AMOUNTS)) for sign in foreign_signs(text, currency="")}
    if len(examples) == 1 and not any(lines.texts("currency")):
        [(sign, example)] = examples.items()
        if (codes := CURRENCIES_OF.get(sign)) and lines.feed.currency not in codes:
            finding = f"`{example}` is not in {lines.feed.currency}, and a sign does not set the currency."
            yield Advice(finding, "currency", codes[0], is_open=sign in SHARED_SIGNS)


def about_headers(lines: Lines) -> Iterator[Advice]:
    headers = [lines.headers[role] for role in (*AMOUNTS, "unit_cost") if role in lines.headers]
    examples = {code: header for header in reversed(headers) if (code := currency_in(header))}
    if len(examples) == 1 and lines.feed.currency not in examples and not lines.has("currency"):
        [(code, header)] = examples.items()
        yield Advice(f"`{header}` says that its amounts are in {code}.", "currency", code)
    elif examples and ({*examples} != {lines.feed.currency} or lines.has("currency")):
        yield Advice(f"`{headers[0]}` names a currency, which is not read. See that each row's amounts are all in one.")


def _currencies(lines: Lines) -> list[str]:
    texts = lines.texts("currency") if lines.is_known("currency") else [""] * len(lines.places)
    return [lines.feed.currency if text.upper() in EMPTY_WORDS else text.upper() for text in texts]


def about_rejects(lines: Lines, settings: Settings) -> Iterator[Advice]:
    if lines.has("currency") and not lines.is_known("currency"):
        return
    currencies = _currencies(lines)
    codes = {code for code in {*currencies} if re.fullmatch("[A-Z]{3}", code)}
    if uncoded := lines.where(lambda place: currencies[place] not in codes):
        example = lines.example("currency", uncoded)
        yield Advice(f"A currency that is no three-letter code{example} would reject {lines.counted(uncoded)}.")
    for role in filter(lines.has, AMOUNTS):
        pairs = [*zip(lines.texts(role), currencies, strict=True)]
        foreign = {(text, code) for text, code in {*pairs} if code in codes and foreign_signs(text, code)}
        if signed := [place for place, pair in enumerate(pairs) if pair in foreign]:
            yield Advice(f"Another currency's sign{lines.example(role, signed)} would reject {lines.counted(signed)}.")
    if foreign_codes := codes - {settings.currency}:
        yield from _about_rates(lines, settings, currencies, foreign_codes)


def _about_rates(lines: Lines, settings: Settings, currencies: list[str], codes: set[str]) -> Iterator[Advice]:
    try:
        first_days = dict(sorted(read_rates(settings) or (), reverse=True))
    except LakeError as error:
        yield Advice(f"It needs exchange rates, and their file would be refused: {error}.")
        return
    days = [time.date() if isinstance(time, datetime) else date.max for time in lines.times("sold_at")]
    unrated = [
        place
        for place, code in enumerate(currencies)
        if code in codes and (code not in first_days or days[place] < first_days[code])
    ]
    if unrated:
        lacking = ", ".join(sorted({currencies[place] for place in unrated})[:20])
        yield Advice(
            f"Having no rate from {lacking} to {settings.currency} would reject {lines.counted(unrated)}. "
            "Add rates to the `fx_rates` file, or set the lake's own `currency`."
        )
