"""`redelivery: period`: a delivery is the whole truth about each store's day on which it has rows that count."""

from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.silver.values.layers import with_sql

STORE_DAY = ["feed", "_period_store", "_period_day"]
_EACH_DAY = f"PARTITION BY {', '.join(STORE_DAY)}"
_IN_TURN = f"{_EACH_DAY} ORDER BY _cover_place"


def _covers(lines: DataFrame) -> DataFrame:
    """For each store's day, the deliveries that have it. An export may start mid-day, so `_from` is its first time."""
    days = lines.where("_is_valid").groupBy(*STORE_DAY, "delivery")
    covers = days.agg(F.min("sold_at").alias("_first"), F.max("place").alias("_cover_place"))
    return with_sql(covers, _from="min(_first) OVER (PARTITION BY feed, delivery)")


def with_latest_cover(lines: DataFrame) -> DataFrame:
    """Add `_latest_delivery` and `_latest_place`: the last other delivery to cover a line's time, if it came later.

    `_turn` counts the deliveries of the line's store and day, and `_next_covers_it` is about the one after its own.
    """
    lines = with_sql(lines, _period_store="upper(coalesce(store, ''))", _period_day="CAST(sold_at AS DATE)")
    covers = _covers(lines)
    turns = covers.selectExpr(
        *(*STORE_DAY, "delivery"),
        f"row_number() OVER ({_IN_TURN}) AS _turn",
        f"lead(_from) OVER ({_IN_TURN}) AS _next_from",
    )
    # Only those since the last that has the whole day can be a line's latest, which keeps this join narrow.
    whole = f"max(IF(_from <= CAST(_period_day AS TIMESTAMP), _cover_place, 0)) OVER ({_EACH_DAY})"
    recent = with_sql(covers, _whole=whole).where("_cover_place >= _whole").withColumnRenamed("delivery", "_cover")
    latest = (
        lines.select(*STORE_DAY, "source_row", "sold_at", "delivery", "place")
        .join(recent, STORE_DAY, "inner")
        .where("_from <= sold_at AND _cover_place > place AND _cover != delivery")
        .groupBy("feed", "source_row")
        .agg(F.max("_cover_place").alias("_latest_place"), F.max_by("_cover", "_cover_place").alias("_latest_delivery"))
    )
    lines = lines.join(latest, ["feed", "source_row"], "left").join(turns, [*STORE_DAY, "delivery"], "left")
    return with_sql(lines, _next_covers_it="_next_from <= sold_at")
