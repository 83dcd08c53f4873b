"""Saying where a file should go that landed in no feed's folder."""

from collections.abc import Sequence
from itertools import takewhile

from retail_lake.config import Settings
from retail_lake.intake import FileNote, RefusedFile, Source
from retail_lake.intake.formats.content import file_type
from retail_lake.intake.formats.reading import FileReader
from retail_lake.intake.landing.globs import matches
from retail_lake.lakehouse.storage import Folder

# Every run looks again, so the looking is bounded. Only plain text can be opened without reading all of it.
MOST_FILES_OPENED = 20
LARGEST_PACKED_BYTES = 2**21


def with_destinations(skipped: Sequence[FileNote], settings: Settings) -> list[FileNote]:
    landing, sources = Folder(settings.landing), [feed.source for feed in settings.feeds.values()]
    strays = [note.path for note in skipped if _is_stray(note.path, sources)]
    fitting = {path: _best_fits(landing, path, sources) for path in strays[:MOST_FILES_OPENED]}
    reasons = {path: _advice(path, fitting.get(path, []), sources) for path in strays}
    return [FileNote(note.path, reasons.get(note.path, note.reason)) for note in skipped]


def _is_stray(path: str, sources: Sequence[Source]) -> bool:
    """Of a type that is read, and no feed's."""
    try:
        file_type(path)
    except RefusedFile:
        return False
    return not any(matches(path, glob) for source in sources for glob in source.paths)


def _best_fits(landing: Folder, path: str, sources: Sequence[Source]) -> list[Source]:
    """The feeds that could read the file, and that know the most of its columns."""
    info = landing.filesystem.get_file_info(landing.path(path))
    if not info.is_file or (file_type(path) != "text" and info.size > LARGEST_PACKED_BYTES):
        return []
    known = [_columns_known(FileReader(landing, path, info.size, source, lambda: True, None)) for source in sources]
    return [source for source, count in zip(sources, known, strict=True) if count and count == max(known)]


def _columns_known(reader: FileReader) -> int:
    try:
        return next((len(rows.header.columns) for rows in reader), 0)
    except RefusedFile:
        return 0


def _place(path: str, source: Source) -> str:
    """The folder in which the file would be the feed's, or else what its name would have to be."""
    name = path.rpartition("/")[2]
    for glob in source.paths:
        folders = takewhile(lambda part: not {*"*?["} & {*part}, glob.removeprefix("./").split("/")[:-1])
        if (folder := "".join(f"{part}/" for part in folders)) and matches(folder + name, glob):
            return folder
    return f"a path that matches {source.paths[0]}"


def _advice(path: str, fitting: Sequence[Source], sources: Sequence[Source]) -> str:
    places = " or ".join(_place(path, source) for source in fitting or sources if source.paths)
    whose = f", but has the columns of {' or '.join(source.name for source in fitting)}" if fitting else ""
    return f"is in no feed's folder{whose}; move it to {places} in landing, or add it to a feed's `paths`"
