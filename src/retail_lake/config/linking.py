"""What feeds' settings say of each other."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from retail_lake.config.feed import Feed
from retail_lake.config.kinds import SHOPS
from retail_lake.config.meanings import is_read_as_a_number
from retail_lake.config.model import refuse_unknown
from retail_lake.config.table_feeds import ColumnType
from retail_lake.expressions import input_name

# A table that says nothing of these is written as the feeds that join it are.
_INHERITED = ("date_order", "decimal", "timezone")
# The names of our own tables and views.
_TAKEN = ("sales", "rejects", "duplicates", "runs", "month_closings", "signed_invoices")
_TAKEN_STARTS = ("bronze_", "dim_", "fact_", "kpi_", "pipeline_")


def is_kept_for_us(name: str) -> bool:
    return name in _TAKEN or name.startswith(_TAKEN_STARTS)


def _check_joins(feed: Feed, feeds: Mapping[str, Feed]) -> None:
    for name, join in feed.join.items():
        refuse_unknown("feed", [name], feeds)
        if feeds[name].kind != "table":
            raise ValueError(f"`{name}` is of the kind {feeds[name].kind}, and only a `kind: table` can be joined")
        if len(join.using) != len(key := feeds[name].key):
            raise ValueError(f"the key of `{name}` is {', '.join(key)}, so `using` needs a column for each of those")


def _joiners_first(feeds: Mapping[str, Feed]) -> list[str]:
    try:
        return [*TopologicalSorter({name: [*feed.join] for name, feed in feeds.items()}).static_order()][::-1]
    except CycleError as error:
        raise ValueError(f"feeds cannot join each other in a cycle: {' joins '.join(error.args[1][::-1])}") from None


def _type_by_use(key: str, joiner: Feed, table: Feed) -> ColumnType | None:
    """Only the table knows how its own numbers are written, and perhaps its times."""
    kinds = {joiner.type_of(name) for name, found in joiner.derived.items() if found.sql == input_name(key)}
    if "number" in kinds or is_read_as_a_number(key, joiner):
        return "number"
    ways = ("date_order", "date_format", "timezone")
    has_own_times = any(getattr(table, name) not in (None, getattr(joiner, name)) for name in ways)
    return "timestamp" if has_own_times and kinds & {"date", "timestamp"} else None


def _as_joined(table: Feed, joiners: list[Feed]) -> Feed:
    inherited: dict[str, object] = {}
    for name in (name for name in _INHERITED if name not in table.model_fields_set):
        values = {getattr(joiner, name) for joiner in joiners if name in joiner.model_fields_set}
        if len(values) > 1:
            raise ValueError(f"the feeds that join `{table.name}` differ in `{name}`, so give it its own")
        if values:
            inherited[name] = values.pop()
    table = table.model_copy(update=inherited)
    asked: dict[str, ColumnType | None] = {}
    for joiner in joiners:
        for key, header in joiner.joined_inputs(table.name).items():
            asked[header] = asked.get(header) or _type_by_use(key, joiner, table)
    return table.asked_for(asked)


def _check_optional_kinds(feeds: Mapping[str, Feed]) -> None:
    namespaces = sorted({feed.customer_namespace for feed in feeds.values() if feed.kind in SHOPS})
    kinds = {feed.kind for feed in feeds.values()}
    for name, feed in feeds.items():
        if feed.kind == "customers" and feed.customer_namespace not in namespaces:
            raise ValueError(
                f"{name}: set `customer_namespace` to that of the sales whose customers these are: "
                f"{' or '.join(namespaces)}"
            )
        if feed.kind == "table" and (name in kinds or is_kept_for_us(name)):
            raise ValueError(f"{name}: a table goes by its feed's name, and this one is taken; choose another")


def linked(feeds: Mapping[str, Feed]) -> dict[str, Feed]:
    """Each table feed gains the columns that joins name, and each shop learns of a list of stores."""
    for feed in feeds.values():
        try:
            _check_joins(feed, feeds)
        except ValueError as error:
            raise ValueError(f"{feed.name}.join: {error}") from None
    found = dict(feeds)
    for name in _joiners_first(feeds):
        if joiners := [feed for feed in found.values() if name in feed.join]:
            found[name] = _as_joined(found[name], joiners)
    _check_optional_kinds(found)
    return {name: feed.among(found) for name, feed in found.items()}
