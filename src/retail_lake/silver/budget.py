"""Budgets: the net revenue that is planned for a day, a fiscal week or a month."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.lakehouse.tables.declaration import Number, Text, Timestamp
from retail_lake.notation import periods
from retail_lake.notation.currencies import signs_of
from retail_lake.silver.records import (
    KEY,
    OF_A_TIMED_ROW,
    Lookups,
    Sameness,
    SilverTable,
    checked,
    has_fault,
    is_unreadable,
    key_of,
)
from retail_lake.silver.values.fiscal import Fiscal
from retail_lake.silver.values.layers import read_all, rewritten, with_sql
from retail_lake.silver.values.numbers import are_foreign, numbers, signs_in
from retail_lake.silver.values.text import ids, is_damaged, narrowed, texts
from retail_lake.silver.values.times import times

# A planner's sheet adds up its stores, its regions and its months among the rows.
_TOTAL = literal(
    "(?i)^(?:grand |sub[- ]?)?totals?(?: ?:| for .*| all.*)?$| (?:sub[- ]?)?totals?:?$|^all(?: stores| categories)?$"
)


def _with_period(rows: DataFrame, feed: Feed, fiscal: Fiscal) -> DataFrame:
    """Adds `_year`, `_letter` and `_number`, which are null for a single day."""
    day = "CAST(starts_on AS DATE)"
    of_a_day = fiscal.of_a_day(day)
    stands_for = {
        "week": f"concat('|', CAST({of_a_day['year']} AS STRING), '|W|', CAST({of_a_day['week']} AS STRING))",
        "month": f"concat('|', CAST(year({day}) AS STRING), '|M|', CAST(month({day}) AS STRING))",
    }.get(feed.period or "day", "NULL")
    rows = with_sql(rows, _parts=rewritten(f"upper({narrowed('period')})", *periods.REWRITES))
    rows = with_sql(rows, _parts=f"IF(startswith(_parts, '|'), _parts, {stands_for})")
    year, letter, number = (f"split_part(_parts, '|', {place})" for place in (2, 3, 4))
    return with_sql(rows, _year=f"CAST({year} AS INT)", _letter=letter, _number=f"CAST({number} AS INT)")


def _with_days(rows: DataFrame, fiscal: Fiscal) -> DataFrame:
    """`starts_on` is null for a period that the calendar lacks, such as most years' 53rd week."""
    rows = with_sql(rows, _start=fiscal.year_start("_year"), _next=fiscal.year_start("_year + 1"))

    def start(number: str, of_a_day: str) -> str:
        return f"""CASE _letter
            WHEN 'M' THEN add_months(make_date(_year, 1, 1), CAST({number} - 1 AS INT))
            WHEN 'W' THEN least({fiscal.week_start("_start", number)}, _next)
            WHEN 'P' THEN IF({number} > 12, _next, {fiscal.month_start("_start", number)})
            ELSE date_add(CAST(starts_on AS DATE), {of_a_day})
        END"""

    rows = with_sql(rows, _from=start("_number", "0"), _until=start("_number + 1", "1"))
    is_known = "_from < _until AND NOT coalesce(_letter = 'M' AND _number > 12, false)"
    named = "concat(CAST(_year AS STRING), '-', replace(_letter, 'M', ''), lpad(CAST(_number AS STRING), 2, '0'))"
    return with_sql(
        rows,
        starts_on=f"CAST(IF({is_known}, _from, NULL) AS TIMESTAMP)",
        ends_on=f"CAST(IF({is_known}, date_sub(_until, 1), NULL) AS TIMESTAMP)",
        starts_on_written_day="CAST(NULL AS INT)",
        **dict.fromkeys(("period", KEY), f"IF({is_known}, coalesce({named}, CAST(_from AS STRING)), NULL)"),
    )


def parse(budget: DataFrame, feed: Feed, lookups: Lookups, given: Collection[str]) -> DataFrame:
    fiscal = Fiscal(lookups.calendar)
    budget = with_sql(
        budget,
        starts_on="period",
        _is_foreign=are_foreign(signs_in("budget"), literal(signs_of(feed.currency))),
        _is_total=" OR ".join(f"coalesce({name} RLIKE {_TOTAL}, false)" for name in ("period", "store", "category")),
    )
    readings = ids("store"), texts("category"), numbers(feed, "budget"), times(feed, "starts_on")
    budget = read_all(budget, *readings, given=[*given, "starts_on"])
    is_ambiguous = "starts_on_fault <=> 'ambiguous'"
    rules = [
        Rule("invalid_period", F.expr(f"starts_on IS NULL AND NOT ({is_ambiguous})")),
        Rule("ambiguous_date", F.expr(f"starts_on IS NULL AND {is_ambiguous}")),
        Rule("damaged_id", F.expr(is_damaged("store"))),
        Rule("invalid_amount", is_unreadable("budget")),
        Rule("wrong_currency", F.col("_is_foreign")),
        Rule("ambiguous_number", has_fault("ambiguous", "budget")),
        Rule("value_too_large", has_fault("too_large", "budget")),
    ]
    return checked(_with_days(_with_period(budget, feed, fiscal), fiscal), feed, rules, is_total="_is_total")


BUDGET = SilverTable(
    "silver/budget",
    kinds=("budget",),
    parse=parse,
    grain="One row per accepted amount of a budget.",
    columns={
        "period": Text("A day, a month (2026-02), a fiscal week (2026-W07) or a fiscal month (2026-P01)."),
        "starts_on": Timestamp("The start of the period's first day."),
        "ends_on": Timestamp("The start of its last day."),
        "store": Text("The store's id, in upper case; null if the amount is for no one store."),
        "category": Text("The category; null if the amount is for no one category."),
        "budget": Number("The planned net revenue, in the reporting currency."),
        KEY: Text("The period again, by which a later delivery replaces the row."),
        **OF_A_TIMED_ROW,
    },
    sameness=Sameness(
        facts=("store", "category", "budget"),
        line=key_of("coalesce(store, '')", "upper(coalesce(category, ''))"),
        has_own_id="false",
    ),
    group=KEY,
    times=("starts_on", "ends_on"),
)
