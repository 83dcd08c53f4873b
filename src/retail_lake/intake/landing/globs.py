"""Globs over relative paths: `*` stays within a name, and `**` is any number of folders."""

from fnmatch import fnmatchcase


def matches(path: str, glob: str) -> bool:
    return _match(path.split("/"), glob.removeprefix("./").split("/"), may_go_on=False)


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
    # Equality first, so that a file can be named as it is even with brackets in its name.
    is_match = names[0] == patterns[0] or fnmatchcase(names[0], patterns[0])
    return is_match and _match(names[1:], patterns[1:], may_go_on=may_go_on)
