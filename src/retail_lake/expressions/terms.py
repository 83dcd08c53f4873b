"""The parts of an expression. Text is never null: a blank cell is ''. A blank number is null."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from retail_lake.intake.formats.headers import match_key

Kind = Literal["text", "number", "condition"]
# Narrow enough that a product or a quotient is exact on both engines before it is rounded.
NUMBER = "DECIMAL(18,6)"
TIME = "yyyy-MM-dd HH:mm:ss"
Type = Literal["text", "number", "time", "boolean"]


def name_for(text: str) -> str:
    return "_x" + hashlib.sha256(text.encode()).hexdigest()[:12]


def joined_key(join: str, header: str) -> str:
    """Stands where a file's own column has its match key, which never has a dot."""
    return f"{join.lower()}.{match_key(header)}"


def input_name(key: str) -> str:
    return name_for(f"column {key}")


@dataclass(frozen=True)
class Step:
    """A column that an expression needs. A `number` is text to be read as one, and gains `<name>_fault`.

    A `sum` is an aggregate over the lines of an invoice in one delivery.
    """

    kind: Literal["number", "sum"]
    sql: str
    # Above that of every step that `sql` names.
    depth: int


@dataclass(frozen=True)
class Term:
    sql: str
    # None for NULL, which suits any kind.
    kind: Kind | None
    fails: str | None = None
    depth: int = 0
    is_column: bool = False
    # Text in the form of `TIME`, which is null for a blank.
    is_time: bool = False


def any_of(*conditions: str | None) -> str | None:
    return " OR ".join(f"({condition})" for condition in dict.fromkeys(conditions) if condition) or None


def made_of(sql: str, kind: Kind, *parts: Term, fails: str | None = None) -> Term:
    """It fails where any of `parts` does."""
    return Term(sql, kind, any_of(*(part.fails for part in parts), fails), max((p.depth for p in parts), default=0))


def calculated(sql: str, *parts: Term) -> Term:
    """A number that is null for no blank part has overflowed, or been divided by zero."""
    value = f"try_cast(round({sql}, 6) AS {NUMBER})"
    is_lost = " AND ".join([*(f"{part.sql} IS NOT NULL" for part in parts), f"{value} IS NULL"])
    return made_of(value, "number", *parts, fails=is_lost)


def of_a_typed_column(name: str, type_: Type) -> Term:
    if type_ == "number":
        return calculated(name, Term(name, "number"))
    if type_ == "time":
        return Term(f"date_format(CAST({name} AS TIMESTAMP), '{TIME}')", "text", is_time=True)
    if type_ == "boolean":
        return Term(f"coalesce({name}, false)", "condition")
    return Term(f"coalesce(CAST({name} AS STRING), '')", "text", is_column=True)


def chosen(branches: list[tuple[Term, Term]], otherwise: Term, kind: Kind) -> Term:
    """CASE, which fails only where the part that it reaches does."""
    parts = [otherwise, *(part for branch in branches for part in branch)]
    sql = " ".join(f"WHEN {test.sql} THEN {value.sql}" for test, value in branches)
    reached = " ".join(
        f"WHEN {test.fails or 'false'} THEN true WHEN {test.sql} THEN {value.fails or 'false'}"
        for test, value in branches
    )
    fails = f"CASE {reached} ELSE {otherwise.fails or 'false'} END" if any(part.fails for part in parts) else None
    return Term(f"(CASE {sql} ELSE {otherwise.sql} END)", kind, fails, max(part.depth for part in parts))
