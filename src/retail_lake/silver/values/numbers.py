"""The rules for numbers, as SQL."""

from collections.abc import Iterable
from dataclasses import replace

from retail_lake.config import Feed
from retail_lake.lakehouse.sql import literal
from retail_lake.notation import numbers as rules
from retail_lake.notation.currencies import CURRENCIES_OF, SIGNS, signs_of
from retail_lake.notation.text import EMPTY_WORDS, NOTHING
from retail_lake.silver.values.layers import Reading, rewritten
from retail_lake.silver.values.text import NO_TEXT, narrowed, says_nothing

NUMBER = "DECIMAL(18,4)"
NO_NUMBER = f"CAST(NULL AS {NUMBER})"
# A third off a large amount needs more than four places.
SHARE = "DECIMAL(18,8)"


def rounded(sql: str) -> str:
    """To four places, half away from zero; null if too large."""
    return f"try_cast(round({sql}, 4) AS {NUMBER})"


def as_fraction(value: str) -> str:
    """Text such as `10%` as text that reads as 0.1. Any other stays as it is."""
    return rewritten(value, rules.AS_A_FRACTION)


def numbers(feed: Feed, *columns: str, kind: str = NUMBER, blanks: Iterable[str] = NOTHING) -> Reading:
    """Decimals. `<column>_fault` is `invalid`, `ambiguous` or `too_large` where there was text and is no value."""
    has_points = "false" if feed.decimal else "_separator = ','"
    scientific = f"CAST(try_cast(CAST(replace(@, ',', '.') AS DOUBLE) AS {kind}) AS STRING)"
    typed = f"translate({narrowed('@')}, {literal(rules.TYPOGRAPHIC)}, {literal(rules.TYPED)})"
    faults = "('invalid', 'ambiguous', 'too_large')"
    digits = f"""CASE
        WHEN @ RLIKE {literal(rules.PLAIN)} THEN @
        WHEN {says_nothing("@", blanks)} THEN NULL
        WHEN {has_points} AND @ RLIKE {literal(rules.THREE_DECIMALS)} THEN replace(@, {literal("'")}, '')
        WHEN @ RLIKE {literal(rules.SCIENTIFIC)} THEN coalesce({scientific}, 'too_large')
        ELSE {rewritten(typed, *rules.rewrites(feed.decimal, feed.currency))}
    END"""
    number = {"@": f"try_cast(IF(@ IN {faults}, NULL, @) AS {kind})", "@_fault": f"IF(@ IN {faults}, @, NULL)"}
    return Reading(columns, [{"@": digits}, number], when_absent={"@": f"CAST(NULL AS {kind})", "@_fault": NO_TEXT})


def amounts(feed: Feed, *columns: str, kind: str = NUMBER) -> Reading:
    """For money that a row may well lack. `?` or `#N/A` says that there is some, so it is a fault and not a blank."""
    return numbers(feed, *columns, kind=kind, blanks=EMPTY_WORDS)


def costs(feed: Feed, *columns: str) -> Reading:
    """A negative cost is a bad value like any other."""
    reading = numbers(feed, *columns)
    digits, number = reading.steps
    unless_negative = {
        "@": f"IF(startswith(@, '-'), NULL, {number['@']})",
        "@_fault": f"IF(startswith(@, '-'), 'invalid', {number['@_fault']})",
    }
    return replace(reading, steps=[digits, unless_negative])


def signs_in(*values: str) -> str:
    """The currency signs in some amounts, while they are still text."""
    text = f"concat_ws('', {', '.join(values)})"
    return f"IF({text} RLIKE {literal(f'[{SIGNS}]|Rs')}, {rewritten(text, *rules.ONLY_SIGNS)}, '')"


def signs_by_currency(currency: str) -> str:
    """The signs that each row's currency uses."""
    codes = sorted({code for codes in CURRENCIES_OF.values() for code in codes})
    table = literal(" ".join(code + signs_of(code) for code in codes))
    return f"split_part(split_part({table}, {currency}, 2), ' ', 1)"


def are_foreign(signs: str, own_signs: str) -> str:
    return f"IF({signs} = '', false, translate({signs}, concat(' ', {own_signs}), '') != '')"
