"""What each silver table says about itself, and the checks that all share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from retail_lake.config import Feed
from retail_lake.config.calendar import NRF, Calendar
from retail_lake.config.kinds import TOTAL_LABEL, TOTAL_OF_A_GROUP, KindName
from retail_lake.lakehouse.frames.rules import Rule, failures
from retail_lake.lakehouse.spark import Column, DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.lakehouse.tables.declaration import Flag, Long, Table, Text
from retail_lake.silver.values.exchange import Exchange

ROW = ("feed", "source_row")
TOTAL_ROW = "total_row"
CHANGED_DAY = "_changed_day"
KEY, PARTNERS, WARNINGS = "_key", "_partners", "_warnings"
# Between the parts of a key, and between the keys in `_partners`.
BETWEEN, BETWEEN_KEYS = literal("\x1f"), literal("\x1e")
LINEAGE = {
    "feed": Text("The feed's name in the settings."),
    "file": Text("The file's path in landing."),
    "line": Long("The line in the file."),
    "load_id": Long("The intake that took the row."),
    "source_row": Long("The row's _row in bronze."),
}
# What each table's columns end with.
OF_ANY_ROW = {
    WARNINGS: Text("The feed's own checks with `action: warn` that the row fails; null if none."),
    PARTNERS: Text("The keys by which the row was looked up in other tables; null if it was not."),
    "bad_values": Text("The optional columns that could not be read, and are null."),
    **LINEAGE,
}
OF_A_TIMED_ROW = {
    CHANGED_DAY: Flag("Whether moving the time from its own offset to the feed's zone put it on another day."),
    **OF_ANY_ROW,
}


@dataclass(frozen=True)
class Lookups:
    countries: DataFrame
    exchange: Exchange
    # Whether the simulators, whose clock may run ahead, have written to landing.
    is_simulated: bool = False
    # By name, each table that rows are looked up in: its `_key`, and what it tells of that key.
    partners: Mapping[str, DataFrame] = field(default_factory=dict)
    calendar: Calendar = NRF


@dataclass(frozen=True)
class Sameness:
    """What makes two rows of one group the same record, as SQL over the parsed columns."""

    # The columns by which a mended row is known when its ids could not be read.
    facts: tuple[str, ...]
    # Where the group's id is unique, such as a store; null if that could not be read.
    scope: str = "''"
    line: str = "''"
    # What tells apart records that share `line`; null if it could not be read.
    occasion: str = "''"
    # A record with an id of its own has one row; any other has all that its latest delivery holds.
    has_own_id: str = "true"
    # Of one delivery's rows for a record, the one with the most of this wins, wherever it stands.
    progress: str | None = None
    # By name, what a correction seldom changes. A replacement that does is suspect.
    steady: Mapping[str, str] = field(default_factory=dict)
    # Whether a delivery should have each record once, so that a second with other values is suspect.
    is_a_list: bool = False


@dataclass(frozen=True, kw_only=True)
class SilverTable(Table):
    """The accepted rows of some kinds of feed. Its groups are those that the kinds name."""

    key: tuple[str, ...] = ROW
    ordered_by: str | None = "source_row"
    kinds: tuple[KindName, ...]
    # From trimmed text by role to typed columns, `reasons` and `bad_values`. It is told which roles can have values.
    parse: Callable[[DataFrame, Feed, Lookups, Collection[str]], DataFrame]
    sameness: Sameness
    # SQL for the id of an accepted row's group.
    group: str
    # When its rows happened, and then any other time that the calendar must cover.
    times: tuple[str, ...] = ()
    # SQL for whether a row is a line of a file, in this table and in its fact.
    is_a_line: str = "true"
    # By role, the name of each column that has another in the table.
    stored_as: Mapping[str, str] = field(default_factory=dict, hash=False)
    # From its rows to what those that are looked up in it need: `_key`, perhaps `valid_from`, and values.
    as_partner: Callable[[DataFrame], DataFrame] | None = None

    def is_of(self, feed: Feed) -> bool:
        return feed.kind in self.kinds and (feed.kind != "table" or feed.name == self.bare_name)

    @property
    def roles(self) -> list[str]:
        """Its columns, as they are called until they are stored."""
        role_of = {name: role for role, name in self.stored_as.items()}
        return [role_of.get(name, name) for name in self.columns]

    @property
    def occurred_at(self) -> str | None:
        return next(iter(self.times), None)

    @property
    def parsed_columns(self) -> list[str]:
        return [name for name in self.roles if name not in ("line_seq", *OF_A_TIMED_ROW)]

    @property
    def statistics(self) -> list[str]:
        return ["source_row", "load_id", *self.times[:1]]


def key_of(*parts: str) -> str:
    """SQL for one text that stands for some values, and is null if any of them is."""
    return f"concat({f', {BETWEEN}, '.join(parts)})" if len(parts) > 1 else parts[0]


def has_fault(fault: str, *columns: str) -> Column:
    return F.expr(" OR ".join(f"{column}_fault <=> '{fault}'" for column in columns))


def is_unreadable(column: str) -> Column:
    """Blank, or not a value at all: neither a setting nor a wider column would help."""
    return F.expr(f"{column} IS NULL AND coalesce({column}_fault, 'invalid') = 'invalid'")


def is_in_the_future(*columns: str) -> Column:
    """Measured from when the row landed, so that a rebuild gives the same answer."""
    return F.expr(" OR ".join(f"{column} > _latest_credible" for column in columns))


def is_a_total(code: str, name: str = "CAST(NULL AS STRING)") -> str:
    """Whether a row is labelled as a total and as nothing else. A yoghurt called Total has a code of its own."""
    is_label = {value: f"coalesce({value} RLIKE {literal(TOTAL_LABEL)}, false)" for value in (code, name)}
    return f"IF({code} IS NULL, {is_label[name]}, {is_label[code]} AND ({name} IS NULL OR {is_label[name]}))"


def is_a_groups_total(group_id: str, *, lacking: str) -> str:
    """A spreadsheet writes `1001 Total` under an invoice's lines, and `Grand Total` under them all.

    Such a row is `lacking` what a true one has, so an account called `Total Gym 17` is not taken for one.
    """
    return f"({lacking} IS NULL AND coalesce({group_id} RLIKE {literal(TOTAL_OF_A_GROUP)}, false))"


def checked(
    rows: DataFrame, feed: Feed, rules: Sequence[Rule], optional: Sequence[str] = (), is_total: str = "false"
) -> DataFrame:
    """Add `reasons`, which reject a row, and `bad_values`, the optional columns that could not be read."""
    names: Mapping[str, str] = feed.shape.columns
    # A time has a fault in waiting whenever it has text; a number may have been worked out despite its fault.
    tests = {
        role: f"{role}_fault IS NOT NULL" + (f" AND {role} IS NULL" if role.endswith(("_at", "_on")) else "")
        for role in optional
    }
    bad = [Rule(names[role], F.expr(test)) for role, test in tests.items() if role in names]
    reasons = F.when(F.expr(is_total), TOTAL_ROW).otherwise(failures(rules))
    return rows.withColumns({"reasons": reasons, "bad_values": failures(bad) if bad else F.lit("")})
