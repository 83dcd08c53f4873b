"""The retailer's calendar."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from pydantic import model_validator

from retail_lake.config.model import Model

Month = Literal[
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
]  # fmt: skip
Weekday = Literal["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"]


def _spelt_out(given: Any, names: tuple[str, ...]) -> Any:
    """`Mar` and `March` are `march`."""
    start = str(given).strip().lower()
    return next((name for name in names if len(start) >= 3 and name.startswith(start)), given)


class Calendar(Model):
    pattern: Literal["4-5-4", "4-4-5", "5-4-4", "months"] = "4-5-4"
    year_ends: Month = "january"
    week_starts: Weekday = "sunday"

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, given: Any) -> Any:
        given = {"pattern": given} if isinstance(given, str | int) else {} if given is None else given
        if not isinstance(given, Mapping):
            return given
        months, given = get_args(Month), dict(given)
        if "year_ends" in given:
            by_number = {str(number): name for number, name in enumerate(months, 1)}
            given["year_ends"] = by_number.get(str(given["year_ends"])) or _spelt_out(given["year_ends"], months)
        if "week_starts" in given:
            given["week_starts"] = _spelt_out(given["week_starts"], get_args(Weekday))
        return given

    @property
    def first_month(self) -> int:
        """From 1, January."""
        return (get_args(Month).index(self.year_ends) + 1) % 12 + 1

    @property
    def first_weekday(self) -> int:
        """From 1, Sunday."""
        return get_args(Weekday).index(self.week_starts) + 1

    def __str__(self) -> str:
        return f"{self.pattern} to {self.year_ends.title()} with weeks from {self.week_starts.title()}"


NRF = Calendar()
