"""A manifest as it is stored."""

import json
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple

from retail_lake.intake.inbox.ledger import Bookmark, Delivery, FileState, Fingerprint, Ledger, Manifest, Stamp


class Stored(NamedTuple):
    manifest: Manifest
    previous: int
    """The load committed before this one. It tells a lost manifest from one that was never committed."""
    snapshot: Ledger | None = None
    """The ledger up to `previous`, which format 1 kept in every fiftieth manifest."""


def encode(value: Stored | Ledger) -> bytes:
    plain = value._asdict() if isinstance(value, Stored) else value
    return json.dumps(plain, default=_plain, separators=(",", ":")).encode()


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Bookmark | Delivery | FileState):
        # There are some of these for each file, so what they have by default is left out.
        held = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: one for field, one in held if one != field.default}
    return sorted(value) if isinstance(value, set) else vars(value)


def decode(content: bytes) -> Stored | None:
    """None for a manifest that was torn while it was written: no part of a JSON object is valid JSON."""
    try:
        data = json.loads(content)
    except ValueError:
        return None
    return Stored(_manifest(data["manifest"]), data["previous"], data["snapshot"] and ledger(data["snapshot"]))


def _manifest(data: dict[str, Any]) -> Manifest:
    data["created_at"] = datetime.fromisoformat(data["created_at"])
    return Manifest(**data | _file_state(data))


def ledger(data: dict[str, Any]) -> Ledger:
    data["last_landed_at"] = {source: datetime.fromisoformat(time) for source, time in data["last_landed_at"].items()}
    data["retired"] = set(data["retired"])
    return Ledger(**data | _file_state(data))


def _file_state(data: dict[str, Any]) -> dict[str, Any]:
    return {
        "deliveries": {delivery["id"]: _delivery(delivery) for delivery in data["deliveries"].values()},
        "files": {path: _file(file) for path, file in data["files"].items()},
        "retired_rows": {int(delivery): rows for delivery, rows in data.get("retired_rows", {}).items()},
    }


def _file(data: dict[str, Any]) -> FileState:
    if copy := data.get("copy"):
        data["copy"] = Fingerprint(*copy)
    return FileState(**data | {"stamp": Stamp(*data["stamp"])})


def _delivery(data: dict[str, Any]) -> Delivery:
    for name in ("start", "end", "before_tail"):
        if bookmark := data.get(name):
            data[name] = Bookmark(**bookmark | {"header": tuple(bookmark.get("header", ()))})
    for name in data.keys() & {"tail_rows", "unread"}:
        data[name] = tuple(data[name])
    if superseded := data.get("superseded"):
        data["superseded"] = Fingerprint(*superseded)
    return Delivery(**data)
