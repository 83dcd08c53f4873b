"""The published rows that a run must judge again, though nothing has landed in their groups."""

from collections import defaultdict

from retail_lake.bronze import tables as bronze
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.search import Search, Stored
from retail_lake.lakehouse.tables.declaration import bare_name
from retail_lake.silver import mending, outcomes
from retail_lake.state.work import Work

REJECTS, DUPLICATES = outcomes.REJECTS.name, outcomes.DUPLICATES.name
# A duplicate that was `resent` is a reject that a later row stands for.
WAS_A_REJECT = "reason = 'resent'"
MAY_BE_MENDED = " OR ".join(f"array_contains(reasons, '{reason}')" for reason in mending.REASONS)


def _conditions(work: Work) -> dict[str, list[str]]:
    conditions: dict[str, list[str]] = defaultdict(list)
    if work.asks_for("replay"):
        for name in work.published_versions:
            if name.startswith("silver/"):
                conditions[name].append({REJECTS: "true", DUPLICATES: WAS_A_REJECT}.get(name, "bad_values IS NOT NULL"))
    for currency, day in work.rates_changed_since.items():
        for name, at in {"silver/sales": "sold_at", REJECTS: "occurred_at", DUPLICATES: "occurred_at"}.items():
            conditions[name].append(f"(currency = '{currency}' AND {at} >= TIMESTAMP '{day}')")
    if work.has_withdrawals:  # The row that mended a reject may be among them.
        conditions[DUPLICATES].append(WAS_A_REJECT)
    return conditions


def revisits(search: Search, work: Work) -> Staged | None:
    """Their `feed` and `_row`, if there can be any.

    They are looked for in the published versions, since a run that died may have moved a row out of one table and not
    into the next.
    """
    conditions = _conditions(work)
    selects = [f"FROM _{bare_name(name)} WHERE {' OR '.join(tests)}" for name, tests in conditions.items()]
    relations = {f"_{bare_name(name)}": Stored(name, work.published_versions[name]) for name in (*conditions, REJECTS)}
    if landed := {bronze.table(feed).bare_name: feed for feed in sorted(work.feeds_delivered_again)}:
        relations |= {name: bronze.unpublished(feed, work) for name, feed in landed.items()}
        lines = [f"SELECT DISTINCT '{feed}' AS _feed, _file, _line FROM {name}" for name, feed in landed.items()]
        selects.append(
            f"FROM _rejects JOIN ({' UNION ALL '.join(lines)}) AS new ON feed = _feed AND file = _file "
            f"AND line = _line WHERE {MAY_BE_MENDED}"
        )
    sql = " UNION ALL ".join(f"SELECT feed, source_row AS _row {select}" for select in selects)
    return search.stage(sql, **relations) if selects else None
