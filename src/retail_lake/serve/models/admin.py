"""The state of the server and of its syncs."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Literal

from pydantic import Field

from retail_lake.serve.models.base import Answer, Instant, Model

MOST_FILES_LISTED = 50


class SkippedFile(Model):
    path: str
    reason: str


class UnreadFile(SkippedFile):
    kind: Literal["refused", "skipped", "partly_read"]


class Status(Answer):
    currency: str
    published_at: Instant | None = None
    first_day: date | None = None
    today: date | None = Field(default=None, description="The data's last day.")
    last_error: str | None = Field(default=None, description="Why the latest run failed, if it did.")
    channels: Sequence[str] = ()
    stores: Sequence[str] = ()
    store_names: Mapping[str, str] = Field(default={}, description="By store in upper case, its name in a list.")
    countries: Sequence[str] = ()
    regions: Sequence[str] = Field(default=(), description="None, unless a list of stores names some.")
    categories: Sequence[str] = Field(default=(), description="None, unless a catalogue names some.")
    lacks: Sequence[Literal["sales", "customer_ids", "delivery_dates"]] = Field(
        default=(), description="What no row has, so that the figures which need it mean nothing."
    )
    unread_files: Sequence[UnreadFile] = Field(
        default=(), description=f"The first {MOST_FILES_LISTED}, as of the last intake."
    )
    unread_total: int = 0


class SyncStep(Model):
    name: str
    seconds: float


class SyncCounts(Model):
    landed: int
    accepted: int
    duplicates: int
    rejected: int


class Sync(Answer):
    sync_id: int = 0
    state: Literal["idle", "running", "succeeded", "needs_attention", "busy", "failed"] = Field(
        default="idle",
        description="`needs_attention` is exit status 3. `busy` means that another run holds the lake, "
        "and becomes `idle` when that has ended.",
    )
    started_at: Instant | None = None
    finished_at: Instant | None = None
    steps: Sequence[SyncStep] = Field(default=(), description="Those that have ended.")
    exit_status: int | None = None
    message: str | None = None
    alarms: Sequence[str] = ()
    notes: Sequence[str] = Field(default=(), description="Remarks that are no cause for alarm.")
    skipped_files: Sequence[SkippedFile] = Field(default=(), description=f"The first {MOST_FILES_LISTED}.")
    skipped_total: int = 0
    feeds: dict[str, SyncCounts] = Field(default={})
