"""The names that extra columns are stored under."""

import unicodedata
from itertools import chain, count, groupby

from retail_lake.intake.formats.headers import is_word_character, match_key
from retail_lake.intake.source import Source


def with_stored_names(known: dict[str, str], spellings: list[str], source: Source) -> dict[str, str]:
    """`known` (stored name by match key), and a name for each of `spellings` that has none."""
    ours = {name.casefold() for name in source.columns}
    names = dict(known)
    for spelling in spellings:
        key = match_key(spelling)
        if key in names and names[key].casefold() not in ours:
            continue
        taken = ours | {name.casefold() for name in names.values()}
        plain = plain_name(spelling)
        options = chain([plain], (f"{plain}_{number}" for number in count(2)))
        names[key] = next(option for option in options if option.casefold() not in taken)
    return names


def plain_name(spelling: str) -> str:
    runs = groupby(unicodedata.normalize("NFKC", spelling), key=lambda c: c == "_" or is_word_character(c))
    return "".join("".join(run) if is_word else "_" for is_word, run in runs).strip("_")
