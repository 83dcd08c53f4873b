"""From a feed's bronze rows to its silver table's columns, with the lineage and the reasons to reject each row."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta

from retail_lake.config import Feed
from retail_lake.config.kinds import ALL_KINDS, GONE, RARE, SIMULATED_FILES
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.sql import literal, quoted
from retail_lake.silver.checks import with_checks
from retail_lake.silver.extras import carried
from retail_lake.silver.invoices import order_id_of
from retail_lake.silver.joins import MISSING_PARTNER, WAITS_FOR, joined, key_in
from retail_lake.silver.records import (
    BETWEEN,
    BETWEEN_KEYS,
    CHANGED_DAY,
    KEY,
    PARTNERS,
    TOTAL_ROW,
    WARNINGS,
    Lookups,
    SilverTable,
)
from retail_lake.silver.shaping import EXCLUDED, inputs, shaped, with_ids
from retail_lake.silver.values.text import NO_TEXT, identifier, trimmed

# A row's text travels as one value, which is far cheaper to carry than a column each. Only a reject's is unpacked.
ABSENT = literal("\x1e")
_WITH_WHY_NOT = f"""CASE
    WHEN reasons = '{TOTAL_ROW}' THEN reasons
    WHEN _why_not IN ('{EXCLUDED}', '{MISSING_PARTNER}', 'missing_key') THEN _why_not
    WHEN _why_not IS NOT NULL AND reasons = '' THEN _why_not
    WHEN _why_not IS NULL OR contains(reasons, _why_not) THEN reasons
    ELSE concat(_why_not, ',', reasons)
END"""


def roles_with_values(feed: Feed, present: Collection[str]) -> list[str]:
    ours = feed.spellings.keys() & set(present)
    return [role for role, name in feed.shape.columns.items() if name in ours or name in feed.derive]


def _inputs(feed: Feed, present: Collection[str]) -> list[str]:
    return [f"{sql} AS {name}" for name, sql in inputs(feed, present).items()]


def _written_roles(feed: Feed, present: Collection[str], extras: Sequence[str]) -> dict[str, str]:
    """By role, the column of bronze that has it."""
    spelled = {column.lower(): column for column in present}
    ours = {role: name for role, name in feed.shape.columns.items() if name in feed.spellings}
    names = {**ours, **{carried(name): name for name in extras}}
    return {role: spelled[name.lower()] for role, name in names.items() if name.lower() in spelled}


def _shown(feed: Feed, present: Collection[str], extras: Sequence[str]) -> dict[str, str]:
    """Bronze's columns, by what a reject's record calls each."""
    source = feed.source
    copies = {source.columns[name][0]: name for name in sorted(source.copies) if name in present}
    return copies | {column: column for column in _written_roles(feed, present, extras).values()}


def _packed(columns: Iterable[str]) -> str:
    values = ", ".join(f"coalesce({quoted(column)}, {ABSENT})" for column in columns)
    return f"coalesce(_raw, concat_ws({BETWEEN}, {values})) AS _written"


def _group(id_: str) -> str:
    """A row with no id is judged with those that have its text, however many columns its feed has gained since."""
    return f"coalesce({id_}, md5(replace(replace(_written, {BETWEEN}, ''), {ABSENT}, ''))) AS _group"


def needs_parsing_for_its_groups(table: SilverTable, feed: Feed) -> bool:
    """Whether `groups_of` cannot tell them: they go by typed values, or by a partner's."""
    ids = (feed.derived.get(feed.shape.columns[role]) for role in feed.shape.group_by)
    return table.group == KEY or any(id_ and not id_.inputs.keys() <= feed.inputs.keys() for id_ in ids)


def groups_of(bronze: DataFrame, feed: Feed, present: Collection[str], extras: Sequence[str] = ()) -> DataFrame:
    """Each `_row` with the `_group` that `parsed` gives it, without parsing the rest."""
    kind, kept = feed.shape, ("_row", "_delivery", "_separator")
    ids = [f"{trimmed(quoted(kind.columns[role]))} AS {role}" for role in kind.group_by]
    written = bronze.selectExpr(*ids, *_inputs(feed, present), _packed(_shown(feed, present, extras).values()), *kept)
    id_ = f"coalesce({', '.join(map(identifier, kind.group_by))}, {NO_TEXT}) AS _id"
    group = _group(order_id_of(feed, "_id") if feed.kind in ("web", "pos") else "_id")
    rows = with_ids(written, feed).selectExpr(id_, "_row", "_written")
    return rows.selectExpr(f"{literal(feed.name)} AS feed", "_row", group)


