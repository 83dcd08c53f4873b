"""The rejected rows of the last published run, each with what to do about it."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from retail_lake.audit.publication import published_reader
from retail_lake.audit.remedies import REMEDIES, remedy_for
from retail_lake.config import Settings, refuse_unknown
from retail_lake.intake.inbox.history import current_paths
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.silver.joins import MISSING_PARTNER, WAITS_FOR
from retail_lake.state.lake import Lake, open_lake

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import SparkSession


def rejects(
    settings: Settings, *, feed: str | None = None, reason: str | None = None, spark: SparkSession | None = None
) -> pa.Table:
    """Columns: feed, file (where it is now), line, reasons, remedy, record. In the order in which the rows landed."""
    import pyarrow as pa

    try:
        refuse_unknown("feed", filter(None, [feed]), settings.feeds)
        refuse_unknown(
            "reason",
            filter(None, [reason]),
            [*REMEDIES, *(name for one in settings.feeds.values() for name in one.checks)],
        )
    except ValueError as error:
        raise SettingsError(str(error)) from None
    lake = open_lake(settings, spark)
    reader = published_reader(lake)
    rows = reader.query(
        "SELECT feed, file, line, reasons, record, load_id FROM rejects "
        "WHERE ($feed = '' OR feed = $feed) AND ($reason = '' OR list_contains(reasons, $reason)) "
        "ORDER BY feed, source_row",
        {"feed": feed or "", "reason": reason or ""},
    )
    remedies = [" ".join(remedy_for(name) for name in reasons) for reasons in rows["reasons"].to_pylist()]
    if waiting := [place for place, reasons in enumerate(rows["reasons"].to_pylist()) if MISSING_PARTNER in reasons]:
        broken, records = _broken_partners(lake, reader), rows["record"].to_pylist()
        for place in waiting:
            remedies[place] = _about_a_partner(json.loads(records[place])[WAITS_FOR], broken)
    return with_current_files(lake, rows).add_column(4, "remedy", pa.array(remedies, pa.string()))


def _broken_partners(lake: Lake, reader: Reader) -> dict[str, dict[str, Any]]:
    """The rejects of table feeds, by what a row that waits for one calls it."""
    tables = ", ".join(f"'{feed.name}'" for feed in lake.settings.feeds.values() if feed.kind == "table")
    found = reader.query(
        "SELECT feed || ' ' || replace(group_id, chr(31), ', ') AS partner, file, line, reasons, record, load_id "
        f"FROM rejects WHERE feed IN ({tables or 'NULL'}) ORDER BY source_row"
    )
    return {row["partner"]: row for row in with_current_files(lake, found).to_pylist()}


def _about_a_partner(partner: str, broken: dict[str, dict[str, Any]]) -> str:
    table, _, key = partner.partition(" ")
    if not (row := broken.get(partner)):
        return f"`{table}` has no row with the key {key}. This row loads by itself when that one does."
    if MISSING_PARTNER in row["reasons"]:
        remedy = _about_a_partner(json.loads(row["record"])[WAITS_FOR], broken)
    else:
        remedy = " ".join(remedy_for(name) for name in row["reasons"])
    where = f"{row['file']}, line {row['line']}"
    return f"Its row of `{table}` ({where}) was rejected as {', '.join(row['reasons'])}. About that row: {remedy}"


def with_current_files(lake: Lake, rows: pa.Table) -> pa.Table:
    """Takes rows with silver's `file` and `load_id`. Gives them with `file` as it is now, and no `load_id`."""
    import pyarrow as pa

    paths = current_paths(lake.inbox, zip(rows["load_id"].to_pylist(), rows["file"].to_pylist(), strict=True))
    return rows.set_column(rows.column_names.index("file"), "file", pa.array(paths, pa.string())).drop_columns(
        "load_id"
    )
