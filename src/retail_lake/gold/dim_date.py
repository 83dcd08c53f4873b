"""The calendar."""

from collections.abc import Mapping
from datetime import date

from retail_lake.config.calendar import NRF, Calendar
from retail_lake.gold.columns import DATE_KEY, date_key
from retail_lake.lakehouse.frames.joins import union
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Date, Flag, Int, Text
from retail_lake.silver.declared import of_every_kind, silver_tables
from retail_lake.silver.values.fiscal import Fiscal

# The columns whose years the calendar must cover, by silver table.
TIMES = {source.bare_name: source.times for source in of_every_kind() if source.times}
IN_ANY_LAKE = tuple(source.bare_name for source in silver_tables() if source.times)
# A time that is read lies between these, give or take its zone.
FIRST_DAY, LAST_DAY = date(1969, 1, 1), date(2100, 12, 31)


def with_retail_calendar(rows: DataFrame, at: str, calendar: Calendar | Mapping[str, object] | str = NRF) -> DataFrame:
    """Adds `fiscal_year`, `fiscal_quarter`, `fiscal_month` and `fiscal_week`, for a date or time.

    `calendar` is as the setting is written. By default it is 4-5-4: weeks start on Sunday, and the year ends on the
    Saturday nearest 31 January.
    """
    parts = Fiscal(Calendar.model_validate(calendar)).of_a_day(f"CAST({quoted(at)} AS DATE)")
    return rows.withColumns({f"fiscal_{name}": F.expr(sql).cast("int") for name, sql in parts.items()})


def _touched(build: Build) -> Groups | None:
    reads = build.graph["dim_date"].reads
    spans = [f"SELECT min({at}) AS low, max({at}) AS high FROM {name}" for name in reads for at in TIMES[name]]
    needed = f"SELECT year(min(low)) AS low, year(max(high)) AS high FROM ({' UNION ALL '.join(spans)}) AS spans"
    years = build.ask(f"{needed} UNION ALL SELECT min(year), max(year) FROM dim_date", "dim_date", *reads)
    return Groups() if years[0] != years[1] else None


@table(
    key="date_key",
    reads=IN_ANY_LAKE,
    may_read={name: {} for name in TIMES if name not in IN_ANY_LAKE},
    touched=_touched,
    columns={
        "date_key": DATE_KEY,
        "date": Date("The day."),
        "year": Int("The calendar year."),
        "quarter": Int("The calendar quarter, from 1 to 4."),
        "month": Int("The calendar month, from 1 to 12."),
        "month_name": Text("The month, in English."),
        "day": Int("The day of the month."),
        "day_of_week": Int("From 1, Monday, to 7, Sunday."),
        "day_name": Text("The day of the week, in English."),
        "is_weekend": Flag("Whether it is a Saturday or a Sunday."),
        "iso_year": Int("The year of the ISO 8601 week."),
        "iso_week": Int("The ISO 8601 week."),
        "fiscal_year": Int("The year of the `calendar` setting. By default it is 4-5-4, and ends in the next January."),
        **{f"fiscal_{part}": Int(f"The {part} of that year.") for part in ("quarter", "month", "week")},
    },
    never={
        "gaps": "SELECT 1 FROM (SELECT date, lag(date) OVER (ORDER BY date) AS before FROM dim_date) AS days "
        "WHERE date_diff('day', before, date) > 1"
    },
)
def dim_date(*, calendar: Calendar = NRF, **sources: DataFrame) -> DataFrame:
    """One row per day, for each whole year that the facts touch."""
    years = [rows.selectExpr(f"year({at}) AS _year") for name, rows in sources.items() for at in TIMES[name]]
    span = union(years).selectExpr("min(_year) AS _low", "max(_year) AS _high")
    days = span.sparkSession.range(0, (LAST_DAY - FIRST_DAY).days + 1, numPartitions=1)
    days = days.selectExpr(f"date_add(DATE '{FIRST_DAY}', CAST(id AS INT)) AS date")
    weekday = "((dayofweek(date) + 5) % 7 + 1)"
    thursday = f"date_add(date, CAST(4 - {weekday} AS INT))"

    def whole(**numbers: str) -> list[str]:
        return [f"CAST({sql} AS INT) AS {name}" for name, sql in numbers.items()]

    return (
        days.crossJoin(F.broadcast(span))
        .where("year(date) BETWEEN _low AND _high")
        .select(date_key("date"), "date")
        .selectExpr(
            *("date_key", "date", *whole(year="year(date)", quarter="quarter(date)", month="month(date)")),
            *("date_format(date, 'MMMM') AS month_name", *whole(day="day(date)", day_of_week=weekday)),
            *("date_format(date, 'EEEE') AS day_name", f"{weekday} > 5 AS is_weekend"),
            *whole(iso_year=f"year({thursday})", iso_week=f"(dayofyear({thursday}) - 1) DIV 7 + 1"),
        )
        .transform(with_retail_calendar, "date", calendar)
        .coalesce(1)
    )
