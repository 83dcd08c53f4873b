"""Finds a file's header, and binds its fields to a source's columns by name."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from retail_lake.intake import limits
from retail_lake.intake.refusal import RefusedFile
from retail_lake.intake.source import Source
from retail_lake.notation.periods import looks_like_a_period

# With the no-break space, the BOM and the end-of-file mark of DOS.
BLANKS = " \t\r\n\xa0\ufeff\x1a"

_PANDAS_UNNAMED = re.compile(r"Unnamed: \d+(\.\d+)?")


def is_word_character(character: str) -> bool:
    # Marks too: `\w` leaves out the vowel signs of Indian scripts, which tell words apart.
    return unicodedata.category(character)[0] in "LNM"


@lru_cache(maxsize=1024)
def match_key(name: str) -> str:
    """A header without case, spaces and punctuation. Empty for a column that has no name."""
    if _PANDAS_UNNAMED.fullmatch(name):
        return ""
    return "".join(filter(is_word_character, unicodedata.normalize("NFKC", name).casefold()))


def is_blank(fields: Sequence[str]) -> bool:
    return not "".join(fields).strip(BLANKS)


def _filled_width(fields: Sequence[str]) -> int:
    return next((width for width in range(len(fields), 0, -1) if fields[width - 1].strip(BLANKS)), 0)


@dataclass(frozen=True)
class Header:
    fields: tuple[str, ...]
    columns: dict[str, int]
    """The position of each of our columns that is present."""
    extras: dict[str, int]
    """The position of each extra column, by the spelling that its stored name is made from."""
    unknown: tuple[str, ...]
    across: dict[int, str] = field(default_factory=dict)
    """By position, the periods across the top."""

    @cached_property
    def positions(self) -> list[int]:
        """Of the fields that are kept."""
        return sorted({*self.columns.values(), *self.extras.values(), *self.across})

    @cached_property
    def names(self) -> list[str]:
        """The fields, trimmed, without the empty ones at the end."""
        return [field.strip(BLANKS) for field in self.fields[: _filled_width(self.fields)]]

    def is_repeated_by(self, fields: Sequence[str]) -> bool:
        last = len(self.names) - 1
        if len(fields) <= last or fields[last].strip(BLANKS) != self.names[last]:
            return False
        return [field.strip(BLANKS) for field in fields[: last + 1]] == self.names


def _periods_across(fields: Sequence[str], source: Source) -> dict[int, str]:
    """By position. A header that has a column of periods has none."""
    if not source.across or {*map(match_key, source.columns[source.across[0]])} & {*map(match_key, fields)}:
        return {}
    headings = {position: text for position, field in enumerate(fields) if (text := field.strip(BLANKS))}
    # A line of a file whose columns are misnamed also has a period in it, but beside an amount.
    if any(re.fullmatch(r"[-\d.,]+", text) and not looks_like_a_period(text) for text in headings.values()):
        return {}
    return {position: text for position, text in headings.items() if looks_like_a_period(text)}


def fields_when_turned(source: Source) -> tuple[str, ...]:
    """Those that the periods across the top become."""
    return tuple(source.columns[name][0] for name in source.across or ())


def chosen_spellings(fields: Sequence[str], source: Source) -> dict[str, str]:
    """The key that each of our columns is read from. A field goes to the column that ranks it highest."""
    turned = fields_when_turned(source) if _periods_across(fields, source) else ()
    keys = set(map(match_key, (*fields, *turned))) - {""}
    offers = sorted(
        (rank, name, key)
        for name, spellings in source.columns.items()
        for rank, key in enumerate(map(match_key, spellings))
        if key in keys
    )
    chosen: dict[str, str] = {}
    claimed_at: dict[str, int] = {}
    for rank, name, key in offers:
        if name not in chosen and (name in source.copies or claimed_at.setdefault(key, rank) == rank):
            chosen[name] = key
    return chosen


def missing(fields: Sequence[str], source: Source) -> list[str]:
    present = chosen_spellings(fields, source).keys()
    lacking = [group for group in source.required if present.isdisjoint(group)]
    return [source.columns[names[0]][0] if names[0] in source.copies else " or ".join(names) for names in lacking]


def is_header(fields: Sequence[str], source: Source) -> bool:
    return not missing(fields, source) and known_columns(fields, source) > 0


def known_columns(fields: Sequence[str], source: Source) -> int:
    return len(chosen_spellings(fields, source))


def _check_width(fields: Sequence[str]) -> None:
    if (width := _filled_width(fields)) > limits.MAX_COLUMNS:
        raise RefusedFile(f"has {width:,} columns, above the limit of {limits.MAX_COLUMNS:,}; export fewer columns")


class NoHeader(RefusedFile):
    def __init__(self, reason: str, nearest: Sequence[str]) -> None:
        super().__init__(reason)
        self.nearest = nearest


def no_header(candidates: Sequence[Sequence[str]], source: Source) -> NoHeader:
    """The refusal of a file in which none of `candidates` is a header."""
    best = min(candidates, key=lambda fields: (len(missing(fields, source)), -_filled_width(fields)), default=())
    _check_width(best)
    found = ", ".join(field.strip(BLANKS) for field in best[:40])
    # In a file with no header at all, that line is somebody's record.
    shown = "" if source.personal and not known_columns(best, source) else f"({found[:300]!r}) "
    remedy = f"give the file's own names in the `columns` setting of {source.name}"
    return NoHeader(
        f"has no header in its first {limits.HEADER_LINES} lines: the nearest line {shown}"
        f"lacks {', '.join(missing(best, source) or source.columns)}; "
        f"{remedy if source.has_settings else 'name its columns so'}",
        best,
    )


def bind(fields: Sequence[str], source: Source) -> Header:
    if not is_header(fields, source):
        raise no_header([fields], source)
    _check_width(fields)
    across = _periods_across(fields, source)
    keys = ["" if position in across else match_key(field) for position, field in enumerate(fields)]
    turned = {*map(match_key, fields_when_turned(source))} if across else set()
    columns = {}
    for name, key in chosen_spellings(fields, source).items():
        if key in turned:
            continue
        if keys.count(key) > 1:
            rivals = " and ".join(repr(field) for field in fields if match_key(field) == key)
            raise RefusedFile(f"has an ambiguous header: {rivals} could each be {name}; rename or remove one")
        columns[name] = keys.index(key)

    wanted = {
        match_key(name): name for name in reversed(fields if source.extra_columns == "all" else source.extra_columns)
    }
    extras, unknown = {}, []
    for position, key in enumerate(keys):
        if not key or position in columns.values():
            continue
        if key in wanted:
            extras[wanted.pop(key)] = position
        else:
            unknown.append(fields[position])
    return Header(tuple(fields), columns, extras, tuple(unknown), across)
