"""Finding the feed that a file is for, and inspecting it as that feed's."""

from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from retail_lake.bronze.arrivals import within
from retail_lake.commands.inspection.advice import Advice, followed
from retail_lake.commands.inspection.examining import Inspection, examined, inspection_of
from retail_lake.commands.inspection.folder.plan import inspect_folder
from retail_lake.commands.inspection.matching import Fitted, best_match, preset_feeds
from retail_lake.commands.inspection.names import KNOWN_NAMES, named
from retail_lake.commands.inspection.sample import Sample, read_header, read_sample
from retail_lake.config import Feed, Settings, load_settings, located, refuse_unknown
from retail_lake.intake import RefusedFile
from retail_lake.intake.landing.globs import matches
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.storage import Folder


def _chosen(file: Path, settings: Settings, name: str | None) -> Feed | None:
    """The feed that was named, or else the one whose `paths` have the file."""
    if name:
        try:
            refuse_unknown("feed", [name], settings.feeds)
        except ValueError as error:
            raise SettingsError(str(error)) from None
        return settings.feeds[name]
    if (path := within(Folder(settings.landing), located(file))) == Path(located(file)).as_posix():
        return None
    return next((feed for feed in settings.feeds.values() if any(matches(path, glob) for glob in feed.paths)), None)


def _checked_encoding(feed: Feed, encoding: str | None) -> str:
    try:
        return Feed.model_validate(dict(feed) | {"encoding": encoding or feed.encoding}).encoding
    except ValidationError as error:
        raise SettingsError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def _about_a_stranger(sample: Sample, settings: Settings) -> str:
    headers = ", ".join(sample.fields)
    if named(sample.fields, ["currency", "currency code"]) and named(sample.fields, ["rate", "exchange rate"]):
        return (
            f"It seems to hold exchange rates ({headers}), which are no feed. The `fx_rates` file needs the header "
            f"date,currency,rate, where a rate is what one unit of that currency is worth in {settings.currency}. "
            "Inspect its folder for the settings that read it as it is."
        )
    return f"No feed fits its headers: {headers}. Name one with `--feed` to see what it needs, or inspect the folder."


def _match_and_sample(file: Path, settings: Settings, name: str | None, encoding: str | None) -> tuple[Fitted, Sample]:
    chosen = _chosen(file, settings, name)
    reader = chosen or settings.feeds["web"]
    read_as = _checked_encoding(reader, encoding)
    feeds = (*settings.feeds.values(), *preset_feeds(settings))
    known = [name for each in feeds for spellings in each.source.columns.values() for name in spellings]
    known += KNOWN_NAMES
    fields = read_header(
        file, known, replace(reader.source, name=chosen.name if chosen else "its feed", encoding=read_as)
    )
    match = best_match(fields, settings, chosen)
    return match, read_sample(file, fields, replace(followed(match.feed, match.advice).source, encoding=read_as))


def inspect(
    file: str | Path, settings: Settings | None = None, *, feed: str | None = None, encoding: str | None = None
) -> Inspection:
    """How `file` would be read by `feed`, or by the feed that fits it best, and the settings that it needs.

    Of a folder: which file is which, and one settings file for them all.
    """
    file, settings = Path(file), settings or load_settings()
    if file.is_dir():
        if feed:
            raise SettingsError("`--feed` is for one file, not a folder.")
        return inspect_folder(file, settings, encoding and _checked_encoding(settings.feeds["web"], encoding))
    if not file.is_file():
        raise SettingsError(f"There is no file {file}.")
    try:
        match, sample = _match_and_sample(file, settings, feed, encoding)
    except RefusedFile as refusal:
        hint = " `--encoding` tries one here." if "`encoding`" in refusal.reason else ""
        return Inspection(str(file), findings=[f"It would not be read: it {refusal.reason}.{hint}"])

    lines, advice = examined(match, sample, settings)
    if not (lines.headers or lines.feed.derive or _chosen(file, settings, feed)):
        return Inspection(str(file), unused=lines.unused, findings=[_about_a_stranger(sample, settings)])
    if encoding and encoding != match.feed.encoding:
        advice.append(Advice(f"It was read as {encoding}: see that the examples look right.", "encoding", encoding))
    return inspection_of(str(file), match, lines, advice)
