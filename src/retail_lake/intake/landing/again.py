"""Reads a delivery again from a file that still has its content. The new rows keep the place of the old ones."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import pyarrow as pa

from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.content import file_type, is_gzipped, starts_of
from retail_lake.intake.formats.reading import FileReader
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.history import Stretch, stretches
from retail_lake.intake.inbox.ledger import Bookmark, Delivery, Fingerprint, Ledger
from retail_lake.intake.landing.deliveries import advanced
from retail_lake.intake.landing.listing import Landing, LandingFile
from retail_lake.intake.landing.load import Load


class SecondReadings:
    """`load` takes no other rows. `ledger` has seen the files of `landing`."""

    def __init__(self, landing: Landing, inbox: Inbox, ledger: Ledger, load: Load) -> None:
        self._landing = landing
        self._inbox = inbox
        self._ledger = ledger
        self._load = load
        self._next_id = max(ledger.deliveries, default=0) + 1

    def file_with(self, delivery: Delivery) -> LandingFile | None:
        """Its own file if that still has its content, else any other that has."""
        files = self._files_by_content.get((delivery.source, delivery.content), [])
        return min(files, key=lambda file: file.path != delivery.path, default=None)

    def read(self, old: Delivery, file: LandingFile) -> bool:
        """Lands the delivery anew and retires the old one. False if the file has changed after all."""
        if not old.end or not self._holds(file, old.end):
            return False
        size = old.end.size if file_type(file.path) == "text" else file.stamp.size
        reader = FileReader(self._landing.folder, file.path, size, file.source, lambda: True, old.start)
        new = Delivery(self._next_id, old.source, old.path, start=old.start, stands_for=old.order[0])
        rows = self._load.land(file, new.id, reader, self._places(self._stretches[old.id]))
        self._next_id += 1
        manifest, new = self._load.manifest, advanced(new, file, reader, rows, self._load.last_row(old.source))
        manifest.deliveries[new.id] = replace(new, mtime_ns=old.mtime_ns)
        manifest.deliveries[old.id] = old.superseded_at(old.path)
        manifest.retired.append(old.id)
        for path in self._paths_by_delivery.get(old.id, ()):
            manifest.files[path] = replace(self._ledger.files[path], delivery=new.id)
        return True

    def _holds(self, file: LandingFile, end: Bookmark) -> bool:
        # Plain text may go on beyond the delivery's end, which is where reading stops. Another file is read whole.
        size = end.size if file_type(file.path) == "text" else end.size + 1
        unpack = end.is_text and is_gzipped(file.path)
        return starts_of(self._landing.folder, file.path, [size], unpack=unpack) == [end.fingerprint]

    def _places(self, parts: list[Stretch]) -> Callable[[Rows], pa.Array]:
        """Gives each row the first `_row` of the stretch that had its line."""
        last_lines = [self._last_line(part) for part in parts[:-1]]

        def places(rows: Rows) -> pa.Array:
            return arrays.integers(parts[bisect_left(last_lines, line)].rows.start for line in rows.lines.to_pylist())

        return places

    def _last_line(self, part: Stretch) -> int:
        was_cut = part.rows[-1] in self._ledger.retired_rows.get(part.delivery.id, ())
        mark = (part.delivery.before_tail if was_cut else part.delivery.end) or Bookmark()
        return mark.lines + mark.is_mid_line

    @cached_property
    def _stretches(self) -> dict[int, list[Stretch]]:
        return stretches(self._inbox)

    @cached_property
    def _files_by_content(self) -> dict[tuple[str, Fingerprint | None], list[LandingFile]]:
        found: dict[tuple[str, Fingerprint | None], list[LandingFile]] = {}
        for file in self._landing.files:
            if (state := self._ledger.files.get(file.path)) and state.delivery:
                content = state.copy or self._ledger.deliveries[state.delivery].content
                found.setdefault((file.source.name, content), []).append(file)
        return found

    @cached_property
    def _paths_by_delivery(self) -> dict[int | None, list[str]]:
        found: dict[int | None, list[str]] = {}
        for path, state in self._ledger.files.items():
            found.setdefault(state.delivery, []).append(path)
        return found
