"""Reads a delimited text file in blocks, from its start or from where an earlier take stopped."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import xxhash

from retail_lake.intake import limits
from retail_lake.intake.formats.fields import count_line_ends
from retail_lake.intake.formats.headers import BLANKS, bind
from retail_lake.intake.formats.layout import Layout, find_header, usual_width, wrong_encoding
from retail_lake.intake.formats.plain import read_plain
from retail_lake.intake.formats.records import read_records
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.inbox.ledger import Bookmark
from retail_lake.intake.refusal import RefusedFile, record_too_long
from retail_lake.intake.source import Source

_LINE_END = re.compile(r"\r\n?|\n")


class LastLineGrew(Exception):
    """A line that was taken without a line end has been continued."""


class TextReader:
    """`blocks` are the bytes after `start`, and `hasher` has seen those before.

    `is_still` says whether the writer has finished. It may wait, so it is asked only about an unfinished end.
    """

    def __init__(
        self,
        blocks: Iterator[bytes],
        source: Source,
        is_still: Callable[[], bool],
        start: Bookmark,
        hasher: xxhash.xxh3_128,
    ) -> None:
        self.bookmark = start
        """After the last record that was read."""
        self.before_tail: Bookmark | None = None
        """Before the unfinished end, if one was read."""
        self.is_empty = False
        self._blocks = blocks
        self._source = source
        self._is_still = is_still
        self._hasher = hasher
        self._decoder = _decoder(source, start)
        # What has been fetched beyond the bookmark, in both forms.
        self._bytes = b""
        self._text = ""
        self._at_end = False

    def __iter__(self) -> Iterator[Rows]:
        self._fetch_opening()
        self._finish_last_line()
        layout = self._layout()
        if layout is None:
            return
        while True:
            text, first_line = self._whole_lines(), self.bookmark.lines + 1
            if rows := read_plain(text, layout, first_line):
                self._advance(len(text), lines=len(rows))
            else:
                rows, used = read_records(text, layout, first_line, is_final=False)
                self._advance(used)
            yield rows
            if self._at_end:
                break
            self._fetch()
        if self._bytes and self._is_still():
            self._decode(b"", is_final=True)
            self.before_tail = self.bookmark
            yield read_records(self._text, layout, self.bookmark.lines + 1, is_final=True)[0]
            self._advance(len(self._text))

    def _fetch(self) -> None:
        block = next(self._blocks, b"")
        self._at_end = not block
        self._bytes += block
        self._decode(block, is_final=False)
        last_line = max(self._text.rfind("\n"), self._text.rfind("\r")) + 1
        if len(self._text) - last_line > limits.MAX_RECORD_SIZE:
            raise record_too_long(self.bookmark.lines + count_line_ends(self._text) + 1)

    def _decode(self, block: bytes, *, is_final: bool) -> None:
        try:
            self._text += self._decoder.decode(block, is_final)
        except UnicodeError as error:
            raise wrong_encoding(self._source, str(getattr(error, "reason", error))) from error

    def _fetch_opening(self) -> None:
        """Enough to tell the layout from, whatever the size of a block."""
        lines = limits.HEADER_LINES + limits.SAMPLE_LINES
        while not self._at_end and len(self._text) < 16 * limits.MAX_RECORD_SIZE:
            if self._text.count("\n") > lines or self._text.count("\r") > lines:
                return
            self._fetch()

    def _finish_last_line(self) -> None:
        """Passes over what is left of the line end of the last line taken."""
        if self.bookmark.ending == "\r" and self._text.startswith("\n"):
            self._advance(1, lines=0)
        elif self.bookmark.is_mid_line and self._text:
            line_end = _LINE_END.match(self._text)
            if not line_end:
                raise LastLineGrew
            self._advance(line_end.end())

    def _whole_lines(self) -> str:
        # Until the next block is here, a last CR may be half of a CRLF.
        last_cr = self._text.rfind("\r", 0, None if self._at_end else -1)
        return self._text[: max(self._text.rfind("\n"), last_cr) + 1]

    def _layout(self) -> Layout | None:
        """None if there is no header yet."""
        mark = self.bookmark
        opening = self._whole_lines()
        is_whole = self._at_end and (opening == self._text or self._is_still())
        if is_whole:
            opening = self._text
        if mark.header:
            separator, header = mark.separator, bind(mark.header, self._source)
        elif self._at_end and not self._text.strip(BLANKS) and not self._decoder.getstate()[0]:
            self.is_empty = True
            return None
        elif self._at_end and not is_whole and not opening:
            return None
        else:
            separator, header, end = find_header(opening, self._source)
            opening = opening[end:]
            self._advance(end)
        width = mark.width
        # While a file is short, new lines may still show that its first ones were not typical.
        if not width or (width != len(header.fields) and mark.lines < limits.SAMPLE_LINES):
            width = usual_width(opening, separator, header, width)
        self.bookmark = replace(self.bookmark, separator=separator, header=header.fields, width=width)
        return Layout(separator, header, width)

    def _advance(self, length: int, lines: int | None = None) -> None:
        """Moves the bookmark over the first `length` characters."""
        if not length:
            return
        used, self._text = self._text[:length], self._text[length:]
        encoding = self._source.encoding
        undecoded, state = self._decoder.getstate()
        # Encoding nothing gives the BOM, if this codec writes one.
        size = len(self._bytes) - len(undecoded) - len(self._text.encode(encoding)) + len("".encode(encoding))
        self._hasher.update(memoryview(self._bytes)[:size])
        self._bytes = self._bytes[size:]
        self.bookmark = replace(
            self.bookmark,
            size=self.bookmark.size + size,
            digest=self._hasher.hexdigest(),
            lines=self.bookmark.lines + (count_line_ends(used) if lines is None else lines),
            ending=used[-1] if used[-1] in "\r\n" else "",
            encoding=codecs.lookup(encoding).name,
            decoder_state=state,
        )


def _decoder(source: Source, start: Bookmark) -> codecs.IncrementalDecoder:
    try:
        "".encode(source.encoding)
    except LookupError as error:
        raise RefusedFile(
            f"cannot be decoded: the `encoding` setting of {source.name}, {source.encoding!r}, is no text encoding; "
            "use one such as utf-8, cp1252 or utf-16"
        ) from error
    decoder = codecs.getincrementaldecoder(source.encoding)()
    if start.encoding == codecs.lookup(source.encoding).name:
        decoder.setstate((b"", start.decoder_state))
    return decoder
