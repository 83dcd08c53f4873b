"""The upgrade of what an earlier release took in: files that today's rules read differently are read again.

`plan` lists them in the ledger's notes, once. `read_again` takes each off that list in the commit that lands its new
rows and retires its old ones, in whichever run first finds its content in landing. So both are safe to kill and repeat.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from retail_lake.bronze.lookup import BronzeRows
from retail_lake.intake import Delivery, FileNote, Intake, Ledger, Source
from retail_lake.intake.formats.headers import chosen_spellings
from retail_lake.intake.inbox.history import Stretch, stretches
from retail_lake.intake.landing.again import SecondReadings
from retail_lake.intake.landing.format_one import FormatOne, is_format_one
from retail_lake.intake.landing.landed import Landed
from retail_lake.intake.landing.listing import Landing
from retail_lake.intake.landing.load import Load
from retail_lake.intake.taking import noting_refusal, unread_parts
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work

# Topics of the ledger's notes, by delivery: why it waits to be read again, and which file it was a mere copy of.
WAITING, COPIES = "rereading", "copies"
MOST_FILES_NAMED = 10


def is_due(ledger: Ledger) -> bool:
    return bool(ledger.notes.get(WAITING)) or any(map(is_format_one, ledger.deliveries.values()))


def plan(lake: Lake, sources: Sequence[Source], listing: Callable[[], Landing]) -> None:
    """Comes before intake, while the ledger still says which columns the earlier release kept."""
    ledger = lake.inbox.ledger()
    if not any(map(is_format_one, ledger.deliveries.values())):
        return
    inbox, bronze, history = lake.inbox, BronzeRows(lake), stretches(lake.inbox)
    landed = Landed(inbox, ledger.load, bronze.on_lines)
    with inbox.writing(), Load(inbox, ledger) as load:
        inbox.discard_uncommitted(ledger)
        earlier = FormatOne(listing(), ledger, history, landed, load.manifest)
        earlier.complete()
        copies = earlier.retire_copies(_retired_in(lake))
        live = [d for d in load.manifest.deliveries.values() if d.id not in ledger.retired and d.id not in copies]
        waiting = {}
        for source in (source for source in sources if source.name in ledger.rows):
            decomposed = bronze.with_decomposed_text(source.name, source.columns) | landed.with_decomposed_text(source)
            for delivery in (delivery for delivery in live if delivery.source == source.name and delivery.rows):
                if why := _why(delivery, source, ledger, history[delivery.id], delivery.id in decomposed):
                    waiting[str(delivery.id)] = why
        originals = {str(copy): ledger.deliveries[original].path for copy, original in copies.items()}
        load.note({WAITING: waiting, COPIES: originals})
        load.commit()


def _retired_in(lake: Lake) -> dict[int, int]:
    return {id_: manifest.load for manifest in lake.inbox.manifests(above=0) for id_ in manifest.retired}


def _why(delivery: Delivery, source: Source, ledger: Ledger, parts: list[Stretch], is_decomposed: bool) -> str | None:
    """What today's rules make of the delivery that the earlier ones did not."""
    if delivery.path.lower().endswith(".xlsx"):
        return "it is a workbook"
    if is_decomposed:
        return "it has accents that are written apart from their letters"
    if not delivery.end:
        return None
    # Of a gzip file that has gone, all that is known is which columns its load left out.
    header = delivery.end.header or parts[0].manifest.unknown_columns.get(source.name, [])
    kept = {name.casefold() for name in ledger.present_columns.get(source.name, ())}
    new = [source.columns[name][0] for name in chosen_spellings(header, source) if name.casefold() not in kept]
    return f"it has {' and '.join(dict.fromkeys(new))}, which was left out" if new else None


def read_again(lake: Lake, taken: Intake, listing: Callable[[], Landing], suspects: Collection[str]) -> Intake:
    """Comes after intake, which has found where each delivery's content is now. Adds to what that has to tell."""
    inbox, ledger = lake.inbox, lake.inbox.ledger()
    if not (waiting := [ledger.deliveries[int(id_)] for id_ in ledger.notes.get(WAITING, {})]):
        return taken
    landing, newest, last_known = listing(), ledger.newest_by_path(), max(ledger.deliveries)
    refused: list[FileNote] = []
    with inbox.writing(), Load(inbox, ledger) as load:
        inbox.discard_uncommitted(ledger)
        readings, done = SecondReadings(landing, inbox, ledger, load), []
        for old in waiting:
            if old.id in ledger.retired:
                done.append(old)
            elif not old.end:
                # A database's table. Its newest delivery is the whole truth, and has composed text.
                if newest[old.path].id != old.id and str(newest[old.path].id) not in ledger.notes[WAITING]:
                    load.manifest.retired.append(old.id)
                    done.append(old)
            elif (file := readings.file_with(old)) and file.path not in suspects:
                with noting_refusal(file.path, refused):
                    done += [old] if readings.read(old, file) else []
        if done:
            load.note({WAITING: dict.fromkeys(str(old.id) for old in done)})
        if manifest := load.commit():
            ledger.apply(manifest)
    return replace(
        taken,
        refused=[*taken.refused, *(note for note in refused if note not in taken.refused)],
        unread=[*taken.unread, *unread_parts(landing.files, ledger, above=last_known)],
        standing_unread=unread_parts(landing.files, ledger),
    )


def _some_of(names: Iterable[str]) -> str:
    named = [*dict.fromkeys(names)]
    more = len(named) - MOST_FILES_NAMED
    return ", ".join(named[:MOST_FILES_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def notes(work: Work) -> list[str]:
    """From the loads that wait to be published, so that a run which finishes a killed one still says it."""
    loads = [load for load in work.pending if WAITING in load.notes]
    again = [_path(work, new.id) for load in loads for new in load.deliveries.values() if new.stands_for]
    copies = [f"{_path(work, id_)} (of {of})" for load in loads for id_, of in load.notes.get(COPIES, {}).items()]
    said = {
        "Read again under today's rules, each in its old place among the deliveries": again,
        "Withdrawn, since an earlier release took these copies for new deliveries": copies,
    }
    return [f"{what}: {_some_of(files)}." for what, files in said.items() if files]


def alarms(work: Work) -> list[str]:
    """Raised by the upgrade, and again by each rebuild."""
    is_due = work.asks_for("rebuild") or any(any(load.notes.get(WAITING, {}).values()) for load in work.pending)
    waiting = work.ledger.notes.get(WAITING, {}) if is_due else {}
    files = [f"{_path(work, id_)} ({why})" for id_, why in waiting.items() if int(id_) not in work.ledger.retired]
    if not files:
        return []
    return [
        "Today's rules would read these files differently, but what was loaded from them cannot be read again from "
        f"landing: {_some_of(files)}. Their rows count as they were read before. Put each file back as it was, and "
        "the next run reads it again in its place; or deliver its rows again; or `withdraw` it."
    ]


def _path(work: Work, delivery: int | str) -> str:
    return work.ledger.deliveries[int(delivery)].path
