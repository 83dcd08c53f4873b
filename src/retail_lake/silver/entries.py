"""Entries that hold from a date, as a catalogue's and a customer list's may."""

from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import F
from retail_lake.silver.records import has_fault

# No sale is earlier.
FOR_EVER = "TIMESTAMP '1970-01-01'"
# Of ValidFrom as it is written: the years that databases and spreadsheets write for "always".
IS_FOR_EVER = "coalesce(valid_from RLIKE '(^|[^0-9])(0001|1753|1899|1900)([^0-9]|$)', false)"


def date_rules() -> list[Rule]:
    """The rows have `IS_FOR_EVER` as `_is_for_ever`."""
    is_unread = F.col("valid_from").isNull() & ~F.col("_is_for_ever")
    return [Rule(f"{fault}_date", is_unread & has_fault(fault, "valid_from")) for fault in ("invalid", "ambiguous")]


def occasion(undated: str = "''") -> str:
    """An entry whose date cannot be read is not the one that has no date."""
    start = f"coalesce(CAST(unix_micros(valid_from) AS STRING), {undated})"
    return f"IF(reasons RLIKE '(invalid|ambiguous)_date', record, {start})"
