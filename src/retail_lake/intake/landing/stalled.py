"""Recognises a copy that stopped half way: a file that holds only the start of a known delivery.

Its rows are no news, and its last one may be cut inside a number.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

import pyarrow as pa

from retail_lake.intake import limits
from retail_lake.intake.formats.composed import composed
from retail_lake.intake.formats.content import blocks_of, file_type, is_gzipped, opened, starts_of, unpacked_name
from retail_lake.intake.formats.headers import match_key
from retail_lake.intake.formats.reading import FileReader
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.inbox.ledger import Bookmark, Delivery, Ledger
from retail_lake.intake.landing.landed import Landed, is_among
from retail_lake.intake.landing.listing import Landing, LandingFile
from retail_lake.intake.refusal import RefusedFile
from retail_lake.intake.source import ERASED

# A file is compared with this many of the newest files that have its name, at first by this many bytes.
_NAMESAKES = 8
_FIRST_LOOK_BYTES = 2**14


class StalledCopies:
    def __init__(self, landing: Landing, ledger: Ledger, landed: Landed) -> None:
        self._landing = landing
        self._ledger = ledger
        self._landed = landed

    def original_of(self, file: LandingFile, own: Delivery | None) -> Delivery | None:
        """The delivery that the file is the start of: `own`, which it overwrote, or one of its name elsewhere."""
        if file_type(file.path) != "text":
            return None
        if own and own.end and own.end.is_text and file.stamp.size < own.end.size and self._starts(file, own, own.end):
            return own
        for other, delivery in self._namesakes[file.source.name, unpacked_name(file.path)][-_NAMESAKES:]:
            if delivery.end and file.stamp.size < delivery.end.size and self._has_start(other, file):
                return delivery
        return None

    def has_rows_of(self, reader: FileReader, file: LandingFile, delivery: Delivery) -> bool:
        """Whether the file's rows are all of the delivery's, and no more."""
        return self._agreeing_rows(reader, file, [delivery], may_be_cut=False) == delivery.rows

    @cached_property
    def _namesakes(self) -> dict[tuple[str, str], list[tuple[LandingFile, Delivery]]]:
        """By source and name, the loaded files that are still as they were, oldest first."""
        found = defaultdict(list)
        for file in self._landing.files:
            if delivery := self._ledger.delivery_in(file.path, file.stamp):
                found[file.source.name, unpacked_name(file.path)].append((file, delivery))
        return found

    def _has_start(self, original: LandingFile, file: LandingFile) -> bool:
        folder, size = self._landing.folder, file.stamp.size
        try:
            return size > 0 and all(
                starts_of(folder, original.path, [length], unpack=is_gzipped(original.path))
                == starts_of(folder, file.path, [length], unpack=False)
                for length in sorted({min(size, _FIRST_LOOK_BYTES), size})
            )
        except RefusedFile:
            return False  # If it is `file` that cannot be read, reading its rows says so.

    def _starts(self, file: LandingFile, delivery: Delivery, end: Bookmark) -> bool:
        """The delivery's bytes are gone, so the file is compared with the rows that they gave."""
        if self._is_start_of_header(file, end):
            return True
        try:
            return self._has_first_rows(file, delivery, end, lambda: self._landing.is_still(file))
        except RefusedFile:
            # It may stop inside a character. Any other cause refuses the file without its last line too.
            return self._has_first_rows(file, delivery, end, lambda: False)

    def _is_start_of_header(self, file: LandingFile, end: Bookmark) -> bool:
        if not 0 < file.stamp.size <= limits.MAX_RECORD_SIZE:
            return False
        with opened(self._landing.folder, file.path, unpack=False) as stream:
            text = b"".join(blocks_of(stream, file.stamp.size)).decode(end.encoding, "ignore")
        header = end.separator.join(end.header).replace('"', "")
        return header.startswith(text.lstrip("\ufeff").replace('"', ""))

    def _has_first_rows(
        self, file: LandingFile, delivery: Delivery, end: Bookmark, is_still: Callable[[], bool]
    ) -> bool:
        reader = FileReader(self._landing.folder, file.path, file.stamp.size, file.source, is_still, None)
        if self._agreeing_rows(reader, file, self._with_earlier_lines(delivery), may_be_cut=True) is None:
            return False
        mark = reader.bookmark
        # The same rows in fewer bytes, as with other line ends, are a whole file.
        is_whole = mark.lines > end.lines or (mark.lines == end.lines and mark.ending not in ("", "\r"))
        return mark.header == end.header and not is_whole

    def _with_earlier_lines(self, delivery: Delivery) -> list[Delivery]:
        """And those that had the lines before its start, if it went on from a withdrawn one."""
        known = self._ledger.deliveries.values() if delivery.start else ()
        return [*(other for other in known if other.path == delivery.path and other.superseded), delivery]

    def _agreeing_rows(
        self, reader: FileReader, file: LandingFile, deliveries: list[Delivery], *, may_be_cut: bool
    ) -> int | None:
        """How many rows the file has. None unless they are the first rows of the deliveries."""
        count, done, fetched, landed = 0, 0, range(0), None
        for rows in reader:
            lines = range(done + 1, rows.lines[-1].as_py() + 1)
            if lines.stop > fetched.stop:
                # Few lines at first, since most files differ at once.
                ahead = min(8 * lines.stop, lines.stop + limits.PARQUET_ROWS)
                fetched = range(lines.start, ahead)
                landed = self._landed.rows(deliveries, fetched)
            is_cut = may_be_cut and reader.before_tail is not None
            if landed is None or not self._agree(rows, landed.filter(is_among(landed["_line"], lines)), file, is_cut):
                return None
            count, done = count + len(rows), lines.stop - 1
        return count

    def _agree(self, rows: Rows, landed: pa.Table, file: LandingFile, is_cut: bool) -> bool:
        if is_cut and rows.faults:
            return True  # Too little of the record is there to compare, or to be accepted.
        if not rows.lines.equals(landed["_line"].combine_chunks()):
            return False
        if rows.faults != {at: fault for at, fault in enumerate(landed["_fault"].to_pylist()) if fault}:
            return False
        last = len(rows.header.names) - 1
        is_hashed = match_key(rows.header.fields[last]) in map(match_key, file.source.personal)
        for name, position in self._stored_columns(rows, file):
            if name not in landed.column_names or landed[name].null_count == len(landed):
                continue  # It was not kept at the time.
            now, then = composed(rows.values[position]), composed(landed[name].combine_chunks().cast(pa.string()))
            if file.source.scrub:  # What has been erased could have been anything.
                now = _as_erased(now, then)
            if is_cut and position == last:
                if not is_hashed and not _decomposed(then[-1]).startswith(_decomposed(now[-1])):
                    return False
                now, then = now[:-1], then[:-1]
            if not now.equals(then):
                return False
        return True

    def _stored_columns(self, rows: Rows, file: LandingFile) -> Iterable[tuple[str, int]]:
        stored = self._ledger.extra_names.get(file.source.name, {})
        extras = [(stored.get(match_key(name), ""), position) for name, position in rows.header.extras.items()]
        return [*rows.header.columns.items(), *extras]


def _as_erased(now: pa.Array, then: pa.Array) -> pa.Array:
    import pyarrow.compute as pc

    return pc.if_else(pc.fill_null(pc.starts_with(then, ERASED), False), then, now)


def _decomposed(value: pa.Scalar) -> str:
    """A cut may fall between a letter and its accent."""
    return unicodedata.normalize("NFD", value.as_py() or "")
