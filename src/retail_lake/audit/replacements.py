"""What a run's replacements were worth, and which of them do not look like corrections."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from retail_lake.audit.counts import FeedCounts
from retail_lake.config import Feed
from retail_lake.lakehouse.search import Search, Stored
from retail_lake.silver.outcomes import DUPLICATES

# Replacing is suspect above this share of a run's rows, once there are this many.
SUSPECT_SHARE, SUSPECT_ROWS = 0.25, 100
FILES_NAMED = 3
LISTS = ("products", "stores", "customers", "table")

_KEPT_APART = "give each source a feed of its own, or `derive` an id that is unique"
# By detail: what differed under one key, and the setting to look at.
_SUSPECTS = {
    "other_store": ("of another store", "If each store numbers its own bills, set `invoice_scope: store` and rebuild."),
    "other_day": ("of another day", "If numbers start again each day, set `invoice_scope: store_day` and rebuild."),
    "other_product": ("for another product", "If LineID is no key, leave it out of `columns`; `inspect` tests it."),
    "other_warehouse": ("of another warehouse", ""),
    "other_invoice": ("for another invoice", ""),
}


@dataclass
class Moved:
    """Some rows of `silver/duplicates`."""

    rows: int = 0
    worth: dict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))
    # By file, the first of its lines.
    files: dict[str, int] = field(default_factory=dict)

    def add(self, group: Mapping[str, Any]) -> None:
        self.rows += group["lines"]
        self.files[group["file"]] = min(self.files.get(group["file"], group["first_line"]), group["first_line"])
        if group["worth"] is not None:
            self.worth[group["currency"]] += group["worth"]

    def __str__(self) -> str:
        worth = " and ".join(f"{amount:,.2f} {currency}" for currency, amount in sorted(self.worth.items()))
        return f"{self.rows:,} row{'s' * (self.rows != 1)}" + f" worth {worth}" * bool(worth)

    @property
    def example(self) -> str:
        file = min(self.files)
        return f"{file}, line {self.files[file]}"


def newly_moved(search: Search, version: int, before: int | None) -> list[dict[str, Any]]:
    """The duplicates that have come to move a figure since the version `before`, if there is one to compare with."""
    known = f"SELECT feed AS _feed, source_row AS _row FROM earlier WHERE detail IS NOT NULL AND {before is not None}"
    return search.rows(
        f"""SELECT feed, detail, file, currency, count(*) AS lines, sum(amount) AS worth, min(line) AS first_line
        FROM duplicates LEFT JOIN ({known}) AS known ON feed = _feed AND source_row = _row
        WHERE detail IS NOT NULL AND _row IS NULL GROUP BY feed, detail, file, currency""",
        duplicates=Stored(DUPLICATES.name, version, sparing=before),
        earlier=Stored(DUPLICATES.name, version if before is None else before, sparing=version),
    )


def _of(groups: Iterable[Mapping[str, Any]], feed: Feed, *details: str) -> Moved:
    moved = Moved()
    for group in groups:
        if group["feed"] == feed.name and group["detail"] in details:
            moved.add(group)
    return moved


def _is_much(moved: Moved, counts: FeedCounts) -> bool:
    return moved.rows >= SUSPECT_ROWS and moved.rows > SUSPECT_SHARE * counts.landed > 0


def _suspects(groups: list[dict[str, Any]], feed: Feed, counts: FeedCounts) -> Iterator[str]:
    is_a_shop = feed.kind in ("web", "pos")
    for detail, (difference, setting) in _SUSPECTS.items():
        if (moved := _of(groups, feed, detail)).rows:
            remedy = setting if is_a_shop else f"If its ids are not unique, {_KEPT_APART}."
            yield f"{moved} gave way to a row {difference} with the same key, as in {moved.example}. {remedy}"
    if (moved := _of(groups, feed, "conflicting")).rows:
        remedy = "add to `key` what tells them apart" if feed.kind == "table" else "export each once"
        yield (
            f"{moved} gave way to a later row of the same file with the same key and other values, as in "
            f"{moved.example}. If they are no corrections, {remedy}."
        )
    # A parcel's state, a budget and a list's entries are meant to be replaced, often all at once.
    corrected = _of(groups, feed, "corrected", *["removed"] * (feed.redelivery == "invoice"))
    if feed.kind not in ("shipments", "budget", *LISTS) and _is_much(corrected, counts):
        remedy = "look at `invoice_scope`, `redelivery` and LineID" if is_a_shop else _KEPT_APART
        yield (
            f"this run replaced {corrected}, as in {corrected.example}, which is over a quarter of the "
            f"{counts.landed:,} that landed. If they are no corrections, {remedy}."
        )


def _undone(groups: list[dict[str, Any]], feed: Feed, counts: FeedCounts) -> Iterator[str]:
    moved = _of(groups, feed, "undoes")
    # A list that brings something new is no old copy, and one of its values may well go back to what it was.
    if moved.rows and not (feed.database or (feed.kind in LISTS and counts.accepted)):
        files = sorted(moved.files)
        named = ", ".join(files[:FILES_NAMED]) + f" and {len(files) - FILES_NAMED} more" * (len(files) > FILES_NAMED)
        yield (
            f"known content in {named} has undone a later correction, and brought back {moved}. "
            f"If it is an old copy, run `retail-lake withdraw --latest {shlex.quote(files[0])}`."
        )


def findings(groups: list[dict[str, Any]], feed: Feed, counts: FeedCounts) -> tuple[list[str], list[str]]:
    """A feed's notes and alarms. `counts` are those of the rows that the run judged."""
    notes, alarms = [], [*_suspects(groups, feed, counts), *_undone(groups, feed, counts)]
    if feed.redelivery == "period" and (removed := _of(groups, feed, "removed")).rows:
        said = f"`redelivery: period` took out {removed} that later deliveries lack, as in {removed.example}."
        if _is_much(removed, counts) or removed.rows > counts.landed > 0:
            alarms.append(f"{said} If an export was cut short, `withdraw` it.")
        else:
            notes.append(said)
    return [f"{feed.name}: {note}" for note in notes], [f"{feed.name}: {alarm}" for alarm in alarms]
