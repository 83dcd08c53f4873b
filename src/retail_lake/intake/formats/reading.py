"""Opens one file of any supported type."""

import gzip
import sys
from collections.abc import Callable, Iterator
from typing import IO, cast

import pyarrow as pa
import xxhash

from retail_lake.intake.formats.across import with_periods_down
from retail_lake.intake.formats.archive import read_zip
from retail_lake.intake.formats.composed import with_composed_text
from retail_lake.intake.formats.content import blocks_of, opened
from retail_lake.intake.formats.content import file_type as file_type
from retail_lake.intake.formats.json_records import read_json
from retail_lake.intake.formats.parquet import read_parquet
from retail_lake.intake.formats.personal import without_personal_data
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.formats.text import TextReader
from retail_lake.intake.formats.workbook import read_workbook
from retail_lake.intake.inbox.ledger import Bookmark
from retail_lake.intake.refusal import RefusedFile, refusing
from retail_lake.intake.source import Source
from retail_lake.lakehouse.storage import Folder


def _exactly(stream: IO[bytes] | gzip.GzipFile, length: int) -> Iterator[bytes]:
    """The next `length` bytes and no more, since the file may be growing."""
    for block in blocks_of(stream, length):
        length -= len(block)
        yield block
    if length:
        raise RefusedFile("shrank while it was being read; the next run tries it again")


def _hashed(blocks: Iterator[bytes]) -> xxhash.xxh3_128:
    hasher = xxhash.xxh3_128()
    for block in blocks:
        hasher.update(block)
    return hasher


class EarlierBytesChanged(Exception):
    """The file no longer starts with the bytes that its bookmark stands for."""


class FileReader:
    """The rows in the first `size` bytes of a file, after `start`. The attributes are set once all are read.

    `before_tail` is set already when the rows of an unfinished end are given.
    """

    def __init__(
        self, folder: Folder, name: str, size: int, source: Source, is_still: Callable[[], bool], start: Bookmark | None
    ) -> None:
        self.bookmark = start or Bookmark()
        self.before_tail: Bookmark | None = None
        self.tail_rows = 0
        self.is_empty = size == 0
        self.unread: list[str] = []
        """Why parts of the file, such as a workbook's sheets, were not read."""
        self._folder = folder
        self._name = name
        self._size = size
        self._source = source
        self._is_still = is_still

    def __iter__(self) -> Iterator[Rows]:
        kind, start = file_type(self._name), self.bookmark
        if start.size and not start.is_text:
            self._check_whole()
        elif start.size > (self._size if kind == "text" else sys.maxsize if kind == "gzip" else 0):
            raise EarlierBytesChanged
        elif self._size or start.size:
            with opened(self._folder, self._name, unpack=kind == "gzip") as stream:
                blocks = self._text(stream, kind == "gzip") if kind in ("text", "gzip") else self._whole(stream)
                for block in filter(None, blocks):
                    rows = with_periods_down(with_composed_text(block), self._source)
                    self.tail_rows = len(rows) if self.before_tail else 0
                    yield without_personal_data(rows, self._source)

    def _check_whole(self) -> None:
        """Only text can be read on from a bookmark."""
        with opened(self._folder, self._name, unpack=False) as stream:
            is_as_long = self._size == self.bookmark.size
            if not is_as_long or _hashed(_exactly(stream, self._size)).hexdigest() != self.bookmark.digest:
                raise EarlierBytesChanged

    def _text(self, stream: IO[bytes] | gzip.GzipFile, is_packed: bool) -> Iterator[Rows]:
        taken = self.bookmark.size
        hasher = _hashed((blocks_of if is_packed else _exactly)(stream, taken))
        if taken and hasher.hexdigest() != self.bookmark.digest:
            raise EarlierBytesChanged
        if not is_packed and taken == self._size:
            return
        blocks = blocks_of(stream, sys.maxsize) if is_packed else _exactly(stream, self._size - taken)
        # An unfinished gzip file fails its own check, so there is nothing to wait for.
        reader = TextReader(blocks, self._source, lambda: is_packed or self._is_still(), self.bookmark, hasher)
        for rows in reader:
            self.before_tail = reader.before_tail
            yield rows
        self.bookmark, self.is_empty = reader.bookmark, reader.is_empty

    def _whole(self, stream: IO[bytes] | gzip.GzipFile) -> Iterator[Rows]:
        self.bookmark = Bookmark(size=self._size, digest=_hashed(_exactly(stream, self._size)).hexdigest())
        stream.seek(0)
        yield from self._by_its_type(cast("IO[bytes]", stream), self._name)

    def _by_its_type(self, stream: IO[bytes], name: str) -> Iterator[Rows]:
        source, note = self._source, self.unread.append
        match kind := file_type(name):
            case "workbook" | "old workbook":
                return read_workbook(stream, source, note, is_old=kind == "old workbook")
            case "parquet":
                return read_parquet(stream, source)
            case "json":
                is_packed = name.lower().endswith(".gz")
                return read_json(
                    cast("IO[bytes]", gzip.GzipFile(fileobj=stream, mode="rb")) if is_packed else stream, source
                )
            case "zip":
                return read_zip(stream, self._by_its_type, note)
            case _:
                return iter(
                    TextReader(blocks_of(stream, sys.maxsize), source, lambda: True, Bookmark(), xxhash.xxh3_128())
                )


def read_table(folder: Folder, name: str, source: Source) -> pa.Table:
    """One small file, whole: the source's columns, `_line`, `_fault` and `_separator`."""
    types = dict.fromkeys(source.columns, pa.string()) | {"_line": pa.int64()}
    schema = pa.schema(types | {"_fault": pa.string(), "_separator": pa.string()})
    try:
        with refusing(), folder.filesystem.open_input_file(folder.path(name)) as stream:
            size = stream.size()
        blocks = [rows.columns(source) for rows in FileReader(folder, name, size, source, lambda: True, None)]
    except RefusedFile as error:
        raise RefusedFile(error.reason, (folder / name).uri) from error
    columns = [
        pa.chunked_array([block[field.name] for block in blocks] or [pa.nulls(0, field.type)]) for field in schema
    ]
    return pa.Table.from_arrays(columns, schema=schema)
