"""The settings of a feed that is read from a database."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING

from pydantic import Field

from retail_lake.config.model import Duration, WithUrl

if TYPE_CHECKING:
    from retail_lake.config.feed import Feed


class Database(WithUrl):
    """A table to read."""

    table: str = "products"
    allow_empty: bool = False
    cursor: str | None = None
    # Longer than the hour by which clocks go back.
    look_back: Duration = Field(timedelta(hours=2), ge=timedelta(0), le=timedelta(days=3650))


def check_database(feed: Feed) -> None:
    if not feed.database:
        return
    if feed.kind == "products" and "IsDeleted" in feed.derive:
        raise ValueError("derive.IsDeleted: a `database` needs this column as it is; work it out in a view there")
    if feed.redelivery == "period":
        raise ValueError("`redelivery: period` is for files; a `database` delivers only what changed")
