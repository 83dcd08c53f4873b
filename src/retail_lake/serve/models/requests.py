"""The query parameters. One that is not known is refused, since a misspelt filter would give the wrong figure."""

from dataclasses import fields
from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationInfo, field_validator

from retail_lake.kpis import Filters
from retail_lake.kpis.trading import Level, Span

Name = Annotated[str, StringConstraints(min_length=1, max_length=200)]
Limit = Annotated[int, Field(ge=1, le=1000, description="The most rows in each list.")]


class Asked(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @property
    def filters(self) -> Filters:
        return Filters()


class _OfDays(Asked):
    first_day: date | None = Field(default=None, alias="from", description="The first day, included.")
    last_day: date | None = Field(default=None, alias="to", description="The last day, included.")

    @field_validator("last_day")
    @classmethod
    def _not_before_the_first(cls, last_day: date | None, info: ValidationInfo) -> date | None:
        if last_day and (first_day := info.data.get("first_day")) and last_day < first_day:
            raise ValueError("`to` is before `from`")
        return last_day


class _OfASegment(Asked):
    channel: Literal["web", "pos"] | None = None
    store: Name | None = None
    country: Name | None = None
    region: Name | None = None
    category: Name | None = None

    @property
    def filters(self) -> Filters:
        return Filters(**self.model_dump(include={field.name for field in fields(Filters)}))


class Filtered(_OfASegment, _OfDays):
    pass


class OfWeek(_OfASegment):
    week: Name | None = Field(default=None, description="A fiscal week, as 2026-W07; by default the last whole one.")


class OfSpan(OfWeek):
    span: Span = Field(default="week", description="The week, or its month or year to date.")


class Limited(Filtered):
    limit: Limit = 10


class ByLevel(Limited):
    level: Level = "store"


class ByPeriod(Filtered):
    period: Literal["day", "week", "month"] = "day"


class OfView(Filtered):
    feed: Name | None = Field(default=None, description="For the `pipeline_` views that have a row for each feed.")
    month: date | None = Field(default=None, description="For `pipeline_bridge`: 2025-09, or any day of it.")

    segment: Name | None = Field(default=None, description="For `kpi_rfm`.")
    status: Literal["out_of_stock", "running_out", "slow_moving"] | None = Field(
        default=None, description="For `kpi_stock_cover`."
    )

    @field_validator("month", mode="before")
    @classmethod
    def _with_a_day(cls, month: object) -> object:
        return f"{month}-01" if isinstance(month, str) and len(month) == len("2025-09") else month

    @field_validator("month")
    @classmethod
    def _on_its_first_day(cls, month: date | None) -> date | None:
        return month.replace(day=1) if month else None


class PageOfView(Asked):
    limit: int = Field(default=1000, ge=1, le=100_000)
    offset: int = Field(default=0, ge=0, lt=2**30)


class OfRejects(Asked):
    feed: Name | None = None
    reason: Name | None = None


class PageOfRejects(OfRejects):
    limit: Limit = 20
    offset: int = Field(default=0, ge=0, lt=2**30)
