"""Which feed a file is for, and which of its headers would be which of our columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from retail_lake.commands.inspection.advice import Advice, followed
from retail_lake.commands.inspection.names import likely_columns, named
from retail_lake.config import Feed, Settings
from retail_lake.config.preset import presets
from retail_lake.intake.formats.headers import chosen_spellings, match_key, missing

# When each kind's rows happened.
TIME_ROLES = ("sold_at", "moved_at", "shipped_at")
TIMES_OF_DAY = ("time", "order time", "transaction time", "sale time", "bill time", "invoice time", "time of day")


@dataclass(frozen=True)
class Fitted:
    feed: Feed
    advice: list[Advice]
    fit: tuple[int, ...]
    # Those of our columns that the advice maps only by the likeness of their names.
    guessed: tuple[str, ...] = ()


def headers_of(feed: Feed, fields: Sequence[str]) -> dict[str, str]:
    """By our name, or by bronze's for one that an expression needs, the header that it is read from."""
    by_key = {match_key(field): field for field in fields}
    return {ours: by_key[key] for ours, key in chosen_spellings(fields, feed.source).items()}


def as_name(header: str) -> str:
    """A header as an expression names it."""
    return '"' + header.replace('"', '""') + '"'


def without_column(feed: Feed, fields: Sequence[str], ours: str) -> list[Advice]:
    """The settings that keep one of our columns empty. A header with our name for it is read unless it is derived."""
    unmapped = [Advice("", "columns", {ours: None})] if ours in feed.columns else []
    is_still_read = ours in feed.derive or ours in headers_of(followed(feed, unmapped), fields)
    return [*unmapped, *[Advice("", "derive", {ours: "NULL"})] * is_still_read]


def with_likely_columns(feed: Feed, fields: Sequence[str]) -> Fitted:
    kind, exact = feed.shape, headers_of(feed, fields)
    free = [field for field in fields if field not in exact.values()]
    likely = {} if feed.preset else likely_columns(feed, free, exact)
    advice = []
    when = next((kind.columns[role] for role in TIME_ROLES if role in kind.columns), "")
    day, time = (exact | likely).get(when), named(free, TIMES_OF_DAY)
    if day and time and when not in (*feed.columns, *feed.derive):
        likely.pop(when, None)
        derive = {when: f"concat({as_name(day)}, ' ', {as_name(time)})"}
        advice.append(Advice(f"The date is in `{day}` and the time in `{time}`.", "derive", derive))
    advice = [Advice("", "columns", likely), *advice] if likely else advice
    wider = followed(feed, advice)
    lacking = len(missing(fields, wider.source))
    score = len(set(headers_of(wider, fields).values())) - 2 * lacking
    fit = (bool(feed.expressions) and not missing(fields, feed.source), score, len(exact))
    return Fitted(feed, advice, fit, (*likely,))


def preset_feeds(settings: Settings) -> Iterator[Feed]:
    for name in presets():
        yield Settings.model_validate({"currency": settings.currency, "feeds": {name: {"preset": name}}}).feeds[name]


def best_match(fields: Sequence[str], settings: Settings, chosen: Feed | None) -> Fitted:
    """A feed that is written for the file wins, then a vendor's preset, then the feed that has most of its columns."""
    matches = [with_likely_columns(feed, fields) for feed in ([chosen] if chosen else settings.feeds.values())]
    best = max(matches, key=lambda match: match.fit)
    if not missing(fields, settings.feeds[best.feed.name].source) and (best.fit[0] or chosen):
        return best
    for feed in preset_feeds(settings):
        if not missing(fields, feed.source):
            finding = f"It has the columns of {feed.name.title()}'s export."
            if chosen and chosen.kind == feed.kind:
                feed = feed.model_copy(update={"name": chosen.name})
            else:
                finding += f" Put such files in {feed.name}/ under landing."
            return Fitted(feed, [Advice(finding, "preset", feed.preset)], ())
    return best
