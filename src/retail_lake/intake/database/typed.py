"""Holding a database's columns to a fixed Arrow schema. Nothing is converted that could lose a value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

import pyarrow as pa

from retail_lake.lakehouse.errors import LakeError

REMEDY = "Put it back, or change the schema that is exported."


@dataclass(frozen=True)
class _Kind:
    is_ours: Callable[[pa.DataType], bool]
    # SQLAlchemy's names for the types that such a column may be declared with.
    declared: tuple[str, ...]
    value: type
    # What drivers also return for it. SQLite has no times, decimals or booleans.
    converted: Mapping[type, Callable[[Any], object]] = field(default_factory=dict)


_KINDS = (
    _Kind(pa.types.is_integer, ("Integer",), int),
    _Kind(pa.types.is_floating, ("Float", "Numeric"), float, {Decimal: float, int: float}),
    _Kind(pa.types.is_decimal, ("Numeric",), Decimal, {int: Decimal, float: lambda number: Decimal(repr(number))}),
    _Kind(pa.types.is_string, ("String", "Uuid"), str, {UUID: str}),
    _Kind(pa.types.is_boolean, ("Boolean",), bool, {int: {0: False, 1: True}.__getitem__}),
    _Kind(pa.types.is_timestamp, ("DateTime",), datetime, {str: datetime.fromisoformat}),
    _Kind(pa.types.is_date, ("Date",), date, {str: date.fromisoformat}),
)


def _kind(table: str, column: pa.Field) -> _Kind:
    if found := next((kind for kind in _KINDS if kind.is_ours(column.type)), None):
        return found
    raise LakeError(f"{table}.{column.name} cannot be exported as {column.type}. Use a number, text, time or boolean.")


def check_columns(table: str, schema: pa.Schema, declared: Mapping[str, object]) -> None:
    if missing := [name for name in schema.names if name not in declared]:
        raise LakeError(f"The table {table} has no column {', '.join(missing)}. {REMEDY}")
    for column in schema:
        families = {family.__name__ for family in type(declared[column.name]).__mro__}
        # A type that SQLAlchemy does not know is judged by its values alone.
        if families.isdisjoint(("NullType", *_kind(table, column).declared)):
            raise LakeError(
                f"{table}.{column.name} is {declared[column.name]} in the database, not {column.type}. {REMEDY}"
            )


def typed(table: str, column: pa.Field, values: Sequence[object]) -> pa.Array:
    """A time with no zone is taken as UTC. Errors quote no value, since any may be private."""
    kind, where = _kind(table, column), f"{table}.{column.name}"
    others = set(map(type, values)) - {kind.value, type(None)}
    if strange := sorted(other.__name__ for other in others - kind.converted.keys()):
        raise LakeError(f"{where} holds a value of type {strange[0]}, not {column.type}. Correct it in the database.")
    try:
        if others:
            values = [kind.converted[type(value)](value) if type(value) in others else value for value in values]
        array = pa.array(values, column.type)
    except (ValueError, OverflowError, KeyError):
        raise LakeError(f"{where} holds a value that is no {column.type}. Correct it in the database.") from None
    if array.null_count and not column.nullable:
        raise LakeError(f"{where} holds a null, which it may not. Correct it in the database.")
    return array
