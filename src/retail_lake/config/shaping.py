"""The settings that reshape a vendor's rows into ours."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import field_validator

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
    def inputs(self) -> dict[str, str]:
        """The file's columns that the expressions name, by match key."""
        return {key: name for expression in self.expressions for key, name in expression.inputs.items()}

    def is_optional(self, key: str) -> bool:
        return key in map(match_key, self.optional_columns)
