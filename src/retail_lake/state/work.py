"""What a run has to do.

Whatever changes silver is first committed to the inbox as a load: new rows, and also new exchange rates, new settings
and requests such as a rebuild. The work is all loads above the last published one, so it outlives a crash.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any

from retail_lake.config import Feed, Settings
from retail_lake.config.rates import Rates
from retail_lake.intake import Inbox, Ledger, Manifest
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.store import Tables
from retail_lake.state.rulebook import Request
from retail_lake.state.runs import OLD_AFTER, RECENT, OwnTables, Run, RunLog

# A topic of the ledger's notes.
UNPARSED = "unparsed"


@dataclass(frozen=True)
class Work:
    ledger: Ledger
    pending: list[Manifest]
    # The last published run's; empty before the first.
    published_versions: Mapping[str, int]
    published_load: int
    # The user's own tables as they are to be published, and those that are new, gone or to be made again.
    own_tables: OwnTables = field(default_factory=dict)
    redefined: frozenset[str] = frozenset()
    # The last published run's count of all rows, if it recorded one.
    published_tally: list[dict[str, Any]] = field(default_factory=list)
    # Whether all is to be worked out again, though nobody asked for that.
    starts_over: bool = False
    # The tables whose published versions a catalog hides.
    hidden: frozenset[str] = frozenset()

    @classmethod
    def above(cls, inbox: Inbox, published: Run | None) -> "Work":
        if not published:
            return cls(inbox.ledger(), inbox.manifests(0), {}, 0)
        load, own = published.through_load, published.own_tables
        return cls(
            inbox.ledger(), inbox.manifests(load), published.versions, load, own, published_tally=published.tally
        )

    @property
    def is_nothing(self) -> bool:
        changes = (
            load.rows or load.retired or load.retired_rows or load.notes.keys() & {"rates", "requests"}
            for load in self.pending
        )
        return not self.ledger.rows or not any(changes)

    @property
    def is_due(self) -> bool:
        return not self.is_nothing or bool(self.published_versions and self.redefined)

    @property
    def is_everything(self) -> bool:
        return not self.published_versions or self.starts_over or self.asks_for("rebuild")

    def after(self, log: RunLog, settings: Settings) -> "Work":
        """A run that was not published may have left values from partners that have changed again since.

        Bronze cannot say what those were, and after some days the published versions may not be there to compare with.
        """
        if not any(feed.partners for feed in settings.feeds.values()):
            return self
        unpublished = [
            run for run in log.recent(RECENT) if run.layer != "bronze" and run.through_load > self.published_load
        ]
        is_old = any(datetime.now(UTC) - run.started_at > OLD_AFTER for run in unpublished)
        return replace(self, starts_over=is_old or any(run.through_load != self.ledger.load for run in unpublished))

    def hiding(self, names: Collection[str]) -> "Work":
        """Silver's touched groups are found in its published versions."""
        is_blind = any(name.startswith("silver/") for name in names)
        return replace(self, hidden=frozenset(names), starts_over=self.starts_over or is_blind)

    def is_small(self, tables: Tables) -> bool:
        """A guess, for tuning. A row of history costs an engine that reads it a fiftieth of a row that is worked on.

        It reads next to none of a local lake's, unless for the user's own tables.
        """
        history = sum(self.ledger.rows.values())
        may_be_all = self.is_everything or self.has_withdrawals
        worked_on = history if may_be_all else sum(sum(load.rows.values()) for load in self.pending)
        is_spared = isinstance(tables, FolderTables) and tables.is_at_hand and not self.own_tables
        return worked_on + history / (500 if is_spared else 50) < 120_000

    @property
    def is_upgrade(self) -> bool:
        """Whether the published tables follow an earlier version of the rules."""
        return bool(self.published_versions) and any("version" in load.notes.get("rules", {}) for load in self.pending)

    @property
    def is_simulated(self) -> bool:
        return "simulated" in self.ledger.notes.get("landing", {})

    @property
    def has_withdrawals(self) -> bool:
        return any(load.retired or load.retired_rows for load in self.pending)

    @property
    def feeds_delivered_again(self) -> set[str]:
        """Those that have new rows at a path that an earlier delivery may have had."""
        firsts = {delivery.source: id_ for id_, delivery in sorted(self.ledger.deliveries.items(), reverse=True)}
        changed = (one for load in self.pending for one in load.deliveries.values() if one.source in load.rows)
        return {delivery.source for delivery in changed if delivery.id != firsts[delivery.source]}

    def asks_for(self, request: Request) -> bool:
        return any(request in load.notes.get("requests", {}) for load in self.pending)

    def new_rows(self, feed: str) -> dict[int, int]:
        """By load."""
        return {load.load: load.rows[feed] for load in self.pending if feed in load.rows}

    def withdrawn_rows(self, feed: str) -> int:
        ledger, whole = self.ledger, self.retired(feed, only_new=True)
        rest = sum(ledger.deliveries[id_].rows - len(ledger.retired_rows.get(id_, ())) for id_ in whole)
        return rest + len(self.retired_rows(feed, only_new=True))

    def retired_rows(self, feed: str, *, only_new: bool = False) -> list[int]:
        """The `_row` of each line that was taken cut, and has been read again."""
        retired = [load.retired_rows for load in self.pending] if only_new else [self.ledger.retired_rows]
        ours = (rows for some in retired for id_, rows in some.items() if self.ledger.deliveries[id_].source == feed)
        return [row for rows in ours for row in rows]

    def unparsed(self, feed: str) -> list[int]:
        """Withdrawn deliveries whose values made a run fail, and are no longer looked at."""
        ids = map(int, self.ledger.notes.get(UNPARSED, {}))
        return sorted(id_ for id_ in ids if self.ledger.deliveries[id_].source == feed)

    def retired(self, feed: str, *, only_new: bool = False) -> list[int]:
        """Deliveries whose rows no longer count."""
        ids = {id_ for load in self.pending for id_ in load.retired} if only_new else self.ledger.retired
        return sorted(id_ for id_ in ids if self.ledger.deliveries[id_].source == feed)

    @cached_property
    def rates(self) -> Rates:
        return {_rate_key(key): Decimal(rate) for key, rate in self.ledger.notes.get("rates", {}).items()}

    @cached_property
    def rates_changed_since(self) -> dict[str, date]:
        """By currency, the first day whose rate may have changed."""
        changed = (_rate_key(key) for load in self.pending for key in load.notes.get("rates", {}))
        return dict(sorted(changed, reverse=True))


def _rate_key(key: str) -> tuple[str, date]:
    currency, day = key.split()
    return currency, date.fromisoformat(day)


def feeds_of(settings: Settings, ledger: Ledger) -> list[Feed]:
    """The feeds, each knowing which extra columns the lake holds of it."""
    return [feed.holding(ledger.extra_columns.get(name, ())) for name, feed in settings.feeds.items()]
