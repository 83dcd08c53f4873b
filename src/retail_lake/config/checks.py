"""A feed's own checks of its rows."""

from typing import Annotated, Any, Literal

from pydantic import StringConstraints, model_validator

from retail_lake.config.model import Model

CheckName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


class RowCheck(Model):
    when: str
    action: Literal["reject", "warn"] = "reject"

    @model_validator(mode="before")
    @classmethod
    def _or_only_its_condition(cls, given: Any) -> Any:
        return {"when": given} if isinstance(given, str) else given
