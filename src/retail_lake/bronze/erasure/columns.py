"""Which of each feed's columns name a customer, and which must stay for its rows to be judged as before."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from retail_lake.config import Feed
from retail_lake.config.joins import key_of
from retail_lake.config.meanings import is_read_as_a_number
from retail_lake.config.shaping import kept_name
from retail_lake.intake import Ledger
from retail_lake.intake.formats.headers import match_key
from retail_lake.state.erasures import earlier_namespaces

# A feed's name, and the match key of one of its headers.
Header = tuple[str, str]
# A header such as `id` means something else in each file.
_SAYS_WHOSE = re.compile("customer|client|loyalty|member|email")
_TELL_ROWS_APART = ("line_id", "product_id", "sold_at", "store")


@dataclass(frozen=True)
class Columns:
    """Each is the match key of a column of bronze."""

    # Each with the namespaces of its ids.
    ids: Mapping[str, Collection[str]]
    # What stays of a customer's row, and what stays of a broken line: as it is, or if it looks like a number.
    kept: Collection[str]
    identifying: Collection[str]
    numbers: Collection[str]
    # Where only an order's first line names the customer: what the lines below it share with that.
    order: tuple[str, ...] = ()
    # Where the customer is in a joined table: the columns that hold that table's key, each with the table's name.
    links: Mapping[str, str] = field(default_factory=dict)


def _owner(feed: Feed, key: str) -> Header:
    """Of an expression's input, which may be a joined table's."""
    join, _, header = key.rpartition(".")
    return join or feed.name, header


def headers_of_the_id(feed: Feed) -> list[Header]:
    if not (ours := feed.shape.columns.get("customer_id")):
        return []
    inputs = feed.derived[ours].inputs if ours in feed.derived else ()
    # An expression may also look at a quantity or a store, which is no id whatever it equals.
    own = [key for key in inputs if not is_read_as_a_number(key, feed) and {*feed.ours_spelt(key)} <= {ours}]
    return [(feed.name, match_key(feed.spellings[ours][0])), *(_owner(feed, key) for key in own)]


def links_of(feed: Feed) -> dict[str, str]:
    """By joined table that has its customers, the header of its own by which a row is looked up there."""
    if not (feed.extra_columns or feed.personal_columns):
        return {}
    joins = {owner: feed.join[owner].using for owner, _ in headers_of_the_id(feed) if owner in feed.join}
    return {
        name: key
        for name, using in joins.items()
        if not using[1:] and (key := key_of(using[0], feed.join)) in feed.inputs
    }


def _joined_headers(feeds: Collection[Feed]) -> Iterator[tuple[Header, Header]]:
    for feed in feeds:
        for name, join in feed.join.items():
            for used, key in zip(join.using, feed.joined_feeds[name].key, strict=True):
                yield _owner(feed, key_of(used, feed.join)), (name, match_key(key))


def _namespaces(feeds: Collection[Feed], ledger: Ledger) -> dict[Header, set[str]]:
    """An id is also in what is joined by it, and in any column of its name in a feed that has no customers."""
    found, links = defaultdict[Header, set[str]](set), [*_joined_headers(feeds)]
    for feed in feeds:
        alike = [other.name for other in feeds if other.customer_namespace == feed.customer_namespace]
        for header in headers_of_the_id(feed):
            found[header] |= {feed.customer_namespace, *earlier_namespaces(ledger, alike)}
    for _ in links:
        for one, other in links:
            if spaces := found.get(one, set()) | found.get(other, set()):
                found[one], found[other] = spaces, spaces
    by_name = defaultdict[Header, set[str]](set)
    for (owner, key), spaces in found.items():
        for feed in feeds:
            if owner in ledger.rows and _SAYS_WHOSE.search(key) and not headers_of_the_id(feed):
                by_name[feed.name, key] |= spaces
    return by_name | found


def _in_bronze(feed: Feed, key: str) -> set[str]:
    """A header is stored as one of ours, as the copy that an expression reads, or as an extra column."""
    ours = feed.ours_spelt(key) if key not in map(match_key, feed.spellings) else [key]
    return {*map(match_key, (kept_name(key), *(ours or [key])))}


def _read_for(feed: Feed, roles: Collection[str]) -> set[str]:
    """The columns that give those roles their values."""
    names = [name for role, name in feed.shape.columns.items() if role in roles]
    inputs = {key for name in names if name in feed.derived for key in feed.derived[name].inputs}
    own = inputs & feed.inputs.keys()
    keys = own if own == inputs else own | feed.used_by_joins
    return {*map(match_key, names), *(column for key in keys for column in _in_bronze(feed, key))}


def _personal(feed: Feed) -> set[str]:
    named = {column for name in feed.personal_columns for column in _in_bronze(feed, match_key(name))}
    return named | (_read_for(feed, ("city", "country")) if feed.kind == "customers" else set())


def _columns(feed: Feed, namespaces: Mapping[Header, Collection[str]]) -> Columns:
    keys = {key: spaces for (owner, key), spaces in namespaces.items() if owner == feed.name}
    ids = {column: spaces for key, spaces in keys.items() for column in _in_bronze(feed, key)}
    personal = _personal(feed)
    tests = " ".join(check.when for check in feed.checks.values() if check.action == "reject")
    checked = {match_key(name).removeprefix("extra") for name in re.findall(r'"[^"]+"|`[^`]+`|\w+', tests)}
    roles = (*feed.shape.group_by, *_TELL_ROWS_APART, *["city"] * (feed.kind == "pos"))
    source, listed = feed.source, {*map(match_key, feed.order_columns)}
    is_the_orders = any(column in ids for key in listed for column in _in_bronze(feed, key))
    return Columns(
        ids,
        kept={*map(match_key, source.columns), *feed.inputs, *checked} - personal,
        identifying=_read_for(feed, roles) - personal,
        numbers={match_key(name) for name, meaning in source.meanings.items() if meaning != "text"} - personal,
        order=tuple(sorted(_read_for(feed, ["invoice_id"]))) if is_the_orders else (),
        links={column: name for name, key in links_of(feed).items() for column in _in_bronze(feed, key) - ids.keys()},
    )


def columns_of(feeds: Collection[Feed], ledger: Ledger) -> dict[str, Columns]:
    """Of the feeds that can name a customer."""
    namespaces = _namespaces(feeds, ledger)
    return {feed.name: found for feed in feeds if (found := _columns(feed, namespaces)).ids}


def personal_columns(feeds: Collection[Feed], ledger: Ledger) -> dict[str, set[str]]:
    """By feed, the match keys of those that tell of a person: ids, what it names, and all that a list says of them."""
    namespaces = _namespaces(feeds, ledger)
    return {
        feed.name: {
            *_columns(feed, namespaces).ids,
            *_personal(feed),
            *_read_for(feed, ["cashier_id"]),
            *map(match_key, ledger.extra_columns.get(feed.name, ()) if feed.kind == "customers" else ()),
        }
        for feed in feeds
    }
