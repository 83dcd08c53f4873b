"""Decides, for each landing file, which delivery it is and where reading starts."""

from dataclasses import replace
from functools import cache, cached_property

from retail_lake.intake.formats.content import file_type, is_gzipped, starts_of
from retail_lake.intake.formats.reading import EarlierBytesChanged, FileReader
from retail_lake.intake.formats.text import LastLineGrew
from retail_lake.intake.inbox.ledger import Bookmark, Delivery, FileState, Fingerprint, Ledger
from retail_lake.intake.landing.known import KnownContent
from retail_lake.intake.landing.landed import Landed
from retail_lake.intake.landing.listing import Landing, LandingFile
from retail_lake.intake.landing.load import Load
from retail_lake.intake.landing.stalled import StalledCopies
from retail_lake.intake.refusal import RefusedFile

_LAST_LINE = 2**62


class Deliveries:
    """Each method changes the load only after its file has been read to the end, so a refusal changes nothing."""

    def __init__(self, landing: Landing, ledger: Ledger, load: Load, landed: Landed) -> None:
        self._landing = landing
        self._ledger = ledger
        self._load = load
        self._landed = landed
        self._manifest = load.manifest
        self._known = cache(lambda source: KnownContent(source, landing, ledger, load.manifest.deliveries))
        self._stalled = StalledCopies(landing, ledger, landed)
        self._next_id = max(ledger.deliveries, default=0) + 1

    def has_changed(self, file: LandingFile) -> bool:
        state = self._ledger.files.get(file.path)
        return not (state and state.stamp == file.stamp and state.source == file.source.name)

    def take(self, file: LandingFile) -> None:
        """Lands what is new in a file that has changed."""
        state = self._ledger.files.get(file.path)
        file_type(file.path)  # Refuses a large archive before it is hashed.
        own = self._own(file, state)
        if (own and self._carry_on(file, own)) or self._recognise(file, state):
            return
        if original := self._stalled.original_of(file, own):
            self._manifest.files[file.path] = FileState(file.source.name, file.stamp, None, start_of=original.id)
        else:
            self._read_new(file, start=None)

    def take_unread(self, file: LandingFile) -> None:
        """Follows a file whose content is known, and refuses any other without looking at its rows."""
        if (state := self._ledger.files.get(file.path)) and state.stamp == file.stamp:
            return
        match = self._known(file.source.name).find(file)
        if match and match.copy:
            self._record_copy(file, match.delivery, match.copy)
        elif match and match.delivery.content and self._is_exactly(file, match.delivery.content):
            self._record(file, match.delivery)
        else:
            raise RefusedFile("was left unread, since it may be what stopped the last run")

    def reload(self, file: LandingFile) -> None:
        """Lands the whole file, in place of its newest delivery."""
        known = self._ledger.deliveries | self._manifest.deliveries
        earlier = [delivery for delivery in known.values() if delivery.path == file.path]
        held = self._ledger.delivery_in(file.path, file.stamp)
        if held and held.path != file.path and held.content == self._ledger.files[file.path].copy:
            earlier = [held]
        self._read_new(file, start=None)
        if earlier:
            self._supersede(max(earlier, key=lambda delivery: delivery.order), file)

    def follow_to_copies(self) -> None:
        """A delivery whose own file has gone, or holds another, is from now on at a copy of it."""
        recorded = self._ledger.files | self._manifest.files
        if not any(state.copy for state in recorded.values()):
            return
        states = {file.path: recorded.get(file.path) for file in self._landing.files}
        for file in self._landing.files:
            state = states[file.path]
            if not (state and state.delivery and state.copy and state.stamp == file.stamp):
                continue
            delivery = self._manifest.deliveries.get(state.delivery) or self._ledger.deliveries[state.delivery]
            # A file that is empty, stalled or refused may be on its way back to the same content.
            there = states.get(delivery.path)
            has_left = delivery.path not in states or (there and there.delivery not in (None, delivery.id))
            is_whole = delivery.end and delivery.end.fingerprint == state.copy
            if has_left and is_whole and delivery.id not in self._manifest.deliveries:
                self._record(file, delivery)

    def _own(self, file: LandingFile, state: FileState | None) -> Delivery | None:
        """The delivery that this path last held, unless it has moved away."""
        if not state or state.source != file.source.name or state.copy:
            return None
        # A copy that overwrites a file passes through states that have no delivery: empty, and half way.
        own = self._ledger.deliveries[state.delivery] if state.delivery else self._newest_by_path.get(file.path)
        is_here = own and own.end and own.source == file.source.name and own.id not in self._manifest.deliveries
        return own if is_here else None

    @cached_property
    def _newest_by_path(self) -> dict[str, Delivery]:
        return self._ledger.newest_by_path()

    def _recognise(self, file: LandingFile, state: FileState | None) -> bool:
        """Whether the file has content that is known from another file."""
        known = self._known(file.source.name)
        if state and state.source == file.source.name and state.copy and self._is_exactly(file, state.copy):
            self._manifest.files[file.path] = replace(state, stamp=file.stamp)
            return True
        if match := known.find(file):
            if not match.copy:
                return self._carry_on(file, match.delivery)
            self._record_copy(file, match.delivery, match.copy)
            return True
        for packed in known.packed_at_time_of(file) if file_type(file.path) in ("text", "gzip") else ():
            reader = self._reader(file, None)
            if self._stalled.has_rows_of(reader, file, packed):
                if packed.id in self._manifest.deliveries or known.is_at_its_path(packed):
                    self._record_copy(file, packed, reader.bookmark.fingerprint)
                else:
                    self._record(file, self._advanced(packed, file, reader, rows=0))
                return True
        return False

    def _is_exactly(self, file: LandingFile, content: Fingerprint) -> bool:
        return starts_of(self._landing.folder, file.path, [content.size + 1], unpack=is_gzipped(file.path)) == [content]

    def _carry_on(self, file: LandingFile, delivery: Delivery) -> bool:
        """False if the file does not start with the delivery's bytes."""
        is_withdrawn = delivery.id in self._ledger.retired
        try:
            try:
                (self._read_after_withdrawn if is_withdrawn else self._read_on)(file, delivery, delivery.end)
            except LastLineGrew:
                (self._read_after_withdrawn if is_withdrawn else self._read_tail)(file, delivery, delivery.before_tail)
        except (EarlierBytesChanged, LastLineGrew):
            return False
        return True

    def _read_on(self, file: LandingFile, delivery: Delivery, start: Bookmark | None) -> None:
        reader = self._reader(file, start)
        rows = self._load.land(file, delivery.id, reader)
        after = self._advanced(delivery, file, reader, rows)
        self._record(file, after)
        if after.end != delivery.end:
            self._known(file.source.name).note(after)

    def _read_tail(self, file: LandingFile, delivery: Delivery, before_tail: Bookmark | None) -> None:
        """What was taken for a whole line was not. Its row is retired, and the line is read again."""
        cut = delivery.tail_rows
        if cut is None and before_tail:
            landed = self._landed.rows([delivery], range(before_tail.lines + 1, _LAST_LINE))
            cut = None if landed is None else tuple(landed["_row"].to_pylist())
        if cut is None or not before_tail:  # Nothing says which rows those were.
            self._read_new(file, delivery.start)
            self._supersede(delivery, file)
            return
        self._read_on(file, delivery, before_tail)
        if cut:
            self._manifest.retired_rows[delivery.id] = list(cut)

    def _read_after_withdrawn(self, file: LandingFile, withdrawn: Delivery, start: Bookmark | None) -> None:
        reader = self._reader(file, start)
        if rows := self._load.land(file, self._next_id, reader):
            self._record(file, self._advanced(self._new(file, start), file, reader, rows))
            self._supersede(withdrawn, file)
        else:
            self._record(file, self._advanced(withdrawn, file, reader, rows))

    def _read_new(self, file: LandingFile, start: Bookmark | None) -> None:
        reader = self._reader(file, start)
        try:
            rows = self._load.land(file, self._next_id, reader)
        except (EarlierBytesChanged, LastLineGrew):
            self._read_new(file, start=None)  # Rewritten since `start` was checked, a moment ago.
            return
        if rows or start or reader.unread:
            self._record(file, self._advanced(self._new(file, start), file, reader, rows))
        else:
            self._manifest.files[file.path] = FileState(file.source.name, file.stamp, None, reader.is_empty)

    def _reader(self, file: LandingFile, start: Bookmark | None) -> FileReader:
        is_still = cache(lambda: self._landing.is_still(file))
        return FileReader(self._landing.folder, file.path, file.stamp.size, file.source, is_still, start)

    def _new(self, file: LandingFile, start: Bookmark | None) -> Delivery:
        self._next_id += 1
        return Delivery(self._next_id - 1, file.source.name, file.path, start=start, mtime_ns=file.stamp.mtime_ns)

    def _advanced(self, delivery: Delivery, file: LandingFile, reader: FileReader, rows: int) -> Delivery:
        if reader.bookmark == delivery.end:
            return delivery
        return advanced(delivery, file, reader, rows, self._load.last_row(file.source.name))

    def _record(self, file: LandingFile, delivery: Delivery) -> None:
        self._manifest.deliveries[delivery.id] = replace(delivery, path=file.path)
        # With the size that was taken, a file with an end left over is opened again whatever its times.
        is_plain = file_type(file.path) == "text"
        stamp = file.stamp._replace(size=delivery.end.size) if delivery.end and is_plain else file.stamp
        self._manifest.files[file.path] = FileState(file.source.name, stamp, delivery.id)

    def _record_copy(self, file: LandingFile, delivery: Delivery, content: Fingerprint) -> None:
        self._manifest.files[file.path] = FileState(file.source.name, file.stamp, delivery.id, copy=content)

    def _supersede(self, delivery: Delivery, file: LandingFile) -> None:
        self._manifest.deliveries[delivery.id] = delivery.superseded_at(file.path)
        if delivery.id not in self._ledger.retired:
            self._manifest.retired.append(delivery.id)


def advanced(delivery: Delivery, file: LandingFile, reader: FileReader, rows: int, last_row: int) -> Delivery:
    """The delivery after `reader` has landed `rows` more of it, up to the `_row` that is `last_row`."""
    return replace(
        delivery,
        rows=delivery.rows + rows,
        end=reader.bookmark,
        before_tail=reader.before_tail,
        tail_rows=tuple(range(last_row - reader.tail_rows + 1, last_row + 1)) if reader.before_tail and rows else None,
        mtime_ns=file.stamp.mtime_ns,
        unread=tuple(reader.unread),
    )
