"""Putting a query together with the definitions that it names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import cast

import sqlglot
from sqlglot import exp

from retail_lake.config import Settings
from retail_lake.kpis.catalogue import Shape, definitions
from retail_lake.kpis.filters import Filters

# What the SQL files may call besides the engines' own functions. The arguments are $a, $b and $c.
FUNCTIONS = {
    "ratio": "CAST($a AS DOUBLE) / nullif(CAST($b AS DOUBLE), 0)",
    # DuckDB divides decimals as floats. Whole numbers with one spare digit round exactly, and alike on both engines.
    "money_per": (
        "CAST(round(CAST(CAST($a * 100000 AS HUGEINT) // nullif($b, 0) AS DECIMAL(28, 0)) * 0.00001, 4)"
        " AS DECIMAL(28, 4))"
    ),
    # Of $c things in order, $b ties end at the $a-th. In which fifth, from 1 to 5, is their middle?
    "fifth": "CAST(1 + (5 * (2 * $a - $b)) // (2 * $c) AS INT)",
}


@dataclass(frozen=True)
class Statement:
    sql: str
    parameters: frozenset[str]


def parameters_for(settings: Settings, filters: Filters) -> dict[str, object]:
    calendar, ordering = settings.calendar, settings.ordering
    return {
        **filters.parameters,
        "promise_days": settings.delivery_promise_days,
        "currency": settings.currency,
        "year_is_calendar_year": (calendar.pattern, calendar.first_month) == ("months", 1),
        **ordering.model_dump(),
        "safety_factor": ordering.safety_factor,
    }


@cache
def _parsed(sql: str) -> exp.Query:
    query = cast(exp.Query, sqlglot.parse_one(sql, read="duckdb"))
    # The innermost first, so that one call may be the argument of another.
    for call in reversed(list(query.find_all(exp.Anonymous))):
        if body := FUNCTIONS.get(call.name.lower()):
            arguments = dict(zip("abc", map(exp.paren, call.expressions), strict=False))
            call.replace(exp.paren(exp.replace_placeholders(sqlglot.parse_one(body, read="duckdb"), **arguments)))
    return query


def _expanded(sql: str, known: Mapping[str, str]) -> exp.Query:
    # As subqueries: DuckDB stores a CTE that is named twice, and all of a fact table would be copied.
    query = _parsed(sql).copy()
    for table in list(query.find_all(exp.Table)):
        if not table.db and table.name in known:
            alias = exp.TableAlias(this=exp.to_identifier(table.alias_or_name))
            table.replace(exp.Subquery(this=_expanded(known[table.name], known), alias=alias))
    return query


def _with_parts_named(sql: str, known: Mapping[str, str]) -> exp.Query:
    """Each definition is written once, in a WITH, after those that it names."""
    parts: dict[str, exp.Query] = {}

    def noting_parts(text: str) -> exp.Query:
        query = _parsed(text).copy()
        for table in query.find_all(exp.Table):
            if not table.db and table.name in known.keys() - parts.keys():
                parts[table.name] = noting_parts(known[table.name])
        return query

    query = noting_parts(sql)
    named = [exp.CTE(this=part, alias=exp.TableAlias(this=exp.to_identifier(name))) for name, part in parts.items()]
    if named:
        query.set("with_", exp.With(expressions=[*named, *query.ctes]))
    return query


def _without(query: exp.Query, unused: frozenset[str]) -> exp.Query:
    """`$region IS NULL OR ...` becomes true, since an engine would still plan the join in it."""
    for either in list(query.find_all(exp.Or)):
        if (
            isinstance(test := either.left, exp.Is)
            and isinstance(test.this, exp.Placeholder)
            and test.this.name in unused
        ):
            either.replace(exp.true())
    return query


@lru_cache(maxsize=512)
def statement(sql: str, shape: Shape, held: frozenset[str], unused: frozenset[str] = frozenset()) -> Statement:
    """`sql` with its definitions written out, but for those that the reader holds as tables."""
    known = {name: text for name, text in definitions(shape).items() if name not in held}
    query = _without(_expanded(sql, known), unused)
    names = frozenset(placeholder.name for placeholder in query.find_all(exp.Placeholder))
    return Statement(query.sql(dialect="duckdb", comments=False, copy=False), names)


def view_sql(name: str, settings: Settings, shape: Shape, *, to_store: bool = False) -> str:
    """A view's query, in DuckDB's dialect, over tables alone and with no parameters.

    One `to_store` is kept short, since a local Spark's catalog takes no view of over 32,700 characters.
    """
    known, values = definitions(shape), parameters_for(settings, Filters())
    query = _without((_with_parts_named if to_store else _expanded)(known[name], known), Filters().unused_lookups)
    for placeholder in list(query.find_all(exp.Placeholder)):
        placeholder.replace(exp.convert(values[placeholder.name]))
    return query.sql(dialect="duckdb", comments=False, copy=False)
