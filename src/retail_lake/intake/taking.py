"""One intake: everything new in landing becomes one load."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import attrgetter

from retail_lake.intake.database.deliveries import take_table
from retail_lake.intake.database.table import DatabaseTable
from retail_lake.intake.formats.content import unpacked_name
from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.ledger import Ledger, Manifest
from retail_lake.intake.landing.deliveries import Deliveries
from retail_lake.intake.landing.known import is_same_time
from retail_lake.intake.landing.landed import Archive, Landed
from retail_lake.intake.landing.listing import Landing, LandingFile
from retail_lake.intake.landing.load import Load
from retail_lake.intake.refusal import FileNote, RefusedFile
from retail_lake.intake.source import Source
from retail_lake.lakehouse.errors import LakeError, one_line
from retail_lake.lakehouse.storage import Folder

log = logging.getLogger(__name__)

# A topic of the ledger's notes: by delivery, the withdrawn file whose content it has brought back.
REVIVED = "revived"
_TO_READ_IT = "If it is meant as it is, `reload` it"


@dataclass(frozen=True)
class Intake:
    manifest: Manifest | None
    """None when nothing had to be recorded."""
    refused: list[FileNote]
    skipped: list[FileNote]
    unread: list[FileNote] = field(default_factory=list)
    """The parts, such as a workbook's sheets, that were not read of the files that this intake read."""
    standing_unread: list[FileNote] = field(default_factory=list)
    """The same of all the files that are in landing and are not withdrawn, whenever they were read."""


def take(
    landing: Folder,
    inbox: Inbox,
    sources: Sequence[Source],
    *,
    ignore: Collection[str] = (),
    reload: Collection[str] = (),
    suspects: Collection[str] = (),
    tables: Sequence[DatabaseTable] = (),
    archive: Archive | None = None,
) -> Intake:
    """Commits what is new in `landing` and in `tables`.

    `ignore`, `reload` and `suspects` are paths relative to landing. A suspect is refused if it has anything new.
    """
    listing = Landing(landing, sources, ignore)
    refused = list(listing.refused)
    unlisted = set(reload).difference((file.path for file in listing.files), (note.path for note in refused))
    unlisted -= {table.path for table in tables}
    refused += [
        FileNote(path, "cannot be reloaded: no `paths` setting matches such a file in landing; check the name")
        for path in unlisted
    ]
    ledger = inbox.ledger()
    last_known = max(ledger.deliveries, default=0)
    with inbox.writing(), Load(inbox, ledger) as load:
        inbox.discard_uncommitted(ledger)
        deliveries = Deliveries(listing, ledger, load, Landed(inbox, ledger.load, archive))
        due = [file for file in listing.files if file.path in reload or deliveries.has_changed(file)]
        for file in _originals_first(due, ledger):
            with noting_refusal(file.path, refused):
                if file.path in suspects:
                    deliveries.take_unread(file)
                else:
                    (deliveries.reload if file.path in reload else deliveries.take)(file)
        deliveries.follow_to_copies()
        if revived := _revived(load.manifest, ledger, reload):
            load.note({REVIVED: revived})
        for table in tables:
            with noting_refusal(table.path, refused):
                take_table(table, inbox, ledger, load, in_whole=table.path in reload)
        if manifest := load.commit():
            ledger.apply(manifest)
    skipped = [*listing.skipped, *_without_news(listing.files, ledger)]
    unread = unread_parts(listing.files, ledger, above=last_known)
    return Intake(manifest, _by_path(refused), _by_path(skipped), unread, unread_parts(listing.files, ledger))


@contextmanager
def noting_refusal(path: str, refused: list[FileNote]) -> Iterator[None]:
    """Whatever is wrong with one file, the others go on. Trouble with the lake or its disk stops them all."""
    try:
        yield
    except RefusedFile as error:
        refused.append(FileNote(path, error.reason))
    except (LakeError, OSError):
        raise
    except Exception as error:
        log.debug("Reading %s failed.", path, exc_info=True)
        reason = f"could not be read ({one_line(error)}); export it again, or `withdraw` it"
        refused.append(FileNote(path, reason))


def unread_parts(files: Iterable[LandingFile], ledger: Ledger, above: int = 0) -> list[FileNote]:
    """Of the deliveries with a higher id that are in `files` and still count."""
    paths = {delivery.path for delivery in ledger.deliveries.values() if delivery.unread}
    held = ((file, ledger.delivery_in(file.path, file.stamp)) for file in files if file.path in paths)
    return _by_path(
        FileNote(file.path, reason)
        for file, delivery in held
        if delivery and delivery.path == file.path and delivery.id > above and delivery.id not in ledger.retired
        for reason in delivery.unread
    )


def _revived(manifest: Manifest, ledger: Ledger, reload: Collection[str]) -> dict[str, str]:
    """The new deliveries whose content the lake had only in withdrawn ones."""
    if not (ledger.retired and manifest.rows):
        return {}
    earlier = [manifest.deliveries.get(id_, old) for id_, old in ledger.deliveries.items()]
    withdrawn = {(old.source, old.content): old.path for old in earlier if old.end and old.rows}
    for old in earlier:
        if old.id not in ledger.retired:
            withdrawn.pop((old.source, old.content), None)
    return {
        str(new.id): withdrawn[new.source, new.content]
        for new in manifest.deliveries.values()
        if new.id not in ledger.deliveries and new.path not in reload and (new.source, new.content) in withdrawn
    }


def _by_path(notes: Iterable[FileNote]) -> list[FileNote]:
    return sorted(notes, key=attrgetter("path"))


def _originals_first(files: list[LandingFile], ledger: Ledger) -> Iterator[LandingFile]:
    """In their order, but that a file which grew comes before a copy of it that has kept its name and time."""
    changed = defaultdict(list)
    for file in files:
        if (state := ledger.files.get(file.path)) and state.delivery and state.stamp.size < file.stamp.size:
            changed[unpacked_name(file.path)].append(file)
    done = set()
    for file in files:
        namesakes = () if file.path in ledger.files else changed.get(unpacked_name(file.path), ())
        for first in (*(other for other in namesakes if is_same_time(other.stamp.mtime_ns, file.stamp.mtime_ns)), file):
            if first.path not in done:
                done.add(first.path)
                yield first


def _without_news(files: list[LandingFile], ledger: Ledger) -> Iterator[FileNote]:
    """The files of which a user may expect rows, and that gave none."""
    counting = {path: last.id for path, last in ledger.newest_by_path().items() if last.id not in ledger.retired}
    for file in files:
        state = ledger.files.get(file.path)
        if not state or state.stamp != file.stamp:
            continue
        if state.is_empty:
            yield FileNote(file.path, "is empty; it is read once it has rows")
        elif state.start_of:
            original = ledger.deliveries[state.start_of].path
            what = "what it held before" if original == file.path else original
            yield FileNote(file.path, f"has only the start of {what}, as a copy that has stalled would. {_TO_READ_IT}")
        elif state.delivery and not state.copy and counting.get(file.path, state.delivery) != state.delivery:
            yield FileNote(file.path, f"is back to earlier content with its earlier time. {_TO_READ_IT}")
