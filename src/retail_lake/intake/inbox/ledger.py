"""Intake's state: a manifest for each load, and the ledger that they add up to."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

Notes = Mapping[str, Mapping[str, str | None]]
"""The caller's own state, as a patch for each topic. None deletes a key."""


class Stamp(NamedTuple):
    """A file with the same stamp is not opened again."""

    size: int
    mtime_ns: int
    ctime_ns: int


class Fingerprint(NamedTuple):
    """Of a file's content, or of its first bytes."""

    size: int
    digest: str


@dataclass(frozen=True, slots=True)
class Bookmark:
    """A place in a file's content, with all that it takes to read on from there."""

    size: int = 0
    digest: str = ""
    lines: int = 0
    """The line ends so far."""
    ending: str = "\n"
    """The last character if it is CR or LF, else empty."""
    separator: str = ""
    header: tuple[str, ...] = ()
    width: int = 0
    encoding: str = ""
    decoder_state: int = 0
    """Holds the byte order, which only the start of a UTF-16 file shows."""

    @property
    def is_mid_line(self) -> bool:
        return not self.ending

    @property
    def is_text(self) -> bool:
        """Otherwise it stands for all of a file's bytes as they are: a workbook's, or in format 1 a gzip file's."""
        return bool(self.header)

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(self.size, self.digest)


@dataclass(frozen=True, slots=True)
class Delivery:
    """One file's content, however many loads read it as it grew."""

    id: int
    source: str
    path: str
    rows: int = 0
    start: Bookmark | None = None
    """Set when the file's earlier lines belong to a withdrawn delivery."""
    end: Bookmark | None = None
    """None once another delivery has taken over these bytes."""
    before_tail: Bookmark | None = None
    """Where an unfinished end that was taken begins."""
    tail_rows: tuple[int, ...] | None = None
    """The `_row` of each row of that end. None if they have to be looked up."""
    mtime_ns: int | None = None
    """The file's time when `end` was reached. Format 1 did not keep it."""
    unread: tuple[str, ...] = ()
    """Why parts of the file were not read."""
    superseded: Fingerprint | None = None
    """What is left of `end` once another delivery has taken over."""
    stands_for: int | None = None
    """The delivery whose place this one has, having been read again for it."""
    builds_on: int | None = None
    """Of a database's table: the last delivery that held all of it. Those since hold only what changed."""

    @property
    def content(self) -> Fingerprint | None:
        return self.end.fingerprint if self.end else self.superseded

    @property
    def order(self) -> tuple[int, int]:
        return self.stands_for or self.id, self.id

    def superseded_at(self, path: str) -> "Delivery":
        bare = replace(self, start=None, end=None, before_tail=None, tail_rows=None, unread=())
        return replace(bare, path=path, superseded=self.content)


@dataclass(frozen=True, slots=True)
class FileState:
    source: str
    stamp: Stamp
    delivery: int | None
    """None while the file has no rows, or none that are news."""
    is_empty: bool = False
    copy: Fingerprint | None = None
    """Set if the delivery's own file is another."""
    start_of: int | None = None
    """The delivery of which the file holds only the start."""


@dataclass(frozen=True)
class Manifest:
    """What one load changed."""

    load: int
    created_at: datetime
    rows: dict[str, int] = field(default_factory=dict)
    parquet: dict[str, list[str]] = field(default_factory=dict)
    unknown_columns: dict[str, list[str]] = field(default_factory=dict)
    retired: list[int] = field(default_factory=list)
    notes: Notes = field(default_factory=dict)
    extra_names: dict[str, dict[str, str]] = field(default_factory=dict)
    present_columns: dict[str, list[str]] = field(default_factory=dict)
    deliveries: dict[int, Delivery] = field(default_factory=dict)
    files: dict[str, FileState] = field(default_factory=dict)
    retired_rows: dict[int, list[int]] = field(default_factory=dict)


@dataclass
class Ledger:
    load: int = 0
    rows: dict[str, int] = field(default_factory=dict)
    last_landed_at: dict[str, datetime] = field(default_factory=dict)
    extra_names: dict[str, dict[str, str]] = field(default_factory=dict)
    """By source, the stored name of each extra column by its match key."""
    present_columns: dict[str, list[str]] = field(default_factory=dict)
    """By source, the columns that any of its files has had. The others are null in every row."""
    deliveries: dict[int, Delivery] = field(default_factory=dict)
    retired: set[int] = field(default_factory=set)
    notes: dict[str, dict[str, str]] = field(default_factory=dict)
    files: dict[str, FileState] = field(default_factory=dict)
    retired_rows: dict[int, list[int]] = field(default_factory=dict)
    """By delivery, the `_row` of each line that was taken cut, and has been read again."""

    @property
    def extra_columns(self) -> dict[str, list[str]]:
        return {source: list(names.values()) for source, names in self.extra_names.items()}

    def delivery_in(self, path: str, stamp: Stamp) -> Delivery | None:
        """The one that a file holds, as its own file or as a copy. None if the file has changed since it was seen."""
        state = self.files.get(path)
        return self.deliveries[state.delivery] if state and state.delivery and state.stamp == stamp else None

    def time_of(self, delivery: Delivery) -> int:
        """The last time that its file had. 0 if that is not known."""
        state = self.files.get(delivery.path)
        return state.stamp.mtime_ns if state and state.delivery == delivery.id else delivery.mtime_ns or 0

    def newest_by_path(self) -> dict[str, Delivery]:
        return {delivery.path: delivery for delivery in sorted(self.deliveries.values(), key=attrgetter("order"))}

    def copy(self) -> "Ledger":
        """One that `apply` can change alone."""
        return Ledger(**{name: copy(held) for name, held in vars(self).items()})

    def apply(self, manifest: Manifest) -> None:
        self.load = manifest.load
        for source, rows in manifest.rows.items():
            self.rows[source] = self.rows.get(source, 0) + rows
            self.last_landed_at[source] = manifest.created_at
        for delivery in manifest.deliveries.values():
            self._forget_path(delivery)
        self.deliveries |= manifest.deliveries
        self.files |= manifest.files
        self.extra_names |= manifest.extra_names
        self.present_columns |= manifest.present_columns
        self.retired.update(manifest.retired)
        for id_, cut in manifest.retired_rows.items():
            self.retired_rows[id_] = [*self.retired_rows.get(id_, ()), *cut]
        for topic, patch in manifest.notes.items():
            merged = {**self.notes.get(topic, {}), **patch}
            self.notes[topic] = {key: value for key, value in merged.items() if value is not None}

    def _forget_path(self, delivery: Delivery) -> None:
        """A delivery may have moved. The manifest that changes it also says which file holds it now."""
        if (before := self.deliveries.get(delivery.id)) and before.path != delivery.path:
            state = self.files.get(before.path)
            if state and state.delivery == delivery.id and not state.copy:
                del self.files[before.path]
