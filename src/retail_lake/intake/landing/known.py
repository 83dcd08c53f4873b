"""Recognises a delivery's content in another file: one that was moved, copied, packed or unpacked."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from retail_lake.intake.formats.content import is_gzipped, starts_of
from retail_lake.intake.inbox.ledger import Delivery, Fingerprint, Ledger
from retail_lake.intake.landing.listing import Landing, LandingFile
from retail_lake.intake.refusal import RefusedFile

SECOND = 10**9
# What tools round a file's time to, in nanoseconds: zip and FAT keep every other second.
_PRECISIONS = (10**3, 10**6, 10**7, SECOND, 2 * SECOND)


def is_same_time(one: int, other: int) -> bool:
    """Whether one time is the other as some tool kept it. A copy that is made a moment later has a time of its own."""
    apart = abs(one - other)
    return apart < _PRECISIONS[0] or any(apart < step and 0 in (one % step, other % step) for step in _PRECISIONS)


class Sighting(NamedTuple):
    mtime_ns: int
    delivery: int


@dataclass(frozen=True)
class Match:
    delivery: Delivery
    copy: Fingerprint | None = None
    """Set if the file is only a copy. Otherwise the delivery has moved to it, and may have grown."""


def at_time(sightings: list[Sighting], mtime_ns: int) -> Iterator[Sighting]:
    """Those with the very same time first, and the newest delivery first. `sightings` are sorted."""
    for margin in (0, _PRECISIONS[-1]):
        first, stop = bisect_left(sightings, (mtime_ns - margin,)), bisect_left(sightings, (mtime_ns + margin + 1,))
        nearby = (sightings[index] for index in reversed(range(first, stop)))
        yield from (sighting for sighting in nearby if is_same_time(sighting.mtime_ns, mtime_ns))


class KnownContent:
    """Of one source. A file is looked up by its fingerprint, so its cost does not grow with the number of deliveries.

    `changed` are the deliveries that this load has dealt with so far.
    """

    def __init__(self, source: str, landing: Landing, ledger: Ledger, changed: Mapping[int, Delivery]) -> None:
        self._landing = landing
        self._ledger = ledger
        self._changed = changed
        self._deliveries = [delivery for delivery in ledger.deliveries.values() if delivery.source == source]
        self._files = [state for state in ledger.files.values() if state.source == source and state.delivery]
        self._is_held: dict[int, bool] = {}
        # A new file's time is seldom one of these, and then nothing more has to be worked out.
        times = (*(one.mtime_ns for one in self._deliveries), *(state.stamp.mtime_ns for state in self._files))
        self._seconds = {time // SECOND for time in times if time}

    def find(self, file: LandingFile) -> Match | None:
        second = file.stamp.mtime_ns // SECOND
        if not self._displaced and self._seconds.isdisjoint(range(second - 2, second + 3)):
            return None
        wholes = self._wholes(file)
        for whole in wholes:
            if match := self._with_same_time(file, whole) or self._moved(file, whole, is_whole=True):
                return match
        if not self._displaced:
            return None
        size = wholes[-1].size if wholes else file.stamp.size
        sizes = self._displaced_sizes[: bisect_right(self._displaced_sizes, size - 1)]
        starts = starts_of(self._landing.folder, file.path, sizes, unpack=is_gzipped(file.path))
        moves = (self._moved(file, start, is_whole=False) for start in reversed(starts) if start in self._displaced)
        return next(filter(None, moves), None)

    def note(self, delivery: Delivery) -> None:
        """Adds what a file of this load has grown to, since a copy of that may follow it."""
        if delivery.content and delivery.mtime_ns:
            sightings, sighting = self._seen[delivery.content], Sighting(delivery.mtime_ns, delivery.id)
            sightings.insert(bisect_left(sightings, sighting), sighting)
            self._seconds.add(delivery.mtime_ns // SECOND)
            self._sizes.add(delivery.content.size)
            self._largest = max(self._largest, delivery.content.size)

    def packed_at_time_of(self, file: LandingFile) -> list[Delivery]:
        """The gzipped deliveries of which only the packed bytes are known, if they have the file's time."""
        return [self._ledger.deliveries[seen.delivery] for seen in at_time(self._packed, file.stamp.mtime_ns)]

    def is_at_its_path(self, delivery: Delivery) -> bool:
        if delivery.id not in self._is_held:
            self._is_held[delivery.id] = delivery.id in self._in_place or self._holds(delivery)
        return self._is_held[delivery.id]

    def _wholes(self, file: LandingFile) -> list[Fingerprint]:
        """Of its bytes, if any known content has their size, and then of what they unpack to."""
        folder, size = self._landing.folder, file.stamp.size
        wholes = starts_of(folder, file.path, [size], unpack=False) if size in self._sizes else []
        if is_gzipped(file.path):
            wholes += starts_of(folder, file.path, [self._largest + 1], unpack=True)
        return wholes

    def _with_same_time(self, file: LandingFile, content: Fingerprint) -> Match | None:
        away = self._displaced.get(content, [])
        for sighting in at_time(away, file.stamp.mtime_ns):
            delivery = self._ledger.deliveries[sighting.delivery]
            if delivery.id not in self._changed and (delivery.path == file.path or not self.is_at_its_path(delivery)):
                del away[bisect_left(away, sighting)]
                return Match(delivery)
        seen = next(at_time(self._seen.get(content, []), file.stamp.mtime_ns), None)
        return seen and Match(self._changed.get(seen.delivery) or self._ledger.deliveries[seen.delivery], content)

    def _moved(self, file: LandingFile, content: Fingerprint, *, is_whole: bool) -> Match | None:
        """With a new time, as when a move is a copy and a deletion, or when the file grew."""
        away = self._displaced.get(content, [])
        for index in reversed(range(len(away))):
            delivery = self._ledger.deliveries[away[index].delivery]
            # A path that goes back to what it held before is delivering that again, to undo what came between.
            is_delivered_again = delivery.path == file.path or (
                is_whole and is_gzipped(delivery.path) != is_gzipped(file.path)
            )
            if not (delivery.id in self._changed or is_delivered_again or self.is_at_its_path(delivery)):
                del away[index]
                return Match(delivery)
        return None

    @cached_property
    def _seen(self) -> dict[Fingerprint, list[Sighting]]:
        seen: dict[Fingerprint, list[Sighting]] = defaultdict(list)
        for delivery in self._deliveries:
            if delivery.mtime_ns and (content := delivery.content):
                seen[content].append(Sighting(delivery.mtime_ns, delivery.id))
        for state in self._files:
            held = state.delivery and self._ledger.deliveries[state.delivery]
            if held and (content := state.copy or held.content) and state.stamp.mtime_ns:
                seen[content].append(Sighting(state.stamp.mtime_ns, held.id))
        for sightings in seen.values():
            sightings.sort()
        return seen

    @cached_property
    def _sizes(self) -> set[int]:
        return {content.size for content in (*self._seen, *self._displaced)}

    @cached_property
    def _largest(self) -> int:
        return max(self._sizes, default=0)

    @cached_property
    def _in_place(self) -> set[int]:
        held = ((file, self._ledger.delivery_in(file.path, file.stamp)) for file in self._landing.files)
        return {delivery.id for file, delivery in held if delivery and delivery.path == file.path}

    @cached_property
    def _displaced(self) -> dict[Fingerprint, list[Sighting]]:
        """The deliveries that are not plainly where they were."""
        displaced: dict[Fingerprint, list[Sighting]] = {}
        for delivery in self._deliveries:
            if delivery.end and delivery.id not in self._in_place:
                sighting = Sighting(self._ledger.time_of(delivery), delivery.id)
                displaced.setdefault(delivery.end.fingerprint, []).append(sighting)
        return {content: sorted(sightings) for content, sightings in displaced.items()}

    @cached_property
    def _displaced_sizes(self) -> list[int]:
        return sorted({content.size for content in self._displaced})

    @cached_property
    def _packed(self) -> list[Sighting]:
        return sorted(
            Sighting(self._ledger.time_of(delivery), delivery.id)
            for delivery in self._deliveries
            if delivery.rows and delivery.end and not delivery.end.is_text and is_gzipped(delivery.path)
        )

    def _holds(self, delivery: Delivery) -> bool:
        if not (end := delivery.end):
            return False
        try:
            if self._landing.stamp(delivery.path) is None:
                return False
            unpack = end.is_text and is_gzipped(delivery.path)
            return starts_of(self._landing.folder, delivery.path, [end.size], unpack=unpack) == [end.fingerprint]
        except (RefusedFile, OSError):
            # That file is refused in its own turn. Taking this one for a copy can repeat rows, but cannot lose any.
            return True
