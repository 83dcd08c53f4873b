"""From the ids that were given to the people that they mean, and their rows as they landed."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from retail_lake.bronze.erasure.columns import links_of
from retail_lake.bronze.erasure.rewriting import rows_in_bronze
from retail_lake.bronze.erasure.scrubbing import Person, Scrubber, keys_of, scrubbers
from retail_lake.config import Feed, refuse_unknown
from retail_lake.intake.formats.personal import hashed
from retail_lake.intake.inbox.parquet import load_of
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.readers import reader_for
from retail_lake.notation.ids import as_id
from retail_lake.notation.text import NOTHING
from retail_lake.state.erasures import Erased
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work, feeds_of

MOST_NAMED = 10


@dataclass(frozen=True)
class People:
    # Each in every form that a feed may keep it in.
    ids: frozenset[Person]
    # The keys by which their lines are joined to rows that have an id.
    links: frozenset[Person]
    count: int
    # Knows these people alone.
    erased: Erased
    # By feed, their rows as they landed, and the same once erased.
    before: Mapping[str, pa.Table]
    after: Mapping[str, pa.Table]


def _forms(given: str) -> set[str]:
    composed = unicodedata.normalize("NFC", given)
    return {as_id(composed), as_id(hashed(composed))}


def _knowing(erased: Erased, people: frozenset[Person]) -> Erased:
    return replace(erased, hashes={erased.hash_of("who", *person) for person in people})


def _landed(lake: Lake, work: Work, feed: str, scrubber: Scrubber) -> Iterator[tuple[pa.Table, dict[int, Person]]]:
    """In bronze, and on their way there."""
    import pyarrow.parquet as pq

    if found := rows_in_bronze(lake, feed, scrubber):
        yield found
    inbox = lake.inbox.data(feed)
    for name in sorted(name for name in inbox.names() if load_of(name) in work.new_rows(feed)):
        with pq.ParquetFile(inbox.path(name), filesystem=inbox.filesystem) as file:
            for batch in file.iter_batches():
                yield (rows := pa.Table.from_batches([batch])), scrubber.owners(rows)


def _rows(lake: Lake, work: Work, feed: Feed, scrubber: Scrubber) -> tuple[pa.Table, list[Person]]:
    rows: dict[int, tuple[dict[str, object], Person]] = {}
    schema = lake.inbox.schema(work.ledger, feed.source)
    for some, owners in _landed(lake, work, feed.name, scrubber):
        found = zip(some.take(pa.array([*owners], pa.int64())).to_pylist(), owners.values(), strict=True)
        rows |= {row["_row"]: (row, person) for row, person in found}
        schema = pa.schema(
            [*schema, *(one for one in some.schema if one.name.lower() not in map(str.lower, schema.names))]
        )
    in_order = [rows[number] for number in sorted(rows)]
    return pa.Table.from_pylist([row for row, _ in in_order], schema), [person for _, person in in_order]


def _links(
    lake: Lake,
    work: Work,
    feeds: Mapping[str, Feed],
    found: Mapping[str, tuple[pa.Table, list[Person]]],
    ids: frozenset[Person],
) -> frozenset[Person]:
    """The keys of their rows in joined tables, but for any that a correction has since given to someone else."""
    links = set()
    for name in {name for feed in feeds.values() for name in links_of(feed)} & found.keys():
        (rows, owners), [key] = (
            found[name],
            (column.name for column in feeds[name].own_columns.values() if column.is_key),
        )
        theirs = [
            row for row, owner in zip(rows.to_pylist(), owners, strict=True) if owner in ids and not row["_fault"]
        ]
        keys, numbers = {as_id(row[key]) for row in theirs if row[key]}, {row["_row"] for row in theirs}
        if keys and (table := f"silver/{name}") in work.published_versions:
            values = {f"key{place}": text for place, text in enumerate(keys)}
            query = (
                f'SELECT _key, source_row FROM silver."{name}" WHERE _key IN ({", ".join(f"${one}" for one in values)})'
            )
            held = reader_for(lake.tables, {table: work.published_versions[table]}).rows(query, values)
            keys -= {row["_key"] for row in held if row["source_row"] not in numbers}
        links |= {Person(keys_of(name), text) for text in keys}
    return frozenset(links)


def _which(given: Sequence[str], places: Sequence[int]) -> str:
    """An id is never said, since an error may be logged or sent on."""
    named = ", ".join(str(place + 1) for place in places[:MOST_NAMED]) + " and more" * (len(places) > MOST_NAMED)
    return "that id" if len(given) == 1 else f"the id in place {named} of the list"


def find_people(lake: Lake, work: Work, given: Sequence[str], namespace: str | None) -> People:
    """Raises SettingsError unless each id is in one namespace, or has been erased already."""
    feeds, earlier = {feed.name: feed for feed in feeds_of(lake.settings, work.ledger)}, Erased.of(work.ledger)
    spaces = sorted({feed.customer_namespace for feed in feeds.values() if "customer_id" in feed.shape.columns})
    try:
        refuse_unknown("namespace", [namespace] if namespace else [], spaces)
    except ValueError as error:
        raise SettingsError(f"--namespace: {error}") from None
    spaces = [namespace] if namespace else spaces
    anonymous = {
        text for feed in feeds.values() if feed.customer_namespace in spaces for text in feed.anonymous_customers
    }
    if nobody := [place for place, text in enumerate(given) if as_id(text) in (*NOTHING, *anonymous)]:
        raise SettingsError(f"Nothing was erased: {_which(given, nobody)} is blank, or stands for no customer.")
    anywhere = frozenset(Person(space, id_) for space in spaces for text in given for id_ in _forms(text))
    scrubbing = scrubbers(feeds.values(), work.ledger, _knowing(earlier, anywhere))
    found = {name: _rows(lake, work, feeds[name], one) for name, one in scrubbing.items() if name in work.ledger.rows}
    seen = {person: False for _, owners in found.values() for person in owners}
    for rows, owners in found.values():  # A broken line says less surely whose it is.
        seen |= {person: True for person, raw in zip(owners, rows["_raw"].to_pylist(), strict=True) if raw is None}

    def namespaces_of(text: str) -> list[str]:
        own = [Person(space, id_) for space in spaces for id_ in _forms(text)]
        sure = [person for person in own if seen.get(person) or earlier.has(*person)]
        return sorted({person.namespace for person in sure or [person for person in own if person in seen]})

    homes = [*map(namespaces_of, given)]
    if unknown := [place for place, own in enumerate(homes) if not own]:
        where = f" in the namespace {namespace}" if namespace else ""
        raise SettingsError(
            f"Nothing was erased: the lake has no customer with {_which(given, unknown)}{where}. "
            "Give it as one of the export's columns has it."
        )
    if several := [place for place, own in enumerate(homes) if own[1:]]:
        raise SettingsError(
            f"Nothing was erased: {_which(given, several[:1])} is in the namespaces {' and '.join(homes[several[0]])}, "
            "which may be different people. Choose one with --namespace."
        )
    ids = frozenset(Person(home, id_) for [home], text in zip(homes, given, strict=True) for id_ in _forms(text))
    links = _links(lake, work, feeds, found, ids)
    scrubbing, before, after = (
        scrubbers(feeds.values(), work.ledger, erased := _knowing(earlier, ids | links)),
        {},
        {},
    )
    found |= {name: _rows(lake, work, feeds[name], scrubbing[name]) for name in found if scrubbing[name].columns.links}
    for name, (rows, owners) in found.items():
        if theirs := {at: person for at, person in enumerate(owners) if person in ids or person in links}:
            before[name], after[name] = rows.take([*theirs]), scrubbing[name].scrubbed(rows, theirs)
    count = len({(home, as_id(text)) for [home], text in zip(homes, given, strict=True)})
    return People(ids, links, count, erased, before, after)
