"""The rejected rows of the last published run, each with what to do about it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from retail_lake.audit.publication import published_reader
from retail_lake.audit.remedies import REMEDIES
from retail_lake.config import Settings, refuse_unknown
from retail_lake.intake.inbox.history import current_paths
from retail_lake.lakehouse.errors import SettingsError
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
        refuse_unknown("reason", filter(None, [reason]), REMEDIES)
    except ValueError as error:
        raise SettingsError(str(error)) from None
    lake = open_lake(settings, spark)
    rows = published_reader(lake).query(
        "SELECT feed, file, line, reasons, record, load_id FROM rejects "
        "WHERE ($feed = '' OR feed = $feed) AND ($reason = '' OR list_contains(reasons, $reason)) "
        "ORDER BY feed, source_row",
        {"feed": feed or "", "reason": reason or ""},
    )
    remedies = [" ".join(REMEDIES[name] for name in reasons) for reasons in rows["reasons"].to_pylist()]
    return with_current_files(lake, rows).add_column(4, "remedy", pa.array(remedies, pa.string()))


def with_current_files(lake: Lake, rows: pa.Table) -> pa.Table:
    """Takes rows with silver's `file` and `load_id`. Gives them with `file` as it is now, and no `load_id`."""
    import pyarrow as pa

    paths = current_paths(lake.inbox, zip(rows["load_id"].to_pylist(), rows["file"].to_pylist(), strict=True))
    return rows.set_column(rows.column_names.index("file"), "file", pa.array(paths, pa.string())).drop_columns(
        "load_id"
    )
