"""Brings the deliveries of a format 1 inbox up to what is recorded today.

They lack their file's time, a gzipped one is known only by its packed bytes, and a file that was merely packed or
copied was taken for a new delivery.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from retail_lake.intake.formats.content import is_gzipped, starts_of
from retail_lake.intake.formats.reading import FileReader
from retail_lake.intake.inbox.history import Stretch
from retail_lake.intake.inbox.ledger import Delivery, Fingerprint, Ledger, Manifest
from retail_lake.intake.landing.known import Sighting, at_time
from retail_lake.intake.landing.landed import Landed
from retail_lake.intake.landing.listing import Landing, LandingFile
from retail_lake.intake.landing.stalled import StalledCopies
from retail_lake.intake.refusal import RefusedFile


def is_format_one(delivery: Delivery) -> bool:
    return delivery.mtime_ns is None


def _is_packed(delivery: Delivery) -> bool:
    return bool(delivery.end and not delivery.end.is_text and is_gzipped(delivery.path))


class FormatOne:
    """Each method writes what it finds into `manifest`."""

    def __init__(
        self, landing: Landing, ledger: Ledger, history: dict[int, list[Stretch]], landed: Landed, manifest: Manifest
    ) -> None:
        self._landing = landing
        self._ledger = ledger
        self._history = history
        self._stalled = StalledCopies(landing, ledger, landed)
        self._manifest = manifest

    def complete(self) -> None:
        for delivery in filter(is_format_one, self._ledger.deliveries.values()):
            parts = self._history[delivery.id]
            whole = replace(delivery, mtime_ns=parts[-1].mtime_ns if parts else 0)
            if not delivery.end and parts:
                whole = replace(whole, superseded=parts[-1].delivery.content)
            if _is_packed(delivery) and (reader := self._read_through(delivery)):
                whole = replace(whole, end=reader.bookmark, before_tail=reader.before_tail)
            self._manifest.deliveries[delivery.id] = whole

    def retire_copies(self, retired_in: Mapping[int, int]) -> dict[int, int]:
        """Those that brought known content with its known time. Gives the original of each. Follows `complete`.

        `retired_in` has the load that retired a delivery. A copy stays if its original was withdrawn in its favour.
        """
        deliveries, seen = self._manifest.deliveries, self._sightings()
        originals: dict[int, int] = {}
        for copy in [*deliveries.values()]:
            parts = self._history[copy.id]
            if len(parts) != 1 or copy.start or not copy.end or copy.id in self._ledger.retired or _is_reload(parts[0]):
                continue
            same = [*at_time(seen[copy.source, copy.end.fingerprint], parts[0].mtime_ns)]
            same += [one for one in at_time(seen[copy.source, None], parts[0].mtime_ns) if self._unpacks(one, copy)]
            load = parts[0].manifest.load
            earlier = {one.delivery for one in same if max(self._load_of(one), retired_in.get(one.delivery, 0)) < load}
            if earlier := earlier - originals.keys():
                originals[copy.id] = max(earlier)
                self._retire(copy, deliveries[originals[copy.id]], copy.end.fingerprint)
        return originals

    def _retire(self, copy: Delivery, original: Delivery, content: Fingerprint) -> None:
        if _is_packed(original):
            self._manifest.deliveries[original.id] = replace(original, end=copy.end, before_tail=copy.before_tail)
        self._manifest.deliveries[copy.id] = replace(copy.superseded_at(copy.path), mtime_ns=0)
        self._manifest.retired.append(copy.id)
        if (state := self._ledger.files.get(copy.path)) and state.delivery == copy.id:
            self._manifest.files[copy.path] = replace(state, delivery=original.id, copy=content)

    def _sightings(self) -> dict[tuple[str, Fingerprint | None], list[Sighting]]:
        """By source and content, which is None for a gzip file that has gone."""
        seen: dict[tuple[str, Fingerprint | None], list[Sighting]] = defaultdict(list)
        for now in self._manifest.deliveries.values():
            for part in self._history[now.id]:
                content = part.delivery.content
                if _is_packed(part.delivery):
                    content = None if _is_packed(now) else now.content
                if part.mtime_ns:
                    seen[now.source, content].append(Sighting(part.mtime_ns, now.id))
                    if content != part.delivery.content:
                        seen[now.source, part.delivery.content].append(Sighting(part.mtime_ns, now.id))
        return defaultdict(list, {key: sorted(sightings) for key, sightings in seen.items()})

    def _load_of(self, seen: Sighting) -> int:
        return next(part.manifest.load for part in self._history[seen.delivery] if part.mtime_ns == seen.mtime_ns)

    def _unpacks(self, packed: Sighting, copy: Delivery) -> bool:
        original, file = self._manifest.deliveries[packed.delivery], self._files.get(copy.path)
        state = self._ledger.files.get(copy.path)
        if original.id >= copy.id or original.rows != copy.rows or not file or not state or state.delivery != copy.id:
            return False
        reader = self._reader(file)
        try:
            return self._stalled.has_rows_of(reader, file, original) and reader.bookmark.fingerprint == copy.content
        except RefusedFile:
            return False  # With no evidence, the delivery stays.

    def _read_through(self, packed: Delivery) -> FileReader | None:
        """None if no file has the delivery's bytes, or if today's settings cannot read them."""
        for file in self._gzipped.get((packed.source, packed.end.size if packed.end else 0), ()):
            try:
                if starts_of(self._landing.folder, file.path, [file.stamp.size], unpack=False) == [packed.content]:
                    reader = self._reader(file)
                    return reader if sum(map(len, reader)) else None
            except RefusedFile:
                continue  # The delivery stays known by its packed bytes.
        return None

    def _reader(self, file: LandingFile) -> FileReader:
        return FileReader(self._landing.folder, file.path, file.stamp.size, file.source, lambda: True, None)

    @cached_property
    def _files(self) -> dict[str, LandingFile]:
        return {file.path: file for file in self._landing.files}

    @cached_property
    def _gzipped(self) -> dict[tuple[str, int], list[LandingFile]]:
        found = defaultdict(list)
        for file in self._landing.files:
            if is_gzipped(file.path):
                found[file.source.name, file.stamp.size].append(file)
        return found


def _is_reload(part: Stretch) -> bool:
    """Then the same load gave up an earlier delivery of the path."""
    return any(not other.end and other.path == part.delivery.path for other in part.manifest.deliveries.values())
