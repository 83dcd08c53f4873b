"""The published rows that a run must judge again, though nothing has landed in their groups."""

from collections import defaultdict

from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.tables.store import Tables
from retail_lake.silver import mending, outcomes
from retail_lake.state.work import Work

REJECTS, DUPLICATES = outcomes.REJECTS.name, outcomes.DUPLICATES.name
# A duplicate that was `resent` is a reject that a later row stands for.
WAS_A_REJECT = "reason = 'resent'"
# Conditions are in the SQL that Spark and DuckDB share.
MAY_BE_MENDED = " OR ".join(f"array_contains(reasons, '{reason}')" for reason in mending.REASONS)


def _for_any_feed(work: Work) -> dict[str, list[str]]:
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


def _feeds_that_may_be_mended(reader: Reader, files: set[str]) -> set[str]:
    found = reader.rows(f"SELECT DISTINCT feed, file FROM silver.rejects WHERE {MAY_BE_MENDED}")
    return {row["feed"] for row in found if row["file"] in files}


def revisits(tables: Tables, work: Work) -> dict[str, dict[str, str]]:
    """By feed and silver table, a condition that picks some rows.

    It is on the published versions, since a run that died may have moved a row out of one table and not into the next.
    """
    conditions, files = _for_any_feed(work), work.files_delivered_again
    reader = reader_for(
        tables, {name: work.published_versions[name] for name in {*conditions, *[REJECTS] * bool(files)}}
    )
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, tests in conditions.items():
        for row in reader.rows(f"SELECT DISTINCT feed FROM {name.replace('/', '.')} WHERE {' OR '.join(tests)}"):
            found[row["feed"]][name] += tests
    for feed in _feeds_that_may_be_mended(reader, files) if files else ():
        found[feed][REJECTS].append(MAY_BE_MENDED)
    return {feed: {name: " OR ".join(tests) for name, tests in each.items()} for feed, each in found.items()}
