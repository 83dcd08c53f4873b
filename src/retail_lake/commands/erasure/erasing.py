"""An erasure: find, ask, record it, and then a run that rewrites, publishes, purges and gives the receipt."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic_core import to_json

from retail_lake.audit.publication import published_reader
from retail_lake.audit.result_checks import result_checks
from retail_lake.bronze.arrivals import record_changes
from retail_lake.bronze.erasure.columns import headers_of_the_id, links_of
from retail_lake.commands.erasure.holdings import landing_files, rows_held
from retail_lake.commands.erasure.people import People, find_people
from retail_lake.commands.erasure.rehearsal import require_same_outcomes
from retail_lake.intake import Intake
from retail_lake.kpis.views import checked_own_views
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.lakehouse.steps import OnStep, Steps
from retail_lake.pipeline import execute
from retail_lake.state.erasures import HASHES, KEY, NAMESPACES, UNFINISHED, Erased, Erasure, receipt_file
from retail_lake.state.lake import Lake, open_lake
from retail_lake.state.rulebook import is_outdated, notes_to_record
from retail_lake.state.runs import RunLog
from retail_lake.state.work import Work

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import SparkSession

    from retail_lake.config import Settings

MOST_CUSTOMERS = 10_000


def _beyond_reach(settings: Settings, work: Work, people: People) -> Iterator[str]:
    for feed in settings.feeds.values():
        partners = {owner for owner, _ in headers_of_the_id(feed)} & people.before.keys() - {feed.name}
        if partners and (extras := work.ledger.extra_columns.get(feed.name)):
            lines = "those of any later order of theirs" if partners <= links_of(feed).keys() else "theirs"
            yield (
                f"The lines of {feed.name} get their customer from {min(partners)}, so {lines} keep their extra "
                f"columns ({', '.join(extras)}) in bronze and rejects. Silver and gold do not have them."
            )


def _require_all_found(held: dict[str, pa.Table], settings: Settings, people: People) -> None:
    """Bronze is searched for the id as it is, so it misses the rows in which an expression has made it."""
    for name in {*held["silver/sales"]["feed"].to_pylist()} if "silver/sales" in held else ():
        if not {owner for owner, _ in headers_of_the_id(settings.feeds[name])} & people.before.keys():
            raise SettingsError(f"Nothing was erased: the feed {name} has the id only by `derive`, and in no column.")


def _export(file: Path, held: dict[str, pa.Table]) -> None:
    try:
        file.write_bytes(to_json({name: rows.to_pylist() for name, rows in held.items()}, indent=2, fallback=str))
    except OSError as error:
        raise SettingsError(f"--export: cannot write {file}: {error.strerror}.") from error


def _record(people: People, found: Erasure, lake: Lake, is_published: bool) -> Intake:
    """One commit has the hashes and the request to rebuild. From here on any run finishes it."""
    taken, ledger = record_changes(lake, is_published), lake.inbox.ledger()
    erased, id_ = Erased.of(ledger), str(lake.inbox.next_load())
    if new := [erased.hash_of("who", *person) for person in people.ids | people.links if not erased.has(*person)]:
        lake.inbox.record(
            notes={
                KEY: {"key": erased.key},
                HASHES: dict.fromkeys(sorted(new), id_),
                NAMESPACES: {
                    f"{name} {id_}": feed.customer_namespace
                    for name, feed in lake.settings.feeds.items()
                    if headers_of_the_id(feed)
                },
                UNFINISHED: {id_: to_json(found).decode()},
                "requests": {"rebuild": uuid.uuid4().hex},
            }
        )
    return taken


def _past_broken_checks(lake: Lake) -> tuple[Lake, list[str]]:
    views = checked_own_views(lake.settings)
    try:
        result_checks(lake.settings, views)
    except SettingsError as error:
        unchecked = replace(lake, settings=lake.settings.model_copy(update={"checks": None}))
        return unchecked, [f"The checks could not be run, and hold up no erasure: {error}"]
    return lake, []


def _revenue(lake: Lake) -> Decimal:
    [row] = published_reader(lake).rows("SELECT coalesce(sum(reporting_amount), 0) AS revenue FROM fact_sales")
    return Decimal(row["revenue"])


def _receipt(lake: Lake, people: People) -> Erasure | None:
    """Of the latest erasure that had one of them. None unless all are erased, and that is finished."""
    ledger = lake.inbox.ledger()
    erased, hashes = Erased.of(ledger), ledger.notes.get(HASHES, {})
    ids = [hashes.get(erased.hash_of("who", *person)) for person in people.ids]
    if None in ids or ledger.notes.get(UNFINISHED):
        return None
    file, receipts = receipt_file(max(map(int, filter(None, ids)))), lake.tables.files / "_receipts"
    if not (receipt := file.read(receipts)):
        raise LakeError(f"They have been erased, but the receipt {(receipts / file.name).uri} is lost.")
    return receipt


def erase(
    settings: Settings,
    customer_id: str | int | Iterable[str | int],
    *,
    namespace: str | None = None,
    export: str | Path | None = None,
    confirm: Callable[[Erasure], bool] | None = None,
    spark: SparkSession | None = None,
    on_step: OnStep | None = None,
) -> Erasure:
    """Erase one customer or several for good, and return the receipt. Their sales stay, as nobody's.

    `export` only writes what the lake holds on them to a JSON file. `confirm` is shown what was found, and may say no.
    """
    given = [*map(str, [customer_id] if isinstance(customer_id, str | int) else customer_id)]
    if not 0 < len(given) <= MOST_CUSTOMERS:
        raise SettingsError(f"Give from 1 to {MOST_CUSTOMERS:,} ids at a time, and not {len(given):,}.")
    lake, steps = open_lake(settings, spark), Steps(on_step)
    published = RunLog.read(lake.tables).published
    work = Work.above(lake.inbox, published)
    if is_outdated(work.ledger):
        raise LakeError("An earlier release wrote this lake. Run `retail-lake run` first, which upgrades it.")
    notes_to_record(settings, work.ledger, published is not None)  # An erasure is no way round a changed setting.
    people = steps.run("find", partial(find_people, lake, work, given, namespace))
    held = rows_held(lake, work, people)
    files = steps.run("search landing", lambda: sorted(landing_files(lake, work, people)))
    counts = {name: len(rows) for name, rows in held.items()}
    found = Erasure("found", people.count, counts, files, [*_beyond_reach(settings, work, people)])
    if export:
        _export(Path(export), held)
        return replace(found, status="exported")
    if receipt := _receipt(lake, people):
        return replace(receipt, landing_files=files)
    if not all(Erased.of(work.ledger).has(*person) for person in people.ids):
        _require_all_found(held, settings, people)
        steps.run("rehearse", partial(require_same_outcomes, lake, work, people))
        if confirm and not confirm(found):
            return found
    lake, alarms = _past_broken_checks(lake)
    before = _revenue(lake) if published and work.is_nothing else None
    report = execute(lake, "erase", partial(_record, people, found), steps)
    if before is not None and (moved := _revenue(lake) - before):
        alarms.append(
            f"The erasure moved net revenue by {moved:+,.2f} {settings.currency}, since a setting goes by a value that "
            "it removed. Look at `exclude`, `checks` and `derive`."
        )
    receipt = _receipt(lake, people)
    assert receipt, "a run that is done has finished every erasure"
    return replace(receipt, landing_files=files, alarms=[*alarms, *report.alarms])
