"""Reads the files in a .zip, one after another, as one delivery."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from typing import IO

from retail_lake.intake import limits
from retail_lake.intake.formats.content import file_type
from retail_lake.intake.formats.headers import NoHeader
from retail_lake.intake.formats.rows import Rows
from retail_lake.intake.refusal import RefusedFile

# Reads a whole file, given its name.
Read = Callable[[IO[bytes], str], Iterator[Rows]]


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """In the order in which later rows win."""
    listed = archive.infolist()
    if len(listed) > limits.MAX_ZIP_FILES or sum(member.file_size for member in listed) > limits.MAX_ZIP_BYTES:
        most = f"{limits.MAX_ZIP_FILES:,} files or {limits.MAX_ZIP_BYTES // 2**30} GiB"
        raise RefusedFile(f"unpacks to above the limit of {most}; unpack it")
    is_hidden = (".", "~$", "__MACOSX", "_SUCCESS")
    files = [
        one for one in listed if one.file_size and not any(p.startswith(is_hidden) for p in one.filename.split("/"))
    ]
    return sorted(files, key=lambda member: (member.date_time, member.filename))


def _why_not(member: zipfile.ZipInfo, seen: dict[tuple[int, int], str]) -> str | None:
    try:
        if file_type(member.filename) == "zip" or member.filename.lower().endswith(".gz"):
            return "is packed again; unpack it"
    except RefusedFile:
        return "is not of a type that is read"
    first = seen.setdefault((member.CRC, member.file_size), member.filename)
    return None if first == member.filename else f"is a copy of {first}"


def _blocks(archive: zipfile.ZipFile, read: Read, note: Callable[[str], None]) -> Iterator[Rows]:
    seen: dict[tuple[int, int], str] = {}
    unread: list[str] = []
    headless: list[NoHeader] = []
    for member in (members := _members(archive)):
        if reason := _why_not(member, seen):
            unread.append(f"its file {member.filename} is not read, since it {reason}")
            continue
        # Some readers go back and forth, which a packed stream does only by starting again.
        with archive.open(member) as packed, tempfile.TemporaryFile() as unpacked:
            shutil.copyfileobj(packed, unpacked)
            unpacked.seek(0)
            try:
                yield from read(unpacked, member.filename)
            except NoHeader as refusal:
                headless.append(NoHeader(f"holds {member.filename}, which {refusal.reason}", refusal.nearest))
                unread.append(f"its file {member.filename} is not read, since it {refusal.reason}")
            except RefusedFile as refusal:
                raise RefusedFile(f"holds {member.filename}, which {refusal.reason}") from refusal
    if len(unread) == len(members):
        raise headless[0] if headless else RefusedFile(f"has no file to read{f': {unread[0]}' if unread else ''}")
    for reason in unread:
        note(reason)


def read_zip(stream: IO[bytes], read: Read, note: Callable[[str], None]) -> Iterator[Rows]:
    """Calls `note` for each file that is not read."""
    try:
        with zipfile.ZipFile(stream) as archive:
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise RefusedFile("has a password; pack it without one")
            yield from _blocks(archive, read, note)
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise RefusedFile(f"cannot be read as a zip ({error}); pack or copy it again") from error
