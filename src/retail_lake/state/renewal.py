"""Keeping a catalog's published versions readable.

Once a table has a newer commit, even a VACUUM's, Delta refuses to read a version that is a week old, and a catalog's
tables cannot be read in any other way. So old versions are published again as newer ones with the same rows.
"""

from datetime import UTC, datetime

from retail_lake.lakehouse.tables.catalog import CatalogTables
from retail_lake.lakehouse.tables.store import Tables
from retail_lake.state import runs
from retail_lake.state.runs import RunLog

DUE_AFTER = runs.OLD_AFTER


def renew_if_due(tables: Tables, log: RunLog) -> RunLog:
    """Asks the catalog nothing unless the log shows an old version. Returns the log as it then is."""
    if not isinstance(tables, CatalogTables):
        return log
    now, then = log.published, log.published_before(datetime.now(UTC) - DUE_AFTER)
    return renew(tables, log, "renew") if now and then and now.versions.items() & then.versions.items() else log


def renew(tables: CatalogTables, log: RunLog, command: str) -> RunLog:
    """Does nothing while a table has rows that no run has published."""
    if not (published := log.published):
        return log
    versions = tables.renewed(published.versions, since=datetime.now(UTC) - DUE_AFTER / 2)
    if versions is None or versions == published.versions:
        return log
    return runs.publish_again(tables, log, published, command, versions)
