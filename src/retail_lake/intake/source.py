"""What a caller tells intake about one kind of file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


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
    """The sheets of a workbook to read. With none, every visible sheet is."""
