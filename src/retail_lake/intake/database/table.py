"""What a caller tells intake about a database table."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from retail_lake.intake.source import Source


class Identity(NamedTuple):
    """Both are columns of the source."""

    key: Sequence[str]
    """A row has gone when no row has its values in these."""
    together: Sequence[str]
    """When a row changes, all that are like it in these land."""


@dataclass(frozen=True)
class DatabaseTable:
    source: Source
    url_variable: str
    """The environment variable that holds the URL, which is read only to connect."""
    name: str
    identity: Callable[[Collection[str]], Identity]
    """Given those of the source's columns that the table has."""
    deleted: str
    """The source's column that flags a row which has gone."""
    allow_empty: bool = False
    keeps_last_values: bool = False
    """Whether such a row has more than its key."""
    cursor: str | None = None
    look_back: timedelta = timedelta(0)

    @property
    def path(self) -> str:
        """Stands where a file's path would."""
        return f"database:{self.source.name}"
