"""The settings that reshape a vendor's rows into ours."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from retail_lake.config.joins import Join, key_of, split, with_joined_columns_derived
from retail_lake.config.model import Model
from retail_lake.expressions import Expression, compiled
from retail_lake.intake.formats.headers import match_key


def kept_name(key: str) -> str:
    """What bronze calls a file's column that an expression needs."""
    return f"file_{key}"


def _check(written: str, gives: Literal["value", "condition"], name: str = "") -> None:
    try:
        compiled(written, gives)
    except ValueError as error:
        raise ValueError(f"{name}: {error}" if name else str(error)) from None


class Shaping(Model):
    derive: Mapping[str, str] = {}
    order_columns: tuple[str, ...] = ()
    optional_columns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    prices_include_tax: bool | str = False
    join: Mapping[str, Join] = {}

    @model_validator(mode="before")
    @classmethod
    def _joined_columns(cls, given: Any) -> Any:
        return with_joined_columns_derived(given)

    @model_validator(mode="after")
    def _names_its_joins(self) -> Self:
        for key, name in self._named.items():
            if "." in key and (join := key.partition(".")[0]) not in self.join:
                raise ValueError(
                    f"`{join}.{name}` names `{join}`, which is not under `join`; put a header that has a dot in quotes"
                )
        for place, (name, found) in enumerate(self.join.items()):
            if late := {split(column, self.join)[0] for column in found.using} & {*[*self.join][place:]}:
                raise ValueError(f"join.{name}: it uses a column of `{late.pop()}`, which must be joined before it")
        return self

    @field_validator("exclude", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given or []

    @field_validator("derive")
    @classmethod
    def _values(cls, derive: Mapping[str, str]) -> Mapping[str, str]:
        for name, written in derive.items():
            _check(written, "value", name)
        return derive

    @field_validator("exclude", "prices_include_tax")
    @classmethod
    def _conditions(cls, given: Any) -> Any:
        for written in given if isinstance(given, tuple) else [given]:
            if isinstance(written, str):
                _check(written, "condition")
        return given

    @property
    def derived(self) -> dict[str, Expression]:
        return {name: compiled(written, "value") for name, written in self.derive.items()}

    @property
    def exclusions(self) -> list[Expression]:
        return [compiled(written, "condition") for written in self.exclude]

    @property
    def tax_condition(self) -> Expression | None:
        return compiled(self.prices_include_tax, "condition") if isinstance(self.prices_include_tax, str) else None

    @property
    def expressions(self) -> list[Expression]:
        return [*self.derived.values(), *self.exclusions, *filter(None, [self.tax_condition])]

    @property
    def _named(self) -> dict[str, str]:
        used = (name for join in self.join.values() for name in join.using)
        named = {key_of(name, self.join): split(name, self.join)[1] for name in used}
        return named | {key: name for expression in self.expressions for key, name in expression.inputs.items()}

    @property
    def inputs(self) -> dict[str, str]:
        """The file's columns that the expressions and the joins name, by match key."""
        return {key: name for key, name in self._named.items() if "." not in key}

    @property
    def used_by_joins(self) -> set[str]:
        """Those of `inputs` that rows are looked up by."""
        return {key_of(name, self.join) for join in self.join.values() for name in join.using} & self.inputs.keys()

    def joined_inputs(self, join: str) -> dict[str, str]:
        """The same of a joined table's columns."""
        return {key: name for key, name in self._named.items() if key.startswith(f"{join}.")}

    def is_optional(self, key: str) -> bool:
        return key in map(match_key, self.optional_columns)
