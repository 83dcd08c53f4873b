"""A feed's `join`: the values of its partners, as text, where its expressions look for them."""

from collections.abc import Mapping

from retail_lake.config import Feed
from retail_lake.config.joins import key_of as input_key
from retail_lake.config.table_feeds import ColumnType
from retail_lake.expressions import input_name
from retail_lake.intake.formats.headers import match_key
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.silver.records import BETWEEN, KEY, key_of
from retail_lake.silver.values.layers import read_all, with_sql
from retail_lake.silver.values.text import is_damaged
from retail_lake.silver.values.typed import as_text, typed

MISSING_PARTNER = "missing_partner"
# What a reject's record calls the join that failed, and the key that it looked for.
WAITS_FOR = "(partner)"


def key_in(partner: str) -> str:
    """The column that has a row's key in one of its feed's partners."""
    return f"_key_in_{partner}"


def _doubt(value: str, kind: ColumnType) -> str:
    if kind == "text":
        return f"WHEN {is_damaged(value)} THEN 'damaged_id'"
    reason = "ambiguous_number" if kind == "number" else "ambiguous_date"
    return f"WHEN {value} IS NULL AND {value}_fault = 'ambiguous' THEN '{reason}'"


def _with_key(rows: DataFrame, feed: Feed, partner: Feed) -> DataFrame:
    """Adds the key, and `_key_fault` if it is in doubt. Values are read as the partner's key is."""
    used = {
        f"_using{place}": input_name(input_key(name, feed.join))
        for place, name in enumerate(feed.join[partner.name].using)
    }
    types = dict(zip(used, (partner.own_columns[match_key(header)].type for header in partner.key), strict=True))
    rows = read_all(with_sql(rows, **used), *(typed(feed, kind, [name], is_key=True) for name, kind in types.items()))
    faults = [_doubt(name, kind) for name, kind in types.items()]
    key = key_of(*(as_text(name, kind) for name, kind in types.items()))
    return with_sql(rows, **{key_in(partner.name): key}, _key_fault=f"CASE {' '.join(faults)} END")


def joined(rows: DataFrame, feed: Feed, partners: Mapping[str, DataFrame]) -> DataFrame:
    """Adds `_unjoined`, the reason from the first join that failed, and `_waits_for`, which names a missing partner.

    A partner's table has each key once, so no row is multiplied.
    """
    rows = with_sql(rows, **dict.fromkeys(("_unjoined", "_waits_for"), "CAST(NULL AS STRING)"))
    for name, join in feed.join.items():
        partner, key = feed.joined_feeds[name], key_in(name)
        wanted = {
            input_name(found): partner.own_columns[match_key(header)].role
            for found, header in feed.joined_inputs(name).items()
        }
        values = partners[name].selectExpr(f"{KEY} AS _found", *(f"{role} AS {ours}" for ours, role in wanted.items()))
        rows = _with_key(rows, feed, partner).join(values, F.col(key) == F.col("_found"), "left")
        absent = "NULL" if join.optional else f"IF({key} IS NULL, 'missing_key', '{MISSING_PARTNER}')"
        reason = f"coalesce(_key_fault, IF(_found IS NULL, {absent}, NULL))"
        shown = f"concat({literal(f'{name} ')}, replace({key}, {BETWEEN}, ', '))"
        rows = with_sql(
            rows,
            **{ours: f"coalesce({ours}, '')" for ours in wanted},
            _unjoined=f"coalesce(_unjoined, {reason})",
            _waits_for=f"IF(_unjoined IS NULL AND {reason} = '{MISSING_PARTNER}', {shown}, _waits_for)",
        ).drop("_found")
    return rows
