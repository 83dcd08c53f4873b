"""Putting stand-ins in the place of erased customers' values, in rows as bronze has them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import pyarrow as pa

from retail_lake.bronze.erasure.columns import Columns, columns_of
from retail_lake.config import Feed
from retail_lake.intake import Ledger
from retail_lake.intake.formats.headers import match_key
from retail_lake.intake.source import ERASED
from retail_lake.notation.ids import as_id
from retail_lake.notation.text import SPACES
from retail_lake.state.erasures import SHORTEST_TELLING_ID, Erased, words_in

_LOOKS_LIKE_A_NUMBER = re.compile(r"\W*[\d.,' ]+\W*")


class Person(NamedTuple):
    namespace: str
    id: str


def keys_of(table: str) -> str:
    """Stands for a namespace, in which a joined table's rows that were a customer's go by their keys."""
    return f"{table}\x1fkey"


class Scrubber:
    """Of one feed. Blocks are given in the order of their rows, since an order may go on in the next."""

    def __init__(self, columns: Columns, erased: Erased) -> None:
        self.columns, self._erased = columns, erased
        self._namespaces = sorted({space for spaces in columns.ids.values() for space in spaces})
        self._who = lru_cache(maxsize=2**16)(self._look_up)
        # By `_row`, the last lines that were someone's: whose, and in which order.
        self._last: dict[int, tuple[Person, list[Any]]] = {}

    def _look_up(self, column: str | None, text: str) -> Person | None:
        id_, spaces = as_id(text), self.columns.ids.get(column, ()) if column else self._namespaces
        if column and column in self.columns.links:
            spaces = [keys_of(self.columns.links[column])]
        return next((Person(space, id_) for space in sorted(spaces) if self._erased.has(space, id_)), None)

    def id_columns(self, names: Iterable[str]) -> list[str]:
        return [name for name in _values(names) if match_key(name) in (*self.columns.ids, *self.columns.links)]

    def order_columns(self, names: Iterable[str]) -> list[str]:
        return [name for name in _values(names) if match_key(name) in self.columns.order]

    def theirs(self, column: str, values: pa.ChunkedArray) -> dict[str, Person]:
        key = match_key(column)
        return {text: who for text in values.unique().to_pylist() if text and (who := self._who(key, text))}

    def owners(self, rows: pa.Table) -> dict[int, Person]:
        """By their place in `rows`."""
        import pyarrow.compute as pc

        found: dict[int, Person] = {}
        for column in self.id_columns(rows.column_names):
            if people := self.theirs(column, rows[column]):
                places = _places(pc.is_in(rows[column], pa.array([*people], rows[column].type)))
                found |= {at: people[rows[column][at].as_py()] for at in places}
        if self.columns.order and "_row" in rows.column_names and len(rows):
            self._add_lines_below(rows, found)
        for at in _places(pc.is_valid(rows["_raw"])) if "_raw" in rows.column_names else ():
            if at not in found and (person := self._named_in_a_broken_line(_row(rows, at))):
                found[at] = person
        return found

    def _add_lines_below(self, rows: pa.Table, found: dict[int, Person]) -> None:
        ids, shared = self.id_columns(rows.column_names), ["_delivery", *self.order_columns(rows.column_names)]
        at = 0
        for start in (0, *sorted(found)):
            at = max(at, start)
            while at < len(rows):
                row = _row(rows, at)
                order, above = [row[name] for name in shared], self._last.get(row["_row"] - 1)
                if above and above[1] == order and not any((row[name] or "").strip(SPACES) for name in ids):
                    found[at] = above[0]
                if at not in found:
                    break
                self._last[row["_row"]], at = (found[at], order), at + 1

    def _named_in_a_broken_line(self, row: dict[str, Any]) -> Person | None:
        """Its id may be in any column or in none. A short one does not count where a number or a key has its place."""
        words = Counter(words_in(row["_raw"]))
        kept = (word for name in self._in_their_place(row) for word in words_in(row[name]))
        words -= Counter(word for word in kept if len(word) < SHORTEST_TELLING_ID)
        return next(filter(None, (self._who(None, word) for word in words)), None)

    def _in_their_place(self, row: dict[str, Any]) -> set[str]:
        """Of a broken line: the numbers, and what tells it from other lines, unless a name may have slipped there."""
        keys = {name: match_key(name) for name in _values(row) if row[name]}
        meant = {name for name, key in keys.items() if key in self.columns.numbers}
        numbers = {name for name in meant if _LOOKS_LIKE_A_NUMBER.fullmatch(row[name])}
        is_aligned = bool(meant) and numbers == meant
        ids = (name for name, key in keys.items() if key in self.columns.identifying)
        return numbers | {name for name in ids if is_aligned or any(map(str.isdigit, row[name]))}

    def _scrubbed_row(self, row: dict[str, Any], person: Person) -> dict[str, Any]:
        def scrubbed(name: str, text: str | None) -> str | None:
            if not (text and text.strip(SPACES)) or text.startswith(ERASED):
                return text
            if (key := match_key(name)) in self.columns.ids and self._who(key, text):
                return self._erased.stand_in(as_id(text))
            if is_broken:
                stays = name in in_place and not self._erased.is_named_in(text, self._namespaces)
            else:
                stays = key in self.columns.kept
            return text if stays else self._erased.stand_in(person.id, text.strip(SPACES))

        is_broken = row.get("_raw") is not None
        in_place = self._in_their_place(row) if is_broken else set()
        values = {name: scrubbed(name, row[name]) for name in _values(row)}
        if is_broken and not row["_raw"].startswith("(not kept"):
            # It is known by the ids in its text when it is mended, and by all of its text when it is sent again.
            ids = sorted(text for name, text in values.items() if text and match_key(name) in self.columns.identifying)
            values["_raw"] = f"{self._erased.stand_in(row['_raw'])} {' '.join(ids)}"
        return row | values

    def scrubbed(self, rows: pa.Table, owners: dict[int, Person]) -> pa.Table:
        """Only the rows of `owners`, in their order."""
        places = sorted(owners)
        theirs = zip(rows.take(pa.array(places, pa.int64())).to_pylist(), places, strict=True)
        return pa.Table.from_pylist([self._scrubbed_row(row, owners[at]) for row, at in theirs], rows.schema)

    def __call__(self, rows: pa.Table) -> pa.Table:
        if not (owners := self.owners(rows)):
            return rows
        appended = {at: len(rows) + place for place, at in enumerate(sorted(owners))}
        both = pa.concat_tables([rows, self.scrubbed(rows, owners)])
        return both.take([appended.get(at, at) for at in range(len(rows))])


def _values(names: Iterable[str]) -> Iterator[str]:
    """The columns that came from a file, as against intake's own."""
    return (name for name in names if not name.startswith(("_", "-")))


def _row(rows: pa.Table, at: int) -> dict[str, Any]:
    return dict(rows.slice(at, 1).to_pylist()[0])


def _places(mask: pa.ChunkedArray) -> list[int]:
    import pyarrow.compute as pc

    return list(pc.indices_nonzero(mask).to_pylist()) if len(mask) else []


def scrubbers(feeds: Collection[Feed], ledger: Ledger, erased: Erased) -> dict[str, Scrubber]:
    return {name: Scrubber(columns, erased) for name, columns in columns_of(feeds, ledger).items()}
