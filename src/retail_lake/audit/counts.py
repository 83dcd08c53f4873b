"""Counting a lake's rows. Each figure comes from its own table; none is worked out from the others."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal

from retail_lake.kpis.catalogue import bronze_feeds
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.tables.declaration import dotted
from retail_lake.lakehouse.tables.store import Tables
from retail_lake.silver.records import SilverTable, silver_tables


def landed_in(table: SilverTable) -> str:
    """SQL for its rows that are lines of a file. An order's refund is made from those."""
    return f"(SELECT * FROM {dotted(table.name)} WHERE {table.is_a_line}) AS own"


@dataclass
class FeedCounts:
    landed: int = 0
    accepted: int = 0
    duplicates: int = 0
    rejected: int = 0
    # In a run's counts, these four are rows of earlier runs.
    replaced: int = 0
    withdrawn: int = 0
    no_longer_rejected: int = 0
    newly_rejected: int = 0
    # A row with two reasons counts under both.
    reject_reasons: dict[str, int] = field(default_factory=dict)
    duplicate_reasons: dict[str, int] = field(default_factory=dict)
    # By column: optional values of accepted rows that could not be read, and are null.
    bad_values: dict[str, int] = field(default_factory=dict)
    # By currency: what the identical lines that were counted once would have added.
    identical_worth: dict[str, Decimal] = field(default_factory=dict)

    @property
    def failed(self) -> int:
        """The rejected rows that nobody meant to leave out."""
        return self.rejected - sum(self.reject_reasons.get(reason, 0) for reason in ("excluded", "total_row"))


def _tally(into: dict[str, int], names: str | None, rows: int) -> None:
    for name in names.split(",") if names else ():
        into[name] = into.get(name, 0) + rows


def count_rows(reader: Reader, names: Collection[str], above_load: int = 0) -> dict[str, FeedCounts]:
    """What became of the rows of the loads above `above_load`, by feed. `names` are the reader's tables."""
    new = f"load_id > {above_load:d}"
    no_money = "CAST(NULL AS VARCHAR) AS currency, CAST(NULL AS DECIMAL(28, 4)) AS worth"
    selects = [
        *(
            f"SELECT feed, 'accepted' AS outcome, bad_values AS detail, count(*) AS lines, {no_money} "
            f"FROM {landed_in(table)} WHERE {new} GROUP BY feed, bad_values"
            for table in silver_tables()
            if table.name in names
        ),
        f"SELECT feed, 'rejected', array_to_string(reasons, ','), count(*), {no_money} "
        f"FROM rejects WHERE {new} GROUP BY 1, 3",
        "SELECT feed, 'duplicates', reason, count(*), currency, sum(amount) "
        f"FROM duplicates WHERE {new} GROUP BY 1, 3, 5",
        *(
            f"SELECT '{feed}', 'landed', NULL, count(*), {no_money} FROM bronze.{feed} WHERE _{new}"
            for feed in bronze_feeds(names)
        ),
    ]
    feeds: dict[str, FeedCounts] = defaultdict(FeedCounts)
    for row in reader.rows(" UNION ALL ".join(selects) + " ORDER BY feed, lines DESC, detail"):
        counts, outcome = feeds[row["feed"]], row["outcome"]
        setattr(counts, outcome, getattr(counts, outcome) + row["lines"])
        details = {"rejected": counts.reject_reasons, "duplicates": counts.duplicate_reasons}
        _tally(details.get(outcome, counts.bad_values), row["detail"], row["lines"])
        if row["detail"] == "identical" and row["currency"]:
            counts.identical_worth[row["currency"]] = row["worth"]
    return dict(feeds)


def moved_rows(
    tables: Tables, through_load: int, name: str, in_version: int, not_in_version: int, condition: str = "true"
) -> dict[str, int]:
    """By feed, the rows of loads up to `through_load` that one version of a silver table has and another lacks."""
    if in_version == not_in_version:
        return {}
    sql = f"SELECT feed, source_row FROM {name.replace('/', '.')} WHERE load_id <= {through_load:d}"
    having = reader_for(tables, {name: in_version}).query(f"{sql} AND {condition}")
    lacking = reader_for(tables, {name: not_in_version}).query(sql)
    moved = having.join(lacking, ["feed", "source_row"], join_type="left anti")
    return {count["values"]: count["counts"] for count in moved["feed"].value_counts().to_pylist()}
