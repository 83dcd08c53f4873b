"""Counting a lake's rows. Each figure comes from its own table; none is worked out from the others."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from retail_lake.kpis.catalogue import bronze_feeds
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.search import Search, Stored
from retail_lake.lakehouse.tables.declaration import bare_name
from retail_lake.silver.declared import lines_in

# Answers a query that calls tables by their bare names.
Ask = Callable[[str], list[dict[str, Any]]]


def asking(search: Search, tables: Mapping[str, Stored]) -> Ask:
    """A table is opened only for a query that has its name."""

    def ask(sql: str) -> list[dict[str, Any]]:
        words = set(re.findall(r"\w+", sql))
        return search.rows(sql, **{bare_name(name): rows for name, rows in tables.items() if bare_name(name) in words})

    return ask


def accepted_lines(names: Collection[str]) -> list[str]:
    """SQL for the rows of each silver table that are lines of a file. An order's refund is made from those."""
    return [f'(SELECT * FROM "{name}" WHERE {is_a_line}) AS own' for name, is_a_line in lines_in(names).items()]


@dataclass
class FeedCounts:
    landed: int = 0
    accepted: int = 0
    duplicates: int = 0
    rejected: int = 0
    # In a run's counts, these four are rows of earlier runs.
    replaced: int = 0
    withdrawn: int = 0
    no_longer_rejected: int = 0
    newly_rejected: int = 0
    # A row with two reasons counts under both.
    reject_reasons: dict[str, int] = field(default_factory=dict)
    duplicate_reasons: dict[str, int] = field(default_factory=dict)
    # By column: optional values of accepted rows that could not be read, and are null.
    bad_values: dict[str, int] = field(default_factory=dict)
    # By currency: what the identical lines that were counted once would have added.
    identical_worth: dict[str, Decimal] = field(default_factory=dict)

    @property
    def failed(self) -> int:
        """The rejected rows that nobody meant to leave out."""
        return self.rejected - sum(self.reject_reasons.get(reason, 0) for reason in ("excluded", "total_row"))


def _add(into: dict[str, int], names: str | None, rows: int) -> None:
    for name in names.split(",") if names else ():
        into[name] = into.get(name, 0) + rows


@dataclass(frozen=True)
class Tally:
    """By `feed`, `outcome`, `detail` and `currency`: how many `lines` and, of duplicates, their `worth`."""

    groups: list[dict[str, Any]]

    @classmethod
    def of(cls, ask: Ask, names: Collection[str], above_load: int = 0) -> "Tally":
        """`names` are the tables that there are. Each group also says whether it `is_new`: of a later load."""
        new = f"load_id > {above_load:d}"
        no_money = "CAST(NULL AS VARCHAR) AS currency, CAST(NULL AS DECIMAL(28, 4)) AS worth"
        selects = [
            *(
                f"SELECT feed, 'accepted' AS outcome, bad_values AS detail, {new} AS is_new, count(*) AS lines, "
                f"{no_money} FROM {lines} GROUP BY 1, 3, 4"
                for lines in accepted_lines(names)
            ),
            f"SELECT feed, 'rejected', array_to_string(reasons, ','), {new}, count(*), {no_money} "
            "FROM rejects GROUP BY 1, 3, 4",
            f"SELECT feed, 'duplicates', reason, {new}, count(*), currency, sum(amount) "
            "FROM duplicates GROUP BY 1, 3, 4, 6",
            *(
                f"SELECT '{feed}', 'landed', NULL, _{new}, count(*), {no_money} FROM bronze_{feed} GROUP BY 4"
                for feed in bronze_feeds(names)
            ),
        ]
        return cls(ask(" UNION ALL ".join(selects)))

    @property
    def new(self) -> "Tally":
        return Tally([group for group in self.groups if group["is_new"]])

    def plus(self, other: "Tally", sign: int = 1) -> "Tally":
        """With one row a group, old or new."""
        sums: dict[tuple[str, ...], dict[str, Any]] = {}
        for factor, group in [*((1, one) for one in self.groups), *((sign, one) for one in other.groups)]:
            names = {name: group[name] for name in ("feed", "outcome", "detail", "currency")}
            total = sums.setdefault(tuple(names.values()), {**names, "lines": 0, "worth": None})
            total["lines"] += factor * group["lines"]
            if group["worth"] is not None:
                total["worth"] = (total["worth"] or 0) + factor * Decimal(group["worth"])
        return Tally([total for total in sums.values() if total["lines"]])

    def by_feed(self) -> dict[str, FeedCounts]:
        feeds: dict[str, FeedCounts] = defaultdict(FeedCounts)
        for row in sorted(
            self.plus(Tally([])).groups, key=lambda row: (row["feed"], -row["lines"], row["detail"] or "")
        ):
            counts, outcome = feeds[row["feed"]], row["outcome"]
            setattr(counts, outcome, getattr(counts, outcome) + row["lines"])
            details = {"rejected": counts.reject_reasons, "duplicates": counts.duplicate_reasons}
            _add(details.get(outcome, counts.bad_values), row["detail"], row["lines"])
            if row["detail"] == "identical" and row["currency"]:
                counts.identical_worth[row["currency"]] = row["worth"]
        return dict(feeds)


def count_rows(reader: Reader, names: Collection[str]) -> dict[str, FeedCounts]:
    """What became of all rows, by feed. `names` are the reader's tables."""
    return Tally.of(reader.rows, names).by_feed()


def moved_rows(
    search: Search, through_load: int, name: str, in_version: int, not_in_version: int, condition: str = "true"
) -> dict[str, int]:
    """By feed, the rows of loads up to `through_load` that one version of a silver table has and another lacks."""
    if in_version == not_in_version:
        return {}
    found = search.rows(
        f"""SELECT feed, count(*) AS moved FROM one
        LEFT JOIN (SELECT feed AS _feed, source_row AS _row FROM other) AS known ON feed = _feed AND source_row = _row
        WHERE _row IS NULL AND load_id <= {through_load:d} AND {condition} GROUP BY feed""",
        one=Stored(name, in_version, sparing=not_in_version),
        other=Stored(name, not_in_version, sparing=in_version),
    )
    return {row["feed"]: row["moved"] for row in found}
