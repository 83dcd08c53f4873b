"""How the file of exchange rates is written: what `fx_rates` says, as a mapping, besides the path."""

import codecs
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import field_validator

from retail_lake.config.model import Model, refuse_unknown

COLUMNS = ("date", "currency", "rate")


class RatesFormat(Model):
    columns: Mapping[str, str] = {}
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: str = "utf-8"
    quoted: Literal["in_reporting_currency", "per_reporting_currency"] = "in_reporting_currency"

    @field_validator("columns")
    @classmethod
    def _known_columns(cls, columns: Mapping[str, str]) -> Mapping[str, str]:
        refuse_unknown("column (our name comes first, and then your header)", columns, COLUMNS)
        return columns

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            codecs.lookup(name)
        except LookupError:
            raise ValueError(f"unknown encoding `{name}`; common ones are utf-8, cp1252 and utf-16") from None
        return name


def with_format_apart(settings: Any) -> Any:
    """Settings in which a mapping under `fx_rates` has become a path and `fx_rates_format`."""
    if not isinstance(settings, Mapping) or not isinstance(written := settings.get("fx_rates"), Mapping):
        return settings
    refuse_unknown("setting in `fx_rates`", written, ["path", *RatesFormat.model_fields])
    rest = {name: value for name, value in written.items() if name != "path"}
    return {**settings, "fx_rates": written.get("path"), "fx_rates_format": rest}
