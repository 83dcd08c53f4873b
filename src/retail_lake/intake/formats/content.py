"""A file's content is its bytes, unpacked if it is gzipped text. Packing such a file leaves its content as it was."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Literal

import xxhash

from retail_lake.intake import limits
from retail_lake.intake.inbox.ledger import Fingerprint
from retail_lake.intake.refusal import RefusedFile, refusing
from retail_lake.lakehouse.storage import Folder

FileType = Literal["text", "gzip", "workbook", "old workbook", "json", "parquet", "zip"]

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
# These are read whole, and known by their bytes as they are.
_OTHERS: dict[str, FileType] = {".xlsx": "workbook", ".xls": "old workbook", ".parquet": "parquet", ".zip": "zip"}
_REMEDIES = {
    **dict.fromkeys((".xlsb", ".xlsm", ".ods", ".numbers"), "save it as .xlsx or CSV"),
    **dict.fromkeys((".7z", ".rar", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst"), "unpack it"),
}


def is_gzipped(name: str) -> bool:
    """Of delimited text."""
    return name.lower().endswith(".gz") and unpacked_name(name).endswith(_TEXT_SUFFIXES)


def unpacked_name(path: str) -> str:
    """What is left of a path after any moving and packing."""
    return path.rpartition("/")[2].lower().removesuffix(".gz")


def file_type(name: str) -> FileType:
    if unpacked_name(name).endswith(_TEXT_SUFFIXES):
        return "gzip" if is_gzipped(name) else "text"
    if unpacked_name(name).endswith(_JSON_SUFFIXES):
        return "json"
    if (suffix := PurePosixPath(name.lower()).suffix) in _OTHERS:
        return _OTHERS[suffix]
    raise RefusedFile(
        f"is not of a type that is read ({', '.join((*_TEXT_SUFFIXES, *_JSON_SUFFIXES))}, each also .gz; "
        f"{', '.join(_OTHERS)}); {_REMEDIES.get(suffix, 'export the data as CSV')}, and move this file away"
    )


@contextmanager
def opened(folder: Folder, name: str, *, unpack: bool) -> Iterator[IO[bytes] | gzip.GzipFile]:
    with refusing(), folder.filesystem.open_input_file(folder.path(name)) as stream:
        if unpack:
            with gzip.GzipFile(fileobj=stream, mode="rb") as unpacked:
                yield unpacked
        else:
            yield stream


def blocks_of(stream: IO[bytes] | gzip.GzipFile, length: int) -> Iterator[bytes]:
    """The next `length` bytes, or as many as there are."""
    while length > 0 and (block := stream.read(min(length, limits.BLOCK_BYTES))):
        length -= len(block)
        yield block


def starts_of(folder: Folder, name: str, sizes: Iterable[int], *, unpack: bool) -> list[Fingerprint]:
    """The fingerprints of the file's first bytes, for each of the rising `sizes`, in one pass.

    A file that ends before the last of them gives that of all its bytes instead.
    """
    hasher, done, found = xxhash.xxh3_128(), 0, []
    with opened(folder, name, unpack=unpack) as stream:
        for size in sizes:
            for block in blocks_of(stream, size - done):
                hasher.update(block)
                done += len(block)
            found.append(Fingerprint(done, hasher.hexdigest()))
            if done < size:
                break
    return found
