"""The errors that are shown to a user as one line. Each says what happened, where, and what to do."""

import os
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

_SECRET_NAME = r"(?:password|passwd|pwd|token|secret|key|key_id|signature|sig|credentials?)"
_SECRET_VARIABLE = re.compile(rf".*_{_SECRET_NAME}|.*(?:password|token|secret)", re.IGNORECASE)
# As a URL, a connection string and a header write them. The one group of each is the secret.
_WRITTEN_SECRETS = (
    re.compile(r"://[^\s:/@]*:([^\s/]+)@"),
    re.compile(rf"(?i)(?:[?&;][\w.-]*{_SECRET_NAME}|\bpassword)=([^\s&;'\"]+)"),
    re.compile(r"\bBearer (\S+)"),
)
# A shorter value, as in USE_KEY=1, would blank out ordinary words and numbers.
SHORTEST_SECRET = 4
# How the note begins that names an error's log.
TRACE_NOTE = "The trace is in"
# What Delta says of a version whose files may be gone, and of one that its log no longer has.
_EXPIRED = ("TIME_TRAVEL_BEYOND_DELETED_FILE_RETENTION", "Cannot time travel Delta table to version")


class LakeError(Exception):
    """The work could not be done."""


class SettingsError(LakeError):
    """The settings or the arguments are wrong."""


class AnotherWriter(LakeError):
    """The lake is in another run's hands."""


class VersionExpired(LakeError):
    """A version of a table can no longer be read."""

    TOO_OLD = "The last published run is too old for Delta to read. Run the pipeline, which publishes it again."


@contextmanager
def naming_expiry() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if any(sign in str(error) for sign in _EXPIRED):
            raise VersionExpired(VersionExpired.TOO_OLD) from error
        raise


def is_failure(error: BaseException) -> bool:
    """As against an order to stop. A panic in a library's Rust is no `Exception`."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


def without_secrets(text: str) -> str:
    """Blanks what is written as a secret, and the secrets in the environment, which is where all of ours are kept."""
    secrets = {value for name, value in os.environ.items() if _SECRET_VARIABLE.fullmatch(name)}
    secrets.update(found for value in os.environ.values() for form in _WRITTEN_SECRETS for found in form.findall(value))
    for secret in sorted({*secrets, *map(unquote, secrets)}, key=len, reverse=True):
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, "***")
    for form in _WRITTEN_SECRETS:
        text = form.sub(lambda found: "***".join(found[0].rsplit(found[1], 1)), text)
    return text


def _where_raised(error: BaseException) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)
    return [f"raised in {at.name} ({Path(at.filename).name}, line {at.lineno})" for at in frames[-1:]]


def one_line(error: BaseException) -> str:
    """An engine's errors run to pages. Their first lines say what was being done, and their last cause says why."""
    if isinstance(error, LakeError):
        return str(error)
    lines = [line.strip() for line in without_secrets(str(error)).splitlines() if line.strip()]
    if not lines and is_failure(error):
        lines = _where_raised(error)
    causes = [line for line in lines if line.startswith("Caused by: ")]
    said = " ".join(line[:500] for line in [*lines[:1], *(causes[-1:] or lines[1:2])])
    said = ": ".join(filter(None, [type(error).__name__, said]))
    notes = getattr(error, "__notes__", ())
    return " ".join([said.rstrip(".") + ".", *notes]) if notes else said
