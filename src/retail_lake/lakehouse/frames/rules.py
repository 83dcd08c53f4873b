"""Row checks, each with the name that a row which fails it is given."""

from collections.abc import Iterable
from dataclasses import dataclass

from retail_lake.lakehouse.spark import Column, F


@dataclass(frozen=True)
class Rule:
    name: str
    fails_when: Column


def failures(rules: Iterable[Rule]) -> Column:
    """The names of the rules that a row fails, joined by commas; empty if none. A null condition is no failure."""
    return F.concat_ws(",", *[F.when(rule.fails_when, rule.name) for rule in rules])


def first_failure(rules: Iterable[Rule]) -> Column:
    """For a table that keeps one reason. Null if the row fails no rule."""
    return F.coalesce(*[F.when(rule.fails_when, rule.name) for rule in rules])
