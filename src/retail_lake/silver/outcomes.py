"""Each bronze row ends in exactly one of three tables: its own, the rejects or the duplicates."""

from collections.abc import Sequence

from retail_lake.lakehouse.spark import Column, DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Field, Number, Personal, Table, Text, Timestamp
from retail_lake.silver.extras import carried
from retail_lake.silver.records import LINEAGE, OF_ANY_ROW, PARTNERS, ROW, SilverTable
from retail_lake.silver.values.numbers import NUMBER


def _set_aside_table(name: str, grain: str, **why: Field) -> Table:
    columns = {
        **{name: LINEAGE[name] for name in ("feed", "file", "line")},
        **why,
        "group_id": Text("The row's invoice, or other id."),
        "occurred_at": Timestamp("The row's own time, if it could be read."),
        "amount": Number("What the line would be worth, in its currency, if that could be read."),
        "landed_amount": Number("The same before discounts."),
        "currency": Text("The row's three-letter currency code."),
        **{name: LINEAGE[name] for name in ("load_id", "source_row")},
        "_group": Text("What the row is judged with: its order or other id, or else a digest of its text."),
        PARTNERS: OF_ANY_ROW[PARTNERS],
    }
    return Table(name, ROW, "source_row", in_step=("load_id", "occurred_at"), grain=grain, columns=columns)


REJECTS = _set_aside_table(
    "silver/rejects",
    "One row per record that failed a check, with all of its reasons.",
    reasons=Field("VARCHAR[]", "Every check that the row failed."),
    record=Personal("The row as it was written."),
)
DUPLICATES = _set_aside_table(
    "silver/duplicates",
    "One row per record that was repeated, replaced or withdrawn, and so does not count.",
    reason=Text("Why the row does not count."),
    detail=Text("How a replaced row that had counted lost its place, or that a repeated row undid a correction."),
)
# By table, which of the rows that are set aside it has.
HOLDS = {REJECTS.name: "reason IS NULL", DUPLICATES.name: "reason IS NOT NULL"}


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
    columns = (*(name for name in table.roles if name not in OF_ANY_ROW), *map(carried, extras), *OF_ANY_ROW, "place")
    return rows.where("duplicate IS NULL AND reasons = ''").selectExpr(*map(quoted, columns))


def set_aside(rows: DataFrame, table: SilverTable) -> DataFrame:
    """With the columns of both tables. A duplicate has a `reason`, and a reject has none."""
    money = {"amount": NUMBER, "landed_amount": NUMBER, "currency": "STRING"}
    return rows.where("duplicate IS NOT NULL OR reasons != ''").selectExpr(
        *("feed", "file", "line", "split(reasons, ',') AS reasons", "record", "duplicate AS reason", "detail"),
        f"CAST({table.occurred_at or 'NULL'} AS TIMESTAMP) AS occurred_at",
        *[name if name in table.roles else f"CAST(NULL AS {kind}) AS {name}" for name, kind in money.items()],
        *("group_id", "load_id", "source_row", "_group", PARTNERS),
    )
