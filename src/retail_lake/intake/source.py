"""What a caller tells intake about one kind of file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import pyarrow as pa

# How a value begins that stands in for one which has been erased.
ERASED = "~ERASED~"

# What a column holds, which settles how a workbook's numbers and merged cells are read:
#   text        an id, a time or words
#   rate        a number that is true of each line, such as a price
#   total       a number that adds up over lines, and that each line needs, such as a quantity
#   adjustment  a number that adds up over lines, and where a blank is none, such as a discount
#   extra       a user's own column, which may be any of these
Meaning = Literal["text", "rate", "total", "adjustment", "extra"]


@dataclass(frozen=True)
class Source:
    name: str
    paths: tuple[str, ...]
    """Globs relative to landing. `web/**/*` is any depth, `web/a.csv` included."""
    columns: Mapping[str, tuple[str, ...]]
    """Our name for each column, and its header spellings, best first."""
    required: tuple[tuple[str, ...], ...]
    """Of each inner tuple, at least one of our columns must be present."""
    extra_columns: tuple[str, ...] | Literal["all"] = ()
    encoding: str = "utf-8"
    copies: frozenset[str] = frozenset()
    """Those of `columns` that take a field without keeping it from another column."""
    personal: tuple[str, ...] = ()
    """Headers whose values are stored only as a hash."""
    has_settings: bool = True
    """Whether a refusal may point to its `columns` and `encoding` settings."""
    sheets: tuple[str, ...] = ()
    """The sheets of a workbook to read, as titles or patterns. With none, every visible sheet is."""
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    """By our name. A column that is left out is read as a rate."""
    across: tuple[str, str] | None = None
    """If a file may have periods across the top: our columns for a heading, and for each cell under it."""
    scrub: Callable[[pa.Table], pa.Table] | None = None
    """Given each block of rows in turn, before it is stored: the same, with stand-ins for what has been erased."""
