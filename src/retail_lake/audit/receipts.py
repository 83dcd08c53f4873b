"""The end of an erasure, once its run is published: removing older files and logs, and only then giving the receipt."""

import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import pyarrow as pa
from pydantic import TypeAdapter

from retail_lake.bronze.arrivals import scrub_database_copies
from retail_lake.lakehouse.storage import is_remote
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.log import LOG
from retail_lake.lakehouse.tables.purging import mark, purge
from retail_lake.lakehouse.tables.upkeep import USUAL_HOURS
from retail_lake.state.erasures import UNFINISHED, Erased, Erasure, receipt_file, unfinished
from retail_lake.state.lake import Lake
from retail_lake.state.runs import RUNS, SCHEMA, Run, RunLog
from retail_lake.state.standing import STANDING

REMOVED = "(removed by an erasure)"
# Delta's default for `delta.logRetentionDuration`.
LOG_DAYS = 30


def mark_tables(lake: Lake, names: Collection[str]) -> None:
    """Comes before the audit, so that the versions which are published are those that are left."""
    if isinstance(lake.tables, FolderTables):
        for name in lake.tables.versions(names):
            mark(lake.tables, name)


def _without_them(said: Any, names_them: Callable[[str], bool]) -> Any:
    """A check's rows all go, since they may have a customer's name without the id."""
    if isinstance(said, dict):
        return {key: [] if key == "examples" else _without_them(value, names_them) for key, value in said.items()}
    if isinstance(said, list):
        return [_without_them(value, names_them) for value in said]
    return REMOVED if isinstance(said, str) and names_them(said) else said


def _clean_what_was_said(lake: Lake, erased: Erased) -> None:
    tables, files = lake.tables, lake.tables.files
    namespaces = {feed.customer_namespace for feed in lake.settings.feeds.values()}
    clean = partial(_without_them, names_them=partial(erased.is_named_in, namespaces=namespaces))
    runs = [
        row
        | {
            name: json.dumps(clean(json.loads(row.get(name) or "[]")))
            for name in ("refused_files", "alarms", "notes", "checks")
        }
        | {"error": clean(row["error"])}
        for row in tables.read_small(RUNS.name)
    ]
    tables.replace_small(RUNS, pa.Table.from_pylist(runs, SCHEMA))
    if standing := STANDING.read(files):
        unread = [replace(file, reason=clean(file.reason)) for file in standing.unread]
        checks = [replace(check, examples=[]) for check in standing.checks]
        STANDING.write(files, replace(standing, unread=unread, checks=checks))
    for name in (alarms := files / "_alarms").files():
        alarms.write(name, json.dumps(clean(json.loads(alarms.read(name) or "[]"))).encode())
    for name in (logs := files / "_logs").files():
        if name == "spark.log":  # Spark may have it open.
            logs.write(name, b"")
        else:
            logs.delete(name)


def _remaining(lake: Lake, run: Run, now: datetime) -> Iterator[str]:
    if not isinstance(lake.tables, FolderTables):
        files_go, log_goes = now + timedelta(hours=USUAL_HOURS), now + timedelta(days=LOG_DAYS)
        yield (
            "The catalog keeps its tables' older files until `retail-lake maintain` runs after "
            f"{files_go:%Y-%m-%d %H:%M} UTC, and their statistics until a checkpoint after {log_goes:%Y-%m-%d}, or for "
            "longer if a table's retention has been raised. Until then time travel shows the customer. "
            "Drop any own table that is no longer declared."
        )
        return
    logs = (file for file in (lake.tables.files / "gold").files(recursive=True) if f"/{LOG}/" in file)
    for name in sorted({f"gold/{file.partition('/')[0]}" for file in logs} - run.versions.keys()):
        yield f"{name} is no longer declared, so it was left as it is. Delete it if it has customers' data."
    if is_remote(lake.settings.lake):
        yield "A bucket that keeps versions of its objects keeps the deleted files too, until its rules remove them."


def finish_erasures(lake: Lake, log: RunLog) -> list[str]:
    """Of those that are published. Returns a note for each. Every step can be repeated."""
    ledger, tables, run = lake.inbox.ledger(), lake.tables, log.published
    if not run or not (
        due := {id_: found for id_, found in unfinished(ledger).items() if int(id_) <= run.through_load}
    ):
        return []
    scrub_database_copies(lake)
    lake.inbox.discard_uncommitted(ledger)
    lake.inbox.clean(run.through_load)
    (tables.files / "_scratch").remove()
    _clean_what_was_said(lake, Erased.of(ledger))
    mark_tables(lake, [RUNS.name])
    if isinstance(tables, FolderTables):
        for name, version in (run.versions | tables.versions([RUNS.name])).items():
            purge(tables, name, version)
    now, receipts, notes = datetime.now(UTC), tables.files / "_receipts", []
    for id_, written in due.items():
        found, file = TypeAdapter(Erasure).validate_json(written), receipt_file(id_)
        remaining = [*found.remaining, *_remaining(lake, run, now)]
        file.write(receipts, replace(found, status="erased", erasure_id=int(id_), erased_at=now, remaining=remaining))
        notes.append(f"An erasure is finished. Its receipt is {(receipts / file.name).uri}.")
    lake.inbox.record(notes={UNFINISHED: dict.fromkeys(due)})
    return notes
