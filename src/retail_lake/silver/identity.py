"""Which rows are the same record, and which of them counts.

A row that does not count is a duplicate, for one of these reasons:

identical  its delivery holds an equal line
repeated   an earlier delivery holds an equal line, which stays where it is
replaced   a later delivery holds the record with other values, or its invoice or period without it
resent     it failed a check, and a later delivery repeats or mends it

A `detail` marks the rows that moved a figure: a replaced row that had counted, and a repeated one that undid that.
"""

from collections.abc import Callable, Sequence

from retail_lake.config import Feed
from retail_lake.lakehouse.frames.joins import union
from retail_lake.lakehouse.frames.keys import key_text
from retail_lake.lakehouse.spark import Column, DataFrame, F, Window, WindowSpec
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver import periods
from retail_lake.silver.records import Sameness, SilverTable
from retail_lake.silver.shaping import EXCLUDED

GROUP = ("_contest", "feed", "group_id", "_within")
LINE = (*GROUP, "_line")
RECORD = (*LINE, "_occasion")
ALIKE = (*RECORD, "_is_valid", "_content")
IN_TURN = ("place", "source_row")
OF_A_PERIOD = ("_latest_delivery", "_latest_place", "_turn", "_next_covers_it")
# Works rows out ahead of the join that uses them. The engine then knows their size.
Ahead = Callable[[DataFrame], DataFrame]


def _all_of(*columns: str, order: Sequence[str] = IN_TURN) -> WindowSpec:
    in_order = Window.partitionBy(*columns).orderBy(*order)
    return in_order.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)


def _latest_valid(column: str, window: WindowSpec) -> Column:
    return F.last(F.when(F.col("_is_valid"), F.col(column)), ignorenulls=True).over(window)


def _is_in(feeds: Sequence[Feed]) -> Column:
    return F.col("feed").isin([feed.name for feed in feeds]) if feeds else F.lit(False)


def _contested(
    rows: DataFrame, table: SilverTable, extras: Sequence[str], feeds: Sequence[Feed], ahead: Ahead | None
) -> DataFrame:
    """The rows that may share a record with another, or lose it to a period. Most are not, and so are never sorted.

    `feeds` have the same `redelivery`.
    """
    same, redelivery = table.sameness, feeds[0].redelivery
    has_an_id = f"group_id != '' AND {same.scope} IS NOT NULL"
    rows = rows.withColumns(
        {
            "_within": F.expr(same.scope),
            # Nothing identifies a row that has no id but its whole text.
            "_line": F.expr(f"IF({has_an_id}, {same.line}, record)"),
            "_is_valid": F.expr(f"reasons IN ('', '{EXCLUDED}')"),
        }
    )
    # Not a hash: Sail's xxhash64 fails on a file in which all its arguments are constant.
    line = "IF(group_id = '', _line, NULL)" if redelivery == "invoice" else "_line"
    rows = rows.withColumn("_contest", F.expr(f"concat_ws('|', feed, group_id, _within, {line})"))
    if redelivery == "period":
        rows = periods.with_latest_cover(rows)
    else:
        shared = rows.groupBy("_contest").count().where("count > 1")
        rows = rows.join(ahead(shared) if ahead else shared, "_contest", "left_semi")
    # With the last, an order that is voided later replaces the one that was paid.
    values = [*(F.col(quoted(column)) for column in (*table.parsed_columns, *extras)), F.col("reasons") == EXCLUDED]
    return rows.repartition("_contest").select(
        *(*LINE, *IN_TURN, "delivery", "_is_valid", *OF_A_PERIOD * (redelivery == "period")),
        F.expr(f"IF(contains(reasons, 'future_date'), NULL, {same.occasion})").alias("_occasion_if_credible"),
        F.expr(same.occasion).alias("_occasion"),
        F.expr(f"{has_an_id} AND {same.has_own_id}").alias("_has_own_id"),
        # A line that has been set to nothing is one that has been taken out.
        F.expr("NOT contains(reasons, 'zero_quantity')").alias("_holds_its_record"),
        F.expr(f"_is_valid OR {has_an_id} AND contains(reasons, 'zero_quantity')").alias("_speaks_for_its_invoice"),
        F.expr("reasons = ''").alias("_is_accepted"),
        F.expr(same.progress or "0").alias("_progress"),
        *[F.expr(sql).alias(f"_{name}") for name, sql in same.steady.items()],
        key_text(*values).alias("_content"),
    )


def _with_standing(rows: DataFrame, same: Sameness) -> DataFrame:
    """`_stands`: a valid row that is the latest word on its record, or a rejected one that nothing has followed."""
    record, row, delivery = _all_of(*RECORD), F.col("source_row"), F.col("delivery")
    rows = rows.withColumn("_is_latest", delivery == _latest_valid("delivery", record))
    furthest = _all_of(*RECORD, order=("_is_latest", "_progress", *IN_TURN)) if same.progress else record
    stands = (
        F.when(F.col("_is_valid") & F.col("_has_own_id"), row == _latest_valid("source_row", furthest))
        .when(F.col("_is_valid"), F.col("_is_latest"))
        .when(F.col("_has_own_id"), row == F.last("source_row").over(record))
        .when(F.col("_occasion_if_credible").isNotNull(), delivery == F.last("delivery").over(record))
        .otherwise(delivery == F.last("delivery").over(_all_of(*LINE)))
    )
    winners = {f"_winners_{name}": _latest_valid(f"_{name}", record) for name in same.steady}
    return rows.withColumns({"_stands": stands, "_is_removed": F.lit(False), **winners})


