"""Ids and free text."""

from collections.abc import Iterable

from retail_lake.lakehouse.sql import literal
from retail_lake.notation.ids import UNDRESSING
from retail_lake.notation.text import CELL_ERRORS, FULL_WIDTH, NARROW, NOTHING, SPACES
from retail_lake.silver.values.layers import Reading, rewritten

NO_TEXT = "CAST(NULL AS STRING)"
_IS_FULL_WIDTH = f"[{FULL_WIDTH[0]}{FULL_WIDTH[1]}-{FULL_WIDTH[-1]}]"


def listed(words: Iterable[str]) -> str:
    return f"({', '.join(map(literal, words))})"


def trimmed(value: str) -> str:
    """Every reading starts from this."""
    return f"btrim({value}, {literal(SPACES)})"


def narrowed(value: str) -> str:
    """With full-width letters, digits and marks as ordinary ones."""
    return f"IF({value} RLIKE '{_IS_FULL_WIDTH}', translate({value}, '{FULL_WIDTH}', {literal(NARROW)}), {value})"


def says_nothing(value: str, words: Iterable[str] = NOTHING) -> str:
    """Whether a value is blank, or one of the words that exports put in an empty cell."""
    return f"({value} IS NULL OR upper({value}) IN {listed(words)})"


def identifier(value: str) -> str:
    """Upper case with leading zeros kept, without what spreadsheets add, and null for a spreadsheet's error."""
    undressed = rewritten(narrowed(value), *UNDRESSING)
    may_be_dressed = literal(f"^(?:[0-9]+[^0-9A-Za-z]|[='])|{_IS_FULL_WIDTH}")
    return f"""upper(CASE
        WHEN {value} IN {listed(["", *CELL_ERRORS])} THEN NULL
        WHEN {value} RLIKE {may_be_dressed} THEN {undressed}
        ELSE {value}
    END)"""


def texts(*columns: str) -> Reading:
    return Reading(columns, [{"@": f"IF(@ IN {listed(['', *CELL_ERRORS])}, NULL, {narrowed('@')})"}])


def ids(*columns: str) -> Reading:
    return Reading(columns, [{"@": identifier("@")}])


def optional_ids(*columns: str) -> Reading:
    """`NA` is no customer, though it may well be a product's code."""
    return Reading(columns, [{"@": identifier("@")}, {"@": f"IF(@ IN {listed(NOTHING)}, NULL, @)"}])


def is_damaged(*columns: str) -> str:
    """A spreadsheet writes a long number as 5.36E+11 or 5.36E11, which many different ids would share."""
    pattern = "'^[0-9]([.,][0-9]+E[+]?|E[+])[0-9]+$'"
    return " OR ".join(f"(contains({column}, 'E') AND {column} RLIKE {pattern})" for column in columns)
