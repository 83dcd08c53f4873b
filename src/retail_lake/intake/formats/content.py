"""A file's content is its bytes, unpacked if it is gzipped. Packing a file therefore leaves its content as it was."""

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

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
_REMEDIES = {
    **dict.fromkeys((".xls", ".xlsb", ".xlsm", ".ods", ".numbers"), "save it as .xlsx or CSV"),
    **dict.fromkeys((".zip", ".7z", ".rar", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst"), "unpack it"),
}


def is_gzipped(name: str) -> bool:
    return name.lower().endswith(".gz")


def unpacked_name(path: str) -> str:
    """What is left of a path after any moving and packing."""
    return path.rpartition("/")[2].lower().removesuffix(".gz")


def file_type(name: str) -> Literal["text", "gzip", "workbook"]:
    if unpacked_name(name).endswith(_TEXT_SUFFIXES):
        return "gzip" if is_gzipped(name) else "text"
    if name.lower().endswith(".xlsx"):
        return "workbook"
    remedy = _REMEDIES.get(PurePosixPath(name.lower()).suffix, "export the data as CSV")
    raise RefusedFile(
        f"is not of a type that is read (.csv, .tsv, .txt, each also .gz, and .xlsx); {remedy}, and move this file away"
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
