"""A feed's own `checks`, over the typed columns of the rows that have passed ours."""

from collections.abc import Collection, Mapping

from retail_lake.config import Feed
from retail_lake.config.kinds import SHOPS
from retail_lake.expressions import Expression, Type, compiled, input_name
from retail_lake.intake.formats.extras import plain_name
from retail_lake.intake.formats.headers import match_key
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver.extras import carried
from retail_lake.silver.records import WARNINGS, SilverTable
from retail_lake.silver.shaping import with_steps
from retail_lake.silver.values.layers import with_sql
from retail_lake.silver.values.text import NO_TEXT

_TYPES: Mapping[str, Type] = {"VARCHAR": "text", "BOOLEAN": "boolean", "DATE": "time", "TIMESTAMP": "time"}


def _columns(table: SilverTable, feed: Feed) -> dict[str, tuple[str, Type]]:
    """By the name that a check knows it by: each one's name while rows are parsed, and its type."""
    ours = {
        name: (role, "text" if name == "person_key" else _TYPES.get(column.type, "number"))
        for role, (name, column) in zip(table.roles, table.columns.items(), strict=True)
        if role in table.parsed_columns and not name.startswith("_")
    }
    taken, listed = {*map(match_key, ours)}, () if feed.extra_columns == "all" else map(plain_name, feed.extra_columns)
    return ours | {carried(name) if match_key(name) in taken else name: (carried(name), "text") for name in listed}


def conditions(table: SilverTable, feed: Feed) -> dict[str, Expression]:
    """By name. Raises ValueError for one that is wrong."""
    types, found = tuple((name, type_) for name, (_, type_) in _columns(table, feed).items()), {}
    for name, check in feed.checks.items():
        try:
            found[name] = compiled(check.when, "condition", types)
            if found[name].has_sum and feed.kind not in SHOPS:
                raise ValueError("`sum` adds up an invoice's lines, so it cannot be used here")
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    return found


def with_checks(rows: DataFrame, table: SilverTable, feed: Feed, extras: Collection[str]) -> DataFrame:
    """`extras` are those that the rows have. A row fails a check that it breaks, as by dividing by zero."""
    found, held = conditions(table, feed), {*table.parsed_columns, *map(carried, extras)}
    held_as = {match_key(role): quoted(role) for role in held}
    roles = {match_key(name): role for name, (role, _) in _columns(table, feed).items()}
    inputs = {
        input_name(key): held_as.get(match_key(roles[key]), NO_TEXT) for one in found.values() for key in one.inputs
    }
    rows = with_steps(with_sql(rows, **inputs), feed, found.values())

    def failed(action: str) -> str:
        tests = {name: one for name, one in found.items() if feed.checks[name].action == action}
        names = [f"IF({one.fails or 'false'} OR {one.sql}, '{name}', NULL)" for name, one in tests.items()]
        return f"concat_ws(',', {', '.join(names)})" if names else "''"

    return with_sql(
        rows, reasons=f"IF(reasons = '', {failed('reject')}, reasons)", **{WARNINGS: f"nullif({failed('warn')}, '')"}
    )
