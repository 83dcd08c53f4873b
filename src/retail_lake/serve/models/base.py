"""What all answers share."""

from collections.abc import Mapping
from datetime import UTC, date, datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

# The lake's own clock is UTC, and readers give its times without a zone. Shops' times have none.
Instant = Annotated[datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=UTC))]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class Answer(Model):
    run_id: int | None = Field(default=None, description="The published run that every figure here comes from.")


class Ranking(Answer):
    totals: Mapping[str, int] = Field(
        default={}, description="By name, the whole length of each list that `limit` cuts."
    )


class Period(Model):
    first_day: date
    last_day: date


class Problem(Model):
    detail: str
