"""Rejects that have lost their identity, such as a line with no invoice number, and that were mended in place.

No key leads from such a row to its mended copy. It is known by standing on the same line of the same file, in a later
delivery, and by agreeing with everything that could be read the first time.
"""

from functools import reduce
from operator import and_

from retail_lake.intake.formats.rows import INVALID_JSON, UNCLOSED_QUOTE, WRONG_FIELD_COUNT
from retail_lake.lakehouse.spark import Column, DataFrame, F
from retail_lake.silver.records import ROW, SilverTable
from retail_lake.silver.values.text import is_damaged

LINE = ["feed", "file", "line"]
BROKEN = (WRONG_FIELD_COUNT, UNCLOSED_QUOTE, INVALID_JSON)
# The reasons after which a row's key may be wrong.
REASONS = (
    *("missing_invoice", "missing_log_id", "missing_product", "damaged_id", "invalid_date", "future_date"),
    *("missing_key", "invalid_period", "expression_failed", *BROKEN),
)
MAY_HAVE_LOST_ITS_KEY = f"reasons != '' AND reasons RLIKE '{'|'.join(REASONS)}'"


def _agrees(column: str, table: SilverTable) -> Column:
    was_wrong = is_damaged(f"old_{column}") if column.endswith("_id") else "false"
    if column == table.occurred_at:
        was_wrong = "contains(old_reasons, 'future_date')"
    return F.expr(f"coalesce(old_{column} = {column} OR {was_wrong}, true)")


def mended(rejects: DataFrame, later: DataFrame, table: SilverTable) -> DataFrame:
    """Those of `rejects` that one of the parsed rows `later` stands in for, by `feed` and `source_row`."""
    facts = table.sameness.facts
    kept = ("delivery", "place", "reasons", "record", *facts)
    old = rejects.selectExpr(*ROW, *LINE[1:], *[f"{name} AS old_{name}" for name in kept])
    pairs = old.join(later.select(*LINE, "delivery", "place", "group_id", *facts), LINE, "inner")
    # A broken line's values may be in the wrong columns, but its text still has its id, if it was kept.
    has_the_id = F.expr("contains(upper(old_record), group_id) OR startswith(old_record, '(not kept')")
    agrees = reduce(and_, [_agrees(column, table) for column in facts])
    is_the_same = F.when(F.col("old_reasons").isin(*BROKEN), has_the_id).otherwise(agrees)
    return pairs.where("delivery != old_delivery AND place > old_place").where(is_the_same).select(*ROW).distinct()