def group_id(table: SilverTable, feed: Feed) -> str:
    return f"coalesce({KEY if table.group == KEY else ', '.join(feed.shape.group_by)}, '')"


def _latest_credible(feed: Feed, lookups: Lookups) -> str:
    margin = feed.future_margin // timedelta(microseconds=1)
    latest = f"timestamp_micros(unix_micros(_ingested_at) + {margin}L)"
    return f"IF(_file RLIKE {literal(SIMULATED_FILES)}, NULL, {latest})" if lookups.is_simulated else latest


def parsed(
    bronze: DataFrame,
    table: SilverTable,
    feed: Feed,
    lookups: Lookups,
    present: Collection[str],
    extras: Sequence[str] = (),
) -> DataFrame:
    """`present` are the columns that the feed's files have had: the engine plans no work for the others.

    `extras` are the extra columns of all the table's feeds.
    """
    written, shown = _written_roles(feed, present, extras), _shown(feed, present, extras)
    given = roles_with_values(feed, present)
    shapes = [ALL_KINDS[kind] for kind in table.kinds if kind != "table"]
    roles = {
        role: None for shape in (*shapes, feed.shape) for role in shape.columns if role in given or role not in RARE
    }
    by_role = bronze.selectExpr(
        *[
            f"{trimmed(quoted(written[role])) if role in written else NO_TEXT} AS {quoted(role)}"
            for role in (*roles, *map(carried, extras))
        ],
        *_inputs(feed, present),
        _packed(shown.values()),
        *("_file", "_line", "_load_id", "_row", "_delivery", "_separator", "_fault", "_ingested_at"),
        f"{_latest_credible(feed, lookups)} AS _latest_credible",
        *[f"startswith(_file, 'database:') AND {GONE} = 'true' AS _is_gone"] * (GONE in present),
        # A row that was read again has the place of the one that it stands in for.
        f"{'coalesce(_place, _row)' if '_place' in present else '_row'} AS place",
    )
    fields = ", ".join(
        f"{literal(name)}, nullif(split_part(_written, {BETWEEN}, {place}), {ABSENT})"
        for place, name in enumerate(shown, start=1)
    )
    if feed.join:
        by_role, fields = joined(by_role, feed, lookups.partners), f"{fields}, {literal(WAITS_FOR)}, _waits_for"
    keys = ", ".join(f"coalesce({key_in(name)}, '')" for name in feed.partners)
    reasons = f"({_WITH_WHY_NOT})" if feed.expressions or feed.join else "reasons"
    reasons = f"IF(_is_gone, '{EXCLUDED}', {reasons})" if GONE in present else reasons
    record = f"CASE WHEN _fault IS NOT NULL THEN _written WHEN {reasons} != '' THEN to_json(named_struct({fields})) END"
    # The values of a broken line may be in the wrong columns, so it claims no time and no money.
    distrusted = {table.occurred_at, "amount", "reporting_amount", "landed_amount"}
    rows = table.parse(shaped(by_role, feed, given), feed, lookups, given)
    return (with_checks(rows, table, feed, extras) if feed.checks else rows).selectExpr(
        WARNINGS if feed.checks else f"{NO_TEXT} AS {WARNINGS}",
        f"{literal(feed.name)} AS feed",
        *("_file AS file", "_line AS line", "_load_id AS load_id", "_row AS source_row", "_delivery AS delivery"),
        "place",
        *[f"coalesce(day({at}) != {at}_written_day, false) AS {CHANGED_DAY}" for at in [table.occurred_at] if at],
        f"{group_id(table, feed)} AS group_id",
        f"{f'concat_ws({BETWEEN_KEYS}, {keys})' if keys else NO_TEXT} AS {PARTNERS}",
        _group(table.group),
        *(f"coalesce(_fault, {reasons}) AS reasons", "IF(bad_values = '', NULL, bad_values) AS bad_values"),
        f"{record} AS record",
        *[f"IF(_fault IS NULL, {c}, NULL) AS {c}" if c in distrusted else c for c in table.parsed_columns],
        *[f"IF({name} = '', NULL, {name}) AS {name}" for name in map(quoted, map(carried, extras))],
    )
