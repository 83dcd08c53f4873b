"""Closing or reopening months. It is first committed to the inbox, so that any later command can finish it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa

from retail_lake.kpis.catalogue import Shape
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.steps import Steps
from retail_lake.state import runs
from retail_lake.state.closings import CLOSING, CLOSINGS, OF_CLOSINGS, PENDING, SIGNED, THROUGH
from retail_lake.state.lake import Lake
from retail_lake.state.runs import Run, RunLog

if TYPE_CHECKING:
    from retail_lake.kpis.runner import Kpis

# What has moved the months that were closed before, and all of those that close now.
_ENTRIES = """SELECT CAST($closing_id AS BIGINT) AS closing_id, entries.* FROM (
    SELECT * FROM open_adjustments
    UNION ALL
    SELECT month, month, feed, invoice_id, scope, before, after, amount_change, withdrawn_change, NULL, NULL
    FROM unsigned_invoices CROSS JOIN first_open_month WHERE month >= first_open AND month <= $through
) AS entries"""


def kpis_of(lake: Lake, run: Run) -> Kpis:
    from retail_lake.kpis.runner import Kpis  # Here, so that a run does not pay for loading sqlglot.

    return Kpis(reader_for(lake.tables, run.versions), lake.settings, Shape.of(run.versions, run.rules))


def record(lake: Lake, action: Literal["closed", "reopened"], months: Sequence[str], through: str | None) -> None:
    """`through` is the last month that is closed after it."""
    at = datetime.now(UTC).isoformat()
    pending = {"closing_id": lake.inbox.next_load(), "action": action, "months": [*months], "at": at}
    lake.inbox.record(notes={CLOSING: {THROUGH: through, PENDING: json.dumps(pending)}})


def _pending(lake: Lake) -> dict[str, Any]:
    return dict(json.loads(lake.inbox.ledger().notes.get(CLOSING, {}).get(PENDING, "{}")))


def is_reopening(lake: Lake) -> bool:
    return _pending(lake).get("action") == "reopened"


def finish(lake: Lake, log: RunLog, steps: Steps) -> RunLog:
    """Writes and publishes what was recorded, if anything. No run is published in between, so it signs the same."""
    if not (closing := _pending(lake)):
        return log
    tables, run = lake.tables, log.last_published(lake.settings.lake)
    id_, action, months = closing["closing_id"], closing["action"], closing["months"]

    def lacks(name: str) -> bool:
        return not tables.read_small(name, f"closing_id = {id_:d} LIMIT 1")

    def write() -> None:
        if action == "closed" and lacks(SIGNED.name):
            kpis_of(lake, run).append_to(tables, SIGNED, _ENTRIES, closing_id=id_, through=months[-1])
        if lacks(CLOSINGS.name):
            event = {"closing_id": id_, "action": action, "run_id": run.run_id, "through_load": run.through_load}
            rows = [{**event, "month": month, "recorded_at": datetime.fromisoformat(closing["at"])} for month in months]
            tables.append_small(CLOSINGS, pa.Table.from_pylist(rows, runs.schema_of(CLOSINGS)))

    steps.run("sign", write)
    versions = tables.versions(table.name for table in OF_CLOSINGS)
    if not versions.items() <= run.versions.items():
        which = months[0] if len(months) == 1 else f"{months[0]} to {months[-1]}"
        log = runs.publish_again(tables, log, run, "close", versions, f"{action.capitalize()} {which}.")
    lake.inbox.record(notes={CLOSING: {PENDING: None}})
    return log
