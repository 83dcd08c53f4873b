"""The settings of a feed that is read from a database."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from pydantic import Field, model_validator

from retail_lake.config.model import Duration, Model

if TYPE_CHECKING:
    from retail_lake.config.feed import Feed


class Database(Model):
    """A table to read. The URL holds a password, so the setting only names the environment variable that has it."""

    url_env: str
    table: str = "products"
    allow_empty: bool = False
    cursor: str | None = None
    # Longer than the hour by which clocks go back.
    look_back: Duration = Field(timedelta(hours=2), ge=timedelta(0), le=timedelta(days=3650))

    @model_validator(mode="before")
    @classmethod
    def _no_url(cls, given: Any) -> Any:
        # Checked here, since Pydantic's own errors repeat what was given.
        name = given.get("url_env") if isinstance(given, Mapping) else getattr(given, "url_env", None)
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*", name):
            raise ValueError("needs `url_env`, the name of an environment variable that holds the URL")
        return given


def check_database(feed: Feed) -> None:
    if not feed.database:
        return
    if feed.kind == "products" and "IsDeleted" in feed.derive:
        raise ValueError("derive.IsDeleted: a `database` needs this column as it is; work it out in a view there")
    if feed.redelivery == "period":
        raise ValueError("`redelivery: period` is for files; a `database` delivers only what changed")
