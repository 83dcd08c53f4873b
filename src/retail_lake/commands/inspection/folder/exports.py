"""A folder's files, with those that have one header taken as one table."""

import glob
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from retail_lake.commands.inspection.advice import Advice
from retail_lake.commands.inspection.names import KNOWN_NAMES, is_like_an_id
from retail_lake.commands.inspection.sample import MOST_ROWS, Sample, read_header, read_sample
from retail_lake.config import SETTINGS_FILE
from retail_lake.intake import RefusedFile, Source
from retail_lake.intake.formats.headers import match_key
from retail_lake.intake.landing.globs import matches
from retail_lake.intake.landing.listing import Landing
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.storage import Folder
from retail_lake.notation.ids import as_id

MOST_FILES, MOST_TABLES = 5_000, 50
# A column that is named as the table's id is its key, even if a few of its values come twice.
NEARLY_UNIQUE = 0.9
ANY_TABLE = Source("its feed", ("**/*",), {"": ()}, (("",),))


def _singular(word: str) -> str:
    return re.sub("ies$", "y", word) if word.endswith("ies") else word.removesuffix("s")


@dataclass(eq=False)
class Export:
    files: list[str]
    # What would match those files and later ones like them.
    paths: list[str]
    name: str
    # What its files' name says that a row is.
    thing: str
    # Of the first file, in which a key is tested, and of all.
    first: Sample
    sample: Sample
    advice: list[Advice] = field(default_factory=list)

    def __str__(self) -> str:
        return self.files[0] if len(self.files) == 1 else f"{self.files[0]} and {len(self.files) - 1:,} more"

    @property
    def fields(self) -> list[str]:
        return self.sample.fields

    def ids(self, header: str) -> list[str]:
        read = {text: as_id(text) for text in {*self.sample.values(header)}}
        return [read[text] for text in self.sample.values(header)]

    def _unique_share(self, *headers: str) -> float:
        rows = [*zip(*map(self.first.values, headers), strict=True)]
        return len({row for row in rows if all(row)}) / max(len(rows), 1)

    @cached_property
    def key(self) -> tuple[str, ...]:
        """Empty if none is found."""
        ids = [*filter(is_like_an_id, self.fields)]
        its_own = [name for name in ids if match_key(name) == "id" or match_key(name).startswith(self.thing)]
        early = [*dict.fromkeys([*ids[:4], *self.fields[:3]])]
        keys: list[tuple[str, ...]] = [(name,) for name in its_own if self._unique_share(name) >= NEARLY_UNIQUE]
        keys += [(name,) for name in self.fields[:1] if self._unique_share(name) == 1]
        pairs = ((one, other) for place, other in enumerate(early) for one in early[:place])
        return keys[0] if keys else next((pair for pair in pairs if self._unique_share(*pair) == 1), ())


def _header(file: Path, encoding: str) -> list[str]:
    return read_header(file, KNOWN_NAMES, replace(ANY_TABLE, encoding=encoding))


def _samples(folder: Path, files: list[str], encoding: str) -> tuple[Sample, Sample]:
    samples: list[Sample] = []
    for name in files:
        if sum(sample.rows for sample in samples) < MOST_ROWS:
            samples.append(
                read_sample(folder / name, _header(folder / name, encoding), replace(ANY_TABLE, encoding=encoding))
            )
    first = samples[0]
    return first, replace(
        first,
        columns={key: [value for sample in samples for value in sample.columns[key]] for key in first.columns},
        line_numbers=[number for sample in samples for number in sample.line_numbers],
        broken_lines=[number for sample in samples for number in sample.broken_lines],
        is_whole=len(samples) == len(files) and all(sample.is_whole for sample in samples),
    )


def _paths(files: list[str], others: list[str]) -> list[str]:
    """Their folder, or their names with any number in them, unless that would take in another table's file."""
    folders = {f"{glob.escape(name.partition('/')[0])}/**/*" if "/" in name else "**/*" for name in files}
    numbered = {re.sub(r"\d[\d_-]*", "*", glob.escape(name)) for name in files}
    for globs in (folders - {"**/*"} if "**/*" not in folders else (), numbered):
        if globs and not any(matches(other, one) for other in others for one in globs):
            return sorted(globs)
    return [*map(glob.escape, files)]


def _name(file: str, paths: list[str]) -> str:
    written = file.partition("/")[0] if paths[0].endswith("/**/*") else PurePosixPath(file).name.partition(".")[0]
    return "_".join(re.findall("[a-z]+", written.lower())) or "rows"


def _export(folder: Path, files: list[str], others: list[str], encoding: str | None) -> Export:
    paths = _paths(files, others)
    advice = [Advice("", "encoding", encoding)] if encoding else []
    try:
        samples = _samples(folder, files, encoding or "utf-8")
    except RefusedFile as refusal:
        if encoding or "`encoding`" not in refusal.reason:
            raise
        samples = _samples(folder, files, "cp1252")
        question = "It is not UTF-8, and was looked at as cp1252, in which Excel on Windows often saves. Is it that?"
        advice = [Advice(question, "encoding", "cp1252", is_open=True)]
    name = _name(files[0], paths)
    thing = _singular(match_key(re.sub(r"^(dim|tbl|fact)_|_(table|data|list|export)$", "", name)))
    return Export(files, paths, name, thing, *samples, advice)


def read_exports(folder: Path, ignore: list[str], encoding: str | None) -> tuple[list[Export], list[str]]:
    """And why each other file was not looked at."""
    listed = sorted(file.path for file in Landing(Folder(str(folder)), [ANY_TABLE], [SETTINGS_FILE, *ignore]).files)
    if len(listed) > MOST_FILES:
        raise SettingsError(
            f"{folder} has {len(listed):,} files, above the limit of {MOST_FILES:,}. Inspect some of them."
        )
    alike, unread = defaultdict(list), {}
    for name in listed:
        try:
            try:
                fields = _header(folder / name, encoding or "utf-8")
            except RefusedFile as refusal:
                if encoding or "`encoding`" not in refusal.reason:
                    raise
                fields = _header(folder / name, "cp1252")
            alike[frozenset(map(match_key, fields))].append(name)
        except RefusedFile as refusal:
            unread[name] = refusal.reason
    if len(alike) > MOST_TABLES:
        raise SettingsError(
            f"{folder} has {len(alike):,} tables, above the limit of {MOST_TABLES}. Inspect some of them."
        )
    exports = []
    for files in alike.values():
        try:
            exports.append(_export(folder, files, sorted({*listed} - {*files} - {*unread}), encoding))
        except RefusedFile as refusal:
            unread[files[0] if len(files) == 1 else f"One of {files[0]} and the files like it"] = refusal.reason
    return exports, [f"{name} would not be read: it {reason}." for name, reason in unread.items()]
