"""Naming a missing Volume or permission, with what to do about it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.sql import quoted

_REFUSAL = re.compile(
    r"(PERMISSION_DENIED|INSUFFICIENT_PERMISSIONS|UNAUTHORIZED_ACCESS|ACCESS_DENIED|AccessDenied|Permission denied).*"
)
# How Unity Catalog names what a user lacks.
_PRIVILEGE = re.compile(r"does not have ([A-Z][A-Z ]*?(?: and [A-Z][A-Z ]*?)*) on ([A-Z][\w ]*?) '([^']+)'")

# How it refuses the past of a table that has a row filter or a column mask.
_NO_PAST = re.compile(
    r"(ROW_LEVEL_SECURITY|COLUMN_MASK)\w*_FEATURE_NOT_SUPPORTED\.(TIME_TRAVEL|DESCRIBE_HISTORY)"
    r"|FGAC_TIME_TRAVEL_NOT_SUPPORTED"
)


@dataclass(frozen=True)
class Volume:
    catalog: str
    schema: str
    name: str

    @classmethod
    def holding(cls, uri: str) -> "Volume | None":
        found = re.match(r"/Volumes/([^/]+)/([^/]+)/([^/]+)", uri)
        return cls(*found.groups()) if found else None

    @property
    def sql_name(self) -> str:
        return ".".join(map(quoted, (self.catalog, self.schema, self.name)))

    @property
    def path(self) -> Path:
        return Path("/Volumes", self.catalog, self.schema, self.name)


def missing_volume(uri: str) -> Volume | None:
    """The Volume that `uri` is in, if this process cannot see it."""
    volume = Volume.holding(uri)
    try:
        return volume if volume and not volume.path.is_dir() else None
    except OSError:  # One that is not ours may refuse even the question.
        return volume


def require_volume(setting: str, uri: str) -> None:
    if volume := missing_volume(uri):
        raise LakeError(
            f"`{setting}` is in the Volume {volume.sql_name}, which cannot be reached from here. On Databricks, make "
            f"it (CREATE VOLUME {volume.sql_name}) or ask its owner for READ VOLUME and WRITE VOLUME. "
            "Elsewhere the lake can only be read: start its job on Databricks."
        )


def hides_the_past(error: BaseException) -> bool:
    return _NO_PAST.search(str(error)) is not None


def refusal(error: BaseException) -> str | None:
    """What to tell the user, if the error says that a permission is missing."""
    text = str(error)
    if lacking := _PRIVILEGE.search(text):
        privileges, kind, name = lacking.groups()
        securable = f"{kind.upper()} {'.'.join(map(quoted, name.split('.')))}"
        return (
            f"You lack {privileges} on the {kind.lower()} {name}. "
            f"Ask its owner to run: GRANT {privileges.replace(' and ', ', ')} ON {securable} TO `<you>`"
        )
    if isinstance(error, OSError) and (isinstance(error, PermissionError) or _REFUSAL.search(text)):
        said = text
    elif found := _REFUSAL.search(text):
        said = found[0]
    else:
        return None
    return f"A permission is missing: {said.splitlines()[0][:500].rstrip('. ')}. Ask the owner to grant it."


@contextmanager
def explaining_refusals() -> Iterator[None]:
    try:
        yield
    except LakeError:
        raise
    except Exception as error:
        if explanation := refusal(error):
            raise LakeError(explanation) from error
        raise
