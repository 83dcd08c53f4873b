"""Globs over relative paths: `*` stays within a name, and `**` is any number of folders."""

from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import cache


def matches(path: str, glob: str) -> bool:
    return matcher([glob])(path)


def matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """Whether a path matches any. A folder is matched once, however many files it has."""
    all_patterns = [glob.removeprefix("./").split("/") for glob in globs]

    @cache
    def fitting(folder: str) -> list[list[str]]:
        names = f"{folder}/any".lstrip("/").split("/")
        return [one for one in all_patterns if one[-1] == "**" or _match(names, [*one[:-1], "*"], may_go_on=False)]

    def is_match(path: str) -> bool:
        folder, _, name = path.rpartition("/")
        for one in fitting(folder):
            if _match(path.split("/"), one, may_go_on=False) if one[-1] == "**" else _fits(name, one[-1]):
                return True
        return False

    return is_match


def may_lead_to_match(path: str, glob: str) -> bool:
    """`path` matches, or something inside it could."""
    return _match(path.split("/"), glob.removeprefix("./").split("/"), may_go_on=True)


def _match(names: list[str], patterns: list[str], *, may_go_on: bool) -> bool:
    if not names:
        return may_go_on or not patterns
    if not patterns:
        return False
    if patterns[0] == "**":
        rests = (names[depth:] for depth in range(len(names) + 1))
        return any(_match(rest, patterns[1:], may_go_on=may_go_on) for rest in rests)
    return _fits(names[0], patterns[0]) and _match(names[1:], patterns[1:], may_go_on=may_go_on)


def _fits(name: str, pattern: str) -> bool:
    # Equality first, so that a file can be named as it is even with brackets in its name.
    return pattern in (name, "*") or fnmatchcase(name, pattern)
