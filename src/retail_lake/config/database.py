"""The settings of a feed that is read from a database."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pydantic import model_validator

from retail_lake.config.model import Model

if TYPE_CHECKING:
    from retail_lake.config.feed import Feed


class Database(Model):
    """A table to read. The URL holds a password, so the setting only names the environment variable that has it."""

    url_env: str
    table: str = "products"
    allow_empty: bool = False

    @model_validator(mode="before")
    @classmethod
    def _no_url(cls, given: Any) -> Any:
        # Checked here, since Pydantic's own errors repeat what was given.
        name = given.get("url_env") if isinstance(given, Mapping) else getattr(given, "url_env", None)
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*", name):
            raise ValueError("needs `url_env`, the name of an environment variable that holds the URL")
        return given


def check_database(feed: Feed) -> None:
    if feed.database and feed.kind != "products":
        raise ValueError("`database` is for feeds of the kind products")
    if feed.database and (own := sorted(feed.derive.keys() & {"StockCode", "IsDeleted"})):
        raise ValueError(f"derive.{own[0]}: a `database` needs this column as it is; work it out in a view there")
