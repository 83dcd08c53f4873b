"""Suggested settings, and how they are written for pasting."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Any

import yaml

from retail_lake.config import Feed


@dataclass(frozen=True)
class Advice:
    """Something that the file leaves missing or ambiguous, and the setting that would settle it, if one can.

    A value that is a mapping adds to what the setting has, and None in it takes an entry out.
    """

    # Empty for a setting that another finding explains.
    finding: str
    setting: str | None = None
    value: object = None
    # The file does not show which value is right, so the setting is written as a comment.
    is_open: bool = False


def _values(feed: Feed, advice: Iterable[Advice]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for item in advice:
        if item.setting and isinstance(item.value, Mapping):
            entries = {**values.get(item.setting, getattr(feed, item.setting)), **item.value}
            values[item.setting] = {key: value for key, value in entries.items() if value is not None}
        elif item.setting:
            values[item.setting] = item.value
    return values


def followed(feed: Feed, advice: Iterable[Advice]) -> Feed:
    values = _values(feed, advice)
    return feed.model_copy(update={name: tuple(v) if isinstance(v, list) else v for name, v in values.items()})


def _written(values: Mapping[str, Any], margin: str) -> str:
    text = yaml.safe_dump(values, allow_unicode=True, sort_keys=False, width=10_000)
    return indent(text, margin, lambda _: True)


def _lines(settled: Mapping[str, Any], asked: Mapping[str, Any]) -> Iterator[str]:
    """No key is written twice, so that any of the comments can be taken in."""
    for name, value in settled.items():
        yield _written({name: value}, "    ")
        if isinstance(value, Mapping) and (more := {k: v for k, v in asked.get(name, {}).items() if k not in value}):
            yield _written(more, "      # ")
    yield from (_written({name: value}, "    # ") for name, value in asked.items() if name not in settled)


def as_yaml(feed: Feed, advice: Sequence[Advice]) -> str:
    """`feed` is as it was before the advice."""
    settled = _values(feed, (item for item in advice if not item.is_open))
    asked = _values(followed(feed, (a for a in advice if not a.is_open)), (item for item in advice if item.is_open))
    settled = {
        name: value for name, value in settled.items() if value != {} or (getattr(feed, name) and name not in asked)
    }
    lines = "".join(_lines(settled, asked))
    return f"feeds:\n  {feed.name}:\n{lines}" if lines else ""
