"""What became of the rows."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from pydantic import Field

from retail_lake.serve.models.base import Answer, Instant, Model, Ranking


class LayerCounts(Model):
    landing: int = Field(default=0, description="By intake's manifests, up to the published run.")
    bronze: int = 0
    duplicates: int = 0
    rejected: int = 0
    silver: int = 0
    gold: int = 0
    last_loaded_at: Instant | None = None


class FeedLineage(LayerCounts):
    feed: str


class LineageSummary(LayerCounts):
    reject_share: float | None = None
    is_reconciled: bool | None = None


class DuplicateReason(Model):
    feed: str
    reason: str
    lines: int


class RejectReason(DuplicateReason):
    share_of_rejects: float
    share_of_landed: float
    remedy: str | None


class LoadDay(Model):
    feed: str
    load_day: date
    lines: int


class RefusedFile(Model):
    path: str
    reason: str


class RunRecord(Model):
    run_id: int
    command: str
    status: str
    started_at: Instant
    finished_at: Instant
    error: str | None
    refused_files: list[RefusedFile]
    alarms: list[str]
    notes: list[str]


class CheckFound(Model):
    name: str
    action: Literal["alarm", "stop"]
    rows: int
    columns: list[str]
    examples: list[list[str | None]] = Field(description="The first few rows, as text.")
    is_accepted: bool


class StoreGap(Model):
    feed: str
    store: str
    date: date
    orders: int
    expected_orders: int
    shortfall: float


class StoreGaps(Answer):
    """The days on which a store has no sales, or far fewer than usual."""

    total: int = 0
    shortfall: float = Field(default=0, description="By about how much net revenue is too low.")
    gaps: Sequence[StoreGap] = Field(default=(), description="The latest.")


class Lineage(Answer):
    summary: LineageSummary = LineageSummary()
    feeds: Sequence[FeedLineage] = ()
    rejects: Sequence[RejectReason] = ()
    duplicates: Sequence[DuplicateReason] = ()
    freshness: Sequence[LoadDay] = Field(default=(), description="The last 30 days that had a load.")
    runs: Sequence[RunRecord] = ()
    checks: Sequence[CheckFound] = Field(default=(), description="As the last run to try them found them.")


class GraphTable(Model):
    name: str = Field(description="As a query names it.")
    layer: str
    grain: str
    reads: list[str]
    is_own: bool


class Graph(Answer):
    tables: Sequence[GraphTable] = ()


class BridgeRow(Model):
    month: date | None = Field(description="Null for rejects whose date cannot be read.")
    feed: str
    currency: str = Field(description="Of the steps before `exchange`.")
    landed: float
    duplicates: float
    rejected: float
    excluded: float
    discounts: float
    tax: float
    refunds: float
    exchange: float
    net_revenue: float
    unexplained: float
    rejects_with_no_value: int


class Bridge(Answer):
    currency: str = Field(description="Of net revenue.")
    rows: Sequence[BridgeRow] = ()


class ClosedMonth(Model):
    month: str
    run_id: int | None = Field(description="Null for a month before the first that was signed.")
    closed_at: Instant | None
    net_revenue: float = Field(description="Its own, as it was signed.")
    booked: float
    moved: float = Field(description="By how much its own net revenue has changed since.")


class Adjustment(Model):
    month: str
    feed: str
    invoice_id: str
    before: float
    after: float
    booked_in: str
    cause: Literal["file", "withdrawal", "rate", "restated"]
    source: str | None


class ClosedMonths(Ranking):
    currency: str
    months: Sequence[ClosedMonth] = ()
    adjustments: Sequence[Adjustment] = Field(default=(), description="The latest, and of those the largest.")


class RejectedRow(Model):
    feed: str
    file: str
    line: int
    reasons: list[str]
    record: str


class RejectedRows(Answer):
    total: int = 0
    rows: Sequence[RejectedRow] = ()
