"""A feed's `join` setting: looking each row up in a table feed."""

from collections.abc import Collection, Mapping
from typing import Any

from pydantic import Field, field_validator

from retail_lake.config.model import Model
from retail_lake.expressions import joined_key
from retail_lake.intake.formats.headers import match_key


class Join(Model):
    using: tuple[str, ...] = Field(min_length=1)
    optional: bool = False

    @field_validator("using", mode="before")
    @classmethod
    def _one_or_a_list(cls, given: Any) -> Any:
        return [given] if isinstance(given, str | int) else given


def split(name: str, joins: Collection[str]) -> tuple[str | None, str]:
    """The join that `orders.Order Date` names, and its header. Any other name is the file's own, dots and all."""
    join, _, header = name.partition(".")
    if not header or join.strip().lower() not in joins:
        return None, name
    return join.strip().lower(), header.strip('`" ')


def key_of(name: str, joins: Collection[str]) -> str:
    """What an expression's `inputs` would call it."""
    join, header = split(name, joins)
    return joined_key(join, header) if join else match_key(header)


def with_joined_columns_derived(given: Any) -> Any:
    """Intake reads `columns` from the file, so those that name a join become expressions."""
    if not isinstance(given, Mapping):
        return given
    joins, columns, derive = (given.get(name) or {} for name in ("join", "columns", "derive"))
    if not (joins and all(isinstance(pairs, Mapping) for pairs in (joins, columns, derive))):
        return given
    named = {ours: split(str(theirs), joins) for ours, theirs in columns.items() if ours not in derive}
    moved = {ours: f"`{join}`.`{header.replace('`', '')}`" for ours, (join, header) in named.items() if join}
    return {**given, "columns": {k: v for k, v in columns.items() if k not in moved}, "derive": {**derive, **moved}}
