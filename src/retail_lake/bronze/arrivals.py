"""Committing what is new to the inbox: rows from landing and databases, rates, settings and requests. No Spark."""

import shlex
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from retail_lake.bronze import rereading
from retail_lake.bronze.databases import database_tables
from retail_lake.bronze.erasure.scrubbing import scrubbers
from retail_lake.bronze.joined_columns import require_joined_columns
from retail_lake.bronze.lookup import BronzeRows
from retail_lake.config import SETTINGS_FILE, Feed, rates
from retail_lake.config.kinds import SIMULATED_WORLD
from retail_lake.config.rates import Rates
from retail_lake.intake import DatabaseTable, FileNote, Intake, Ledger, Source, take
from retail_lake.intake.database.deliveries import scrub_copies
from retail_lake.intake.landing.listing import Landing
from retail_lake.intake.taking import REVIVED
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder
from retail_lake.state.erasures import Erased, has_erased, unfinished
from retail_lake.state.lake import Lake
from retail_lake.state.rulebook import Request, is_outdated, notes_to_record
from retail_lake.state.work import Work, feeds_of


def _to_read(ledger: Ledger, feeds: list[Feed]) -> tuple[list[Source], list[DatabaseTable]]:
    """Where customers have been erased, each puts stand-ins in the place of their values as it is read."""
    scrubbing = scrubbers(feeds, ledger, Erased.of(ledger)) if has_erased(ledger) else {}
    sources = {feed.name: replace(feed.source, scrub=scrubbing.get(feed.name)) for feed in feeds}
    return [*sources.values()], [replace(table, source=sources[table.source.name]) for table in database_tables(feeds)]


def scrub_database_copies(lake: Lake) -> None:
    """Comes before a table is compared with its copy, while an erasure is not finished."""
    if unfinished(ledger := lake.inbox.ledger()):
        for table in _to_read(ledger, feeds_of(lake.settings, ledger))[1]:
            if table.source.scrub:
                scrub_copies(table, lake.inbox)


def take_arrivals(
    lake: Lake,
    is_published: bool,
    request: Request | None = None,
    reload: Collection[str] = (),
    suspects: Collection[str] = (),
) -> Intake:
    settings, landing = lake.settings, Folder(lake.settings.landing)
    # Settings that cannot be used stop the run before it takes anything.
    ledger = lake.inbox.ledger()
    notes_to_record(settings, ledger, is_published, request)
    rates_folder, rates_name = rates.location(settings)
    rates_path = within(landing, (rates_folder / rates_name).uri)
    ours = [SETTINGS_FILE, rates_path, within(landing, settings.lake)]
    feeds = feeds_of(settings, ledger)
    sources, tables = _to_read(ledger, feeds)
    scrub_database_copies(lake)
    if landing.exists(SIMULATED_WORLD) and "landing" not in ledger.notes:
        lake.inbox.record(notes={"landing": {"simulated": "true"}})
    archive = BronzeRows(lake).on_lines
    listing = partial(Landing, landing, sources, ours)
    require_joined_columns(feeds, ledger, listing)
    if is_upgrading := rereading.is_due(ledger):
        rereading.plan(lake, sources, listing)
    taken = take(
        landing, lake.inbox, sources, ignore=ours, reload=reload, suspects=suspects, tables=tables, archive=archive
    )
    if is_upgrading:
        taken = rereading.read_again(lake, taken, listing, suspects)
    try:
        found, refused = rates.read_rates(settings), taken.refused
        if found == {} and lake.inbox.ledger().notes.get("rates"):
            raise LakeError("it has no rates, as after a failed export")
    except LakeError as error:
        found, refused = None, [*taken.refused, FileNote(rates_path, f"{error}; earlier rates stay in force")]
    _record(lake, is_published, request, found)
    return replace(taken, refused=refused)


def arrival_alarms(work: Work) -> list[str]:
    """From the loads that wait to be published, so that a run which finishes a killed one still raises them."""
    revived = [
        (work.ledger.deliveries[int(id_)].path, withdrawn)
        for load in work.pending
        for id_, withdrawn in load.notes.get(REVIVED, {}).items()
        if int(id_) not in work.ledger.retired
    ]
    alarms = [
        f"{path} has brought back the rows that were withdrawn with {withdrawn}. "
        f"If it is an old copy, run `retail-lake withdraw --latest {shlex.quote(path)}`."
        for path, withdrawn in revived
    ]
    return [*alarms, *rereading.alarms(work)]


def _record(lake: Lake, is_published: bool, request: Request | None = None, found: Rates | None = None) -> None:
    if notes := notes_to_record(lake.settings, lake.inbox.ledger(), is_published, request, found):
        lake.inbox.record(notes=notes)


def record_changes(lake: Lake, is_published: bool) -> Intake:
    """Takes no rows."""
    if is_outdated(lake.inbox.ledger()):
        raise LakeError("An earlier release wrote this lake, and intake upgrades it. Run `--only bronze` first.")
    _record(lake, is_published)
    return Intake(None, [], [])


def within(landing: Folder, uri: str) -> str:
    return uri.replace("\\", "/").removeprefix(landing.uri.replace("\\", "/").rstrip("/") + "/")
