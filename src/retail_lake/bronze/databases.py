"""The feeds that are read from a database, as intake needs to know them."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from retail_lake.config import Feed
from retail_lake.config.kinds import ORDER_AMOUNTS, SHOPS
from retail_lake.config.shaping import kept_name
from retail_lake.intake.database.table import DatabaseTable, Identity
from retail_lake.lakehouse.errors import LakeError


def _read_from(feed: Feed, roles: Iterable[str], present: Collection[str]) -> list[str]:
    """The columns of bronze that give these roles their values."""
    names: list[str] = []
    for ours in filter(None, map(feed.shape.columns.get, roles)):
        if expression := feed.derived.get(ours):
            own = expression.inputs.keys() & feed.inputs.keys()
            names += map(kept_name, sorted(own if own == expression.inputs.keys() else own | feed.used_by_joins))
        else:
            names.append(ours)
    return [name for name in dict.fromkeys(names) if name in present]


def _roles_of_a_line(feed: Feed, present: Collection[str]) -> Sequence[str]:
    place = ("store", "city") if feed.kind == "pos" else ("store",)
    if not _read_from(feed, ["line_id"], present):
        return ("invoice_id", "product_id", "sold_at", *place)
    return (
        "invoice_id",
        "line_id",
        *{"feed": (), "store": place, "store_day": (*place, "sold_at")}[feed.invoice_scope],
    )


def identity(feed: Feed, present: Collection[str]) -> Identity:
    """The key is what makes two rows the same record. An invoice lands whole where its lines are read together."""
    is_a_shop = feed.kind in SHOPS
    key = _read_from(
        feed, _roles_of_a_line(feed, present) if is_a_shop else (*feed.shape.group_by, "valid_from"), present
    )
    is_read_whole = is_a_shop and (
        feed.order_columns
        or feed.redelivery == "invoice"
        or _read_from(feed, ORDER_AMOUNTS, present)
        or any(expression.has_sum for expression in feed.expressions)
    )
    if not key:
        raise LakeError("none of the table's columns tells its rows apart; name its key in `columns`")
    return Identity(key, (is_read_whole and _read_from(feed, ["invoice_id"], present)) or key)


def database_tables(feeds: Iterable[Feed]) -> list[DatabaseTable]:
    return [
        DatabaseTable(
            *(feed.source, database.url_env, database.table, partial(identity, feed), feed.gone_column),
            allow_empty=database.allow_empty,
            keeps_last_values=feed.kind == "products",
            cursor=database.cursor,
            look_back=database.look_back,
        )
        for feed in feeds
        if (database := feed.database)
    ]
