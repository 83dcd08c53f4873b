"""The columns of a table feed, by their `types`."""

from collections.abc import Sequence
from dataclasses import replace

from retail_lake.config import Feed
from retail_lake.config.table_feeds import ColumnType
from retail_lake.lakehouse.sql import literal
from retail_lake.notation.currencies import signs_of
from retail_lake.silver.values.layers import Reading, rewritten
from retail_lake.silver.values.numbers import amounts, are_foreign, as_fraction, signs_in
from retail_lake.silver.values.text import NO_TEXT, ids, says_nothing, texts
from retail_lake.silver.values.times import times

OWN_NUMBER = "DECIMAL(22,8)"
STORED = {"text": "VARCHAR", "number": OWN_NUMBER, "date": "DATE", "timestamp": "TIMESTAMP", "boolean": "BOOLEAN"}


def flags(*columns: str) -> Reading:
    value = """CASE
        WHEN lower(@) IN ('true', 't', 'yes', 'y', '1', '-1') THEN true
        WHEN lower(@) IN ('false', 'f', 'no', 'n', '0') THEN false
    END"""
    fault = f"IF({says_nothing('@')} OR {value} IS NOT NULL, NULL, 'invalid')"
    return Reading(columns, [{"@": value, "@_fault": fault}], {"@": "CAST(NULL AS BOOLEAN)", "@_fault": NO_TEXT})


def days(feed: Feed, *columns: str) -> Reading:
    reading, day = times(feed, *columns), {"@": "CAST(@ AS DATE)"}
    return Reading(columns, [*reading.steps, day], {**reading.when_absent, "@": "CAST(NULL AS DATE)"})


def _numbers(feed: Feed, *columns: str) -> Reading:
    """Another currency's sign would be lost, so such a value is not read."""
    reading, is_foreign = (
        amounts(feed, *columns, kind=OWN_NUMBER),
        are_foreign(signs_in("@"), literal(signs_of(feed.currency))),
    )
    return replace(reading, steps=[{"@": f"IF({is_foreign}, 'foreign', {as_fraction('@')})"}, *reading.steps])


def typed(feed: Feed, kind: ColumnType, columns: Sequence[str], *, is_key: bool = False) -> Reading:
    """All but text gain a `<column>_fault`, which counts only where the value is null."""
    if kind == "text":
        return ids(*columns) if is_key else texts(*columns)
    return (
        flags(*columns)
        if kind == "boolean"
        else {"number": _numbers, "date": days, "timestamp": times}[kind](feed, *columns)
    )


def as_text(value: str, kind: ColumnType) -> str:
    """SQL for a value as text that is the same on any engine, and that any feed reads back as that value."""
    text = f"CAST({value} AS STRING)"
    if kind == "number":
        # Spark writes a small decimal with an exponent, and three decimals could be taken for thousands.
        small = f"concat(IF({value} < 0, '-', ''), '0', substr(CAST(abs({value}) + 1 AS STRING), 2))"
        tidied = ("([.][0-9]*[1-9])0+$|[.]0+$", "$1"), ("([.][0-9]{3})$", "$1#"), ("#", "0")
        return rewritten(f"IF(abs({value}) < 1, {small}, {text})", *tidied)
    return f"date_format({value}, 'yyyy-MM-dd HH:mm:ss')" if kind == "timestamp" else text
