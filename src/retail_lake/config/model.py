"""What the lake's settings and a feed's share."""

import difflib
import re
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

Currency = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{3}$", to_upper=True)]


def refuse_unknown(what: str, given: Iterable[object], known: Iterable[str]) -> None:
    known = list(known)
    for name in given:
        if name not in known:
            nearest = difflib.get_close_matches(str(name), known, n=1, cutoff=0.5)
            hint = f"did you mean `{nearest[0]}`?" if nearest else f"choose from {', '.join(known)}"
            raise ValueError(f"unknown {what} `{name}`; {hint}")


def duration(text: str) -> timedelta | None:
    """From `90s`, `15m`, `6h`, `1 day` and the like; None if it is none of those."""
    if found := re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([a-z]+)", text.strip().lower()):
        for unit in ("seconds", "minutes", "hours", "days", "weeks"):
            if unit.startswith(found[2]):
                return timedelta(**{unit: float(found[1])})
    return None


def _as_duration(given: Any) -> Any:
    # Pydantic writes a duration out as ISO 8601, and reads that itself.
    if isinstance(given, timedelta) or str(given).startswith("P"):
        return given
    if (length := duration(str(given))) is None:
        raise ValueError(f"`{given}` is not a length of time; write it as 90s, 15m, 6h or 2d")
    return length


Duration = Annotated[timedelta, BeforeValidator(_as_duration)]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            refuse_unknown("setting", given, cls.model_fields)
        return given


class WithUrl(Model):
    """A URL holds a password, so the setting only names the environment variable that has it."""

    url_env: str

    @model_validator(mode="before")
    @classmethod
    def _no_url(cls, given: Any) -> Any:
        # Checked here, since Pydantic's own errors repeat what was given.
        name = given.get("url_env") if isinstance(given, Mapping) else getattr(given, "url_env", None)
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*", name):
            raise ValueError("needs `url_env`, the name of an environment variable that holds the URL")
        return given
