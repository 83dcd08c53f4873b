"""A feed of the kind `table`, whose columns come from the settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from retail_lake.config.kinds import Kind
from retail_lake.expressions import input_name
from retail_lake.intake.formats.extras import plain_name
from retail_lake.intake.formats.headers import match_key

ColumnType = Literal["text", "number", "date", "timestamp", "boolean"]


@dataclass(frozen=True)
class OwnColumn:
    # As the settings spell it.
    header: str
    type: ColumnType = "text"
    is_key: bool = False

    @property
    def name(self) -> str:
        return plain_name(self.header)

    @property
    def role(self) -> str:
        """What silver's SQL calls it on the way, since a header may be any text, or a name of ours."""
        return input_name(f"own {match_key(self.header)}")


def own_columns(key: Iterable[str], types: Mapping[str, ColumnType], others: Iterable[str]) -> dict[str, OwnColumn]:
    """By match key, with the key's first. Of several spellings, the first counts."""
    of_the_key, typed = [*key], {match_key(header): kind for header, kind in reversed([*types.items()])}
    columns: dict[str, OwnColumn] = {}
    for header in (*of_the_key, *types, *others):
        if not (found := match_key(header)):
            raise ValueError(f"`{header}` is no column's name: it needs a letter or a digit")
        columns.setdefault(found, OwnColumn(header, typed.get(found, "text"), header in of_the_key))
    return columns


def shape_of(columns: Mapping[str, OwnColumn], optional: Iterable[str]) -> Kind:
    may_lack = {*map(match_key, optional)}
    return Kind(
        "",
        {column.role: column.name for column in columns.values()},
        tuple((column.role,) for key, column in columns.items() if column.is_key or key not in may_lack),
        tuple(column.role for column in columns.values() if column.is_key),
    )