def _with_turns(rows: DataFrame, whole: Sequence[str], has_a_say: str) -> DataFrame:
    """`_turn` counts the deliveries that have had their say on a record, or on an invoice."""
    in_turn = Window.partitionBy(*whole, has_a_say).orderBy("_came_at", "delivery")
    rows = rows.withColumn("_came_at", F.first("place").over(_all_of(*whole, "delivery")))
    return rows.withColumns({"_turn": F.dense_rank().over(in_turn), "_next_covers_it": F.lit(True)})


def _with_latest_invoice(rows: DataFrame, same: Sameness) -> DataFrame:
    invoice = _all_of(*GROUP)
    # An invoice's lines differ in their products anyway.
    winners = {
        f"_winners_{name}": F.when(F.col("_stands"), _latest_valid(f"_{name}", invoice)).otherwise(
            F.col(f"_winners_{name}")
        )
        for name in same.steady
        if name != "product"
    }
    latest = {
        f"_latest_{name}": F.last(F.when(F.col("_speaks_for_its_invoice"), F.col(name)), ignorenulls=True).over(invoice)
        for name in ("delivery", "place")
    }
    return rows.withColumns(latest | winners)


def _with_removals(rows: DataFrame) -> DataFrame:
    """A line goes when the latest delivery of its invoice, or of its period, no longer has it."""
    record, latest, counts = _all_of(*RECORD), F.col("_latest_delivery"), F.col("_stands") & F.col("_is_valid")
    rows = rows.withColumn("_deciding", F.max(F.when(counts, latest)).over(record))
    is_mention = (F.col("delivery") == F.col("_deciding")) & F.col("_holds_its_record")
    is_kept = F.col("_is_valid") & F.max(is_mention.cast("int")).over(record).eqNullSafe(1)
    is_passed_over = F.coalesce((F.col("place") < F.col("_latest_place")) & (F.col("delivery") != latest), F.lit(False))
    rows = rows.withColumn("_stands", F.col("_stands") & ~(is_passed_over & ~is_kept))
    return rows.withColumn("_is_removed", F.max(counts.cast("int")).over(record) == 0)


def _with_duplicate_reason(rows: DataFrame, collapsing: Sequence[Feed]) -> DataFrame:
    """The latest delivery says which values count and how often. The earliest rows with those values are the ones kept,
    so that a file delivered again changes nothing, not even lineage."""
    in_turn = Window.partitionBy(*ALIKE).orderBy(*IN_TURN)
    was_away = (F.col("_turn") > F.lag("_turn").over(in_turn) + 1) & F.lag("_next_covers_it").over(in_turn)
    rows = rows.withColumns(
        {
            "_counts_once": F.col("_has_own_id") | _is_in(collapsing),
            "_standing": F.sum(F.col("_stands").cast("int")).over(_all_of(*ALIKE)),
            "_came_first": F.col("delivery") == F.first("delivery").over(_all_of(*ALIKE)),
            "_rank": F.row_number().over(in_turn),
            "_was_away": was_away,
        }
    )
    reason = """CASE
        WHEN NOT _is_valid THEN IF(_stands, NULL, 'resent')
        WHEN _standing = 0 THEN 'replaced'
        WHEN _rank <= IF(_counts_once, 1, _standing) THEN NULL
        WHEN NOT _came_first THEN 'repeated'
        WHEN _counts_once THEN 'identical'
        ELSE 'replaced'
    END"""
    return rows.withColumn("duplicate", F.expr(reason))


def _detail(same: Sameness) -> Column:
    suspicions = " ".join(f"WHEN _{name} != _winners_{name} THEN 'other_{name}'" for name in same.steady)
    had_counted = "_is_accepted AND _came_first AND (_rank = 1 OR NOT _counts_once)"
    return F.expr(f"""CASE
        WHEN duplicate = 'replaced' AND _is_latest AND _is_accepted AND {same.is_a_list} THEN 'conflicting'
        WHEN duplicate = 'repeated' AND _was_away THEN 'undoes'
        WHEN duplicate = 'replaced' AND {had_counted}
            THEN CASE {suspicions} WHEN _is_removed THEN 'removed' ELSE 'corrected' END
    END""")


def _verdicts(
    rows: DataFrame, table: SilverTable, feeds: Sequence[Feed], extras: Sequence[str], ahead: Ahead | None
) -> DataFrame:
    """Of feeds that have the same `redelivery`."""
    same, redelivery = table.sameness, feeds[0].redelivery
    rows = _with_standing(_contested(rows, table, extras, feeds, ahead), same)
    if redelivery == "line":
        rows = _with_turns(rows, RECORD, "_is_valid")
    elif redelivery == "invoice":
        rows = _with_removals(_with_latest_invoice(_with_turns(rows, GROUP, "_speaks_for_its_invoice"), same))
    else:
        rows = _with_removals(rows)
    rows = _with_duplicate_reason(rows, [feed for feed in feeds if feed.identical_lines == "collapse"])
    # By value, so that the number does not depend on the order of the lines.
    by_value = Window.partitionBy(*RECORD, "_is_valid", "duplicate").orderBy("_content", *IN_TURN)
    line_seq = F.row_number().over(by_value).cast("int").alias("line_seq")
    found = rows.select("feed", "source_row", "duplicate", _detail(same).alias("detail"), line_seq)
    return found.where("duplicate IS NOT NULL OR line_seq > 1")


def verdicts(
    rows: DataFrame, table: SilverTable, feeds: Sequence[Feed], extras: Sequence[str] = (), ahead: Ahead | None = None
) -> DataFrame:
    """Of parsed rows, those that are a `duplicate`, or are not the first (`line_seq`) of their record's kept lines."""
    ways = {feed.redelivery: [other for other in feeds if other.redelivery == feed.redelivery] for feed in feeds}
    return union(_verdicts(rows.where(_is_in(alike)), table, alike, extras, ahead) for alike in ways.values())
