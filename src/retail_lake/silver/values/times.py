"""The rules for dates and times, as SQL. The result is the shop's wall clock; the session must be in UTC."""

from retail_lake.config import Feed
from retail_lake.lakehouse.sql import literal
from retail_lake.notation import times as rules
from retail_lake.silver.values.layers import Reading, rewritten
from retail_lake.silver.values.text import NO_TEXT, narrowed, says_nothing

# With `split_part`, Spark takes twice as long over a time that is not plain.
_TEXT = {
    name: f"substring_index(substring_index(@, '|', {place}), '|', -1)"
    for place, name in enumerate(rules.PARTS, start=2)
}
_PLAIN = {rules.PLAIN: "@", rules.NEARLY_PLAIN: "replace(replace(@, '/', '-'), 'T', ' ')"}
_NUMBER = {name: f"CAST({sql} AS INT)" for name, sql in _TEXT.items()}


def on_the_shops_clock(instant: str, feed: Feed) -> str:
    return instant if feed.timezone == "UTC" else f"from_utc_timestamp({instant}, {literal(feed.timezone)})"


def _counted(feed: Feed) -> str:
    """SQL for an epoch or a spreadsheet's number as plain text, or as no text if it is out of range."""
    count = "try_cast(replace(@, ',', '.') AS DECIMAL(24,10))"
    if feed.date_format == "excel":
        micros = f"try_cast(round(({count} - {rules.EXCEL_DAY_OF_1970}) * 86400, 0) AS BIGINT) * 1000000L"
    else:
        micros = f"try_cast({count} * IF({count} >= {rules.FIRST_MILLISECOND}L, 1000, 1000000) AS BIGINT)"
    time = f"timestamp_micros({micros})"
    time = on_the_shops_clock(time, feed) if feed.date_format == "epoch" else time
    return f"IF({micros} >= 0 AND {micros} < {rules.END_OF_2099 * 10**6}L, CAST({time} AS STRING), '')"


def _plain_or_parts(feed: Feed) -> str:
    if feed.date_format in rules.COUNTS:
        shortcuts = {**_PLAIN, rules.COUNTS[feed.date_format]: _counted(feed)}
    else:  # A pattern may give what looks plain another meaning.
        shortcuts = {} if feed.date_format else _PLAIN
    rewrites = rules.rewrites(feed.date_order, feed.date_format, is_till=feed.kind == "pos")
    return f"""CASE
        {" ".join(f"WHEN @ RLIKE {literal(pattern)} THEN {sql}" for pattern, sql in shortcuts.items())}
        WHEN NOT {says_nothing("@")} THEN {rewritten(f"upper({narrowed('@')})", *rewrites)}
    END"""


def _timestamp(feed: Feed) -> str:
    """SQL from the parts to the wall clock."""
    text, number = _TEXT, _NUMBER
    named_month = f"instr('..{rules.MONTHS}', left({text['month']}, 3)) DIV 3"
    written = f"""try_make_timestamp(
        IF(length({text["year"]}) = 2, ({number["year"]} + 30) % 100 + 1970, {number["year"]}),
        CAST(IF({text["month"]} >= 'A', CAST({named_month} AS STRING), {text["month"]}) AS INT),
        {number["day"]},
        CASE {text["half"]}
            WHEN '' THEN {number["hour"]}
            WHEN 'A' THEN IF({number["hour"]} = 12, 0, {number["hour"]})
            ELSE IF({number["hour"]} < 12, 12, 0) + {number["hour"]}
        END,
        {number["minute"]},
        CAST({text["second"]} AS DECIMAL(16,6)))"""
    minutes_east = f"IF({text['sign']} = '-', -1, 1) * ({number['zone_hours']} * 60 + {number['zone_minutes']})"
    has_offset = f"concat({text['zone']}, {text['sign']}) != ''"
    in_utc = f"timestamp_micros(unix_micros({written}) - {minutes_east} * 60000000L)"
    return in_utc if feed.timezone == "UTC" else f"IF({has_offset}, {on_the_shops_clock(in_utc, feed)}, {written})"


def times(feed: Feed, *columns: str) -> Reading:
    """Timestamps. Where one is null, `<column>_fault` is `ambiguous`, `invalid`, or null if there was no text.

    `<column>_written_day` is the day of the month before any offset was applied, unless the time was plain.
    """
    plain = "try_cast(IF(@ = '' OR startswith(@, '?'), NULL, @) AS TIMESTAMP)"
    time = {
        "@": f"IF(startswith(@, '|'), {_timestamp(feed)}, {plain})",
        "@_fault": "CASE WHEN startswith(@, '?') THEN 'ambiguous' WHEN @ IS NOT NULL THEN 'invalid' END",
        "@_written_day": f"IF(startswith(@, '|'), {_NUMBER['day']}, NULL)",
    }
    no_time = {"@": "CAST(NULL AS TIMESTAMP)", "@_fault": NO_TEXT, "@_written_day": "CAST(NULL AS INT)"}
    return Reading(columns, [{"@": _plain_or_parts(feed)}, time], no_time)
