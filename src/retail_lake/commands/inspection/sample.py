"""A file's opening rows, read by intake's own reader: first to find its header, and then as its feed would."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from retail_lake.intake import RefusedFile, Source
from retail_lake.intake.formats.headers import BLANKS, NoHeader, chosen_spellings, match_key, missing
from retail_lake.intake.formats.reading import FileReader
from retail_lake.intake.formats.rows import Rows
from retail_lake.lakehouse.storage import Folder

MOST_ROWS = 100_000


@dataclass
class Sample:
    # As written, with any that are repeated.
    fields: list[str]
    # By match key, the values of the lines that could be split into the header's fields.
    columns: dict[str, list[str]]
    # Where each of those lines is in the file.
    line_numbers: list[int] = field(default_factory=list)
    broken_lines: list[int] = field(default_factory=list)
    separator: str | None = None
    is_whole: bool = False
    # Why parts of the file, such as a workbook's sheets, are not read.
    unread: list[str] = field(default_factory=list)
    # Headers that only a later sheet has.
    later_fields: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return len(self.line_numbers) + len(self.broken_lines)

    def values(self, header: str | None) -> list[str]:
        """Blanks for a header that the file lacks."""
        return self.columns.get(match_key(header or "")) or [""] * len(self.line_numbers)

    def distinct(self, headers: Iterable[str]) -> list[str]:
        """Those that are not blank, in the file's order."""
        return [*dict.fromkeys(value for header in headers for value in self.values(header) if value)]

    def add(self, rows: Rows) -> None:
        self.separator = rows.separator
        numbers = rows.lines.to_pylist()
        whole = [index for index in range(len(rows)) if index not in rows.faults]
        self.line_numbers += [numbers[index] for index in whole]
        self.broken_lines += [numbers[index] for index in rows.faults]
        for key, values in self.columns.items():
            position = rows.header.columns.get(_sampled(key))
            texts = [""] * len(rows) if position is None else rows.values[position].to_pylist()
            values += [(texts[index] or "").strip(BLANKS) for index in whole]
        known = {*map(match_key, (*self.fields, *self.later_fields)), ""}
        self.later_fields += [name for name in rows.header.names if match_key(name) not in known]


def _sampled(key: str) -> str:
    """A name that none of a feed's own columns has."""
    return f"sampled {key}"


def _reader(file: Path, source: Source) -> FileReader:
    return FileReader(Folder(str(file.parent)), file.name, file.stat().st_size, source, lambda: True, None)


def _needing(names: Iterable[str], source: Source) -> Source:
    columns = {_sampled(key): (name,) for name in names if (key := match_key(name))}
    required = tuple((name,) for name in columns)
    return Source(source.name, (), columns, required, encoding=source.encoding, sheets=source.sheets)


def read_header(file: Path, known_names: Iterable[str], source: Source) -> list[str]:
    """No line has every name that we know, so the refusal says which has the most, or else the most fields."""
    try:
        next(iter(_reader(file, _needing(known_names, source))), None)
    except NoHeader as refusal:
        if fields := [field.strip(BLANKS) for field in refusal.nearest if match_key(field)]:
            return fields
    raise RefusedFile("is empty")


def _with_every_field(fields: list[str], source: Source) -> Source:
    """The feed's own source finds the same sheets as a run would, and reads their cells in the same way."""
    counts = Counter(map(match_key, fields))
    plain = _needing((field for field in fields if counts[match_key(field)] == 1), source)
    read_from = chosen_spellings(fields, source)
    if missing(fields, source) or any(counts[key] > 1 for key in read_from.values()):
        return plain
    meanings = {_sampled(key): source.meanings[ours] for ours, key in read_from.items() if ours in source.meanings}
    return replace(
        source,
        columns={**source.columns, **plain.columns},
        copies=source.copies | {*plain.columns},
        meanings={**source.meanings, **meanings},
        personal=(),
    )


def read_sample(file: Path, fields: list[str], source: Source) -> Sample:
    sample = Sample(fields, {match_key(name): [] for name in fields})
    reader = _reader(file, _with_every_field(fields, source))
    for rows in reader:
        if sample.rows >= MOST_ROWS:
            return sample
        sample.add(rows)
    return replace(sample, is_whole=True, unread=reader.unread)
