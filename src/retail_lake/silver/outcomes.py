"""Each bronze row ends in exactly one of three tables: its own, the rejects or the duplicates."""

from collections.abc import Sequence

from retail_lake.lakehouse.spark import Column, DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver.extras import carried
from retail_lake.silver.parsing import CHANGED_DAY, LINEAGE
from retail_lake.silver.records import SilverTable
from retail_lake.silver.values.numbers import NUMBER


def with_resent(verdicts: DataFrame, rows: DataFrame) -> DataFrame:
    both = verdicts.join(rows.withColumn("_resent", F.lit("resent")), ["feed", "source_row"], "full_outer")
    return both.withColumn("duplicate", F.coalesce("duplicate", "_resent")).drop("_resent")


def judged(parsed: DataFrame, verdicts: DataFrame, is_withdrawn: Column) -> DataFrame:
    return parsed.join(verdicts, ["feed", "source_row"], "left").withColumns(
        {
            "duplicate": F.when(is_withdrawn, "withdrawn").otherwise(F.col("duplicate")),
            "line_seq": F.coalesce("line_seq", F.lit(1)),
        }
    )


def accepted(rows: DataFrame, table: SilverTable, extras: Sequence[str] = ()) -> DataFrame:
    """With `place`, which the table does not keep."""
    more = [*["line_seq"] * ("line_id" in table.columns), *[CHANGED_DAY] * bool(table.occurred_at)]
    columns = (*table.columns, *more, *map(carried, extras), "bad_values", *LINEAGE, "place")
    return rows.where("duplicate IS NULL AND reasons = ''").selectExpr(*map(quoted, columns))


def _set_aside(rows: DataFrame, table: SilverTable, *why: str) -> DataFrame:
    money = {"amount": NUMBER, "landed_amount": NUMBER, "currency": "STRING"}
    return rows.selectExpr(
        *("feed", "file", "line", *why, "group_id"),
        f"CAST({table.occurred_at or 'NULL'} AS TIMESTAMP) AS occurred_at",
        *[name if name in table.columns else f"CAST(NULL AS {kind}) AS {name}" for name, kind in money.items()],
        *("load_id", "source_row"),
    )


def rejects(rows: DataFrame, table: SilverTable) -> DataFrame:
    return _set_aside(
        rows.where("duplicate IS NULL AND reasons != ''"), table, "split(reasons, ',') AS reasons", "record"
    )


def duplicates(rows: DataFrame, table: SilverTable) -> DataFrame:
    return _set_aside(rows.where("duplicate IS NOT NULL"), table, "duplicate AS reason", "detail")
