"""A join that names a column which no file has is a slip in the settings, and is said to be before any row is taken."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from retail_lake.config import Feed, refuse_unknown
from retail_lake.config.shaping import kept_name
from retail_lake.intake import Ledger, RefusedFile
from retail_lake.intake.formats.headers import BLANKS, NoHeader, chosen_spellings, match_key
from retail_lake.intake.formats.reading import FileReader
from retail_lake.intake.landing.listing import Landing
from retail_lake.lakehouse.errors import SettingsError

MOST_FILES_OPENED = 5


def _named(feed: Feed) -> Iterator[tuple[Feed, str]]:
    """For each column that its joins need: the feed that should have it, and bronze's name for it."""
    yield from ((feed, kept_name(key)) for key in sorted(feed.used_by_joins) if not feed.is_optional(key))
    for name, table in feed.joined_feeds.items():
        for header in feed.joined_inputs(name).values():
            column = table.own_columns[match_key(header)]
            if (column.role,) in table.shape.required and column.name not in table.derive:
                yield table, column.name


def _headers(landing: Landing, feed: Feed) -> Iterator[Sequence[str]]:
    """Of its newest files."""
    for file in [file for file in landing.files if file.source.name == feed.name][-MOST_FILES_OPENED:]:
        try:
            if rows := next(
                iter(FileReader(landing.folder, file.path, file.stamp.size, file.source, lambda: True, None)), None
            ):
                yield rows.header.fields
        except NoHeader as refusal:
            yield refusal.nearest
        except RefusedFile:
            continue  # Intake says why, in its turn.


def require_joined_columns(feeds: Sequence[Feed], ledger: Ledger, listing: Callable[[], Landing]) -> None:
    """It opens files only while the lake has yet to see such a column."""
    landing = cache(listing)
    for feed in feeds:
        for owner, name in _named(feed):
            if name in ledger.present_columns.get(owner.name, ()):
                continue
            found = [(fields, chosen_spellings(fields, owner.source)) for fields in _headers(landing(), owner)]
            # A line that has none of the feed's columns is no header, and says nothing of the settings.
            if (headers := [fields for fields, ours in found if ours]) and not any(name in ours for _, ours in found):
                try:
                    known = [field.strip(BLANKS) for field in headers[-1]]
                    refuse_unknown(f"column of {owner.name}", owner.source.columns[name][:1], known)
                except ValueError as error:
                    raise SettingsError(f"feeds.{feed.name}.join: {error}") from None
