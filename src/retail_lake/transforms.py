"""The pipeline's own DataFrame functions, for a notebook, an own table or any other DataFrame. See docs/extending.md.

Each takes the DataFrame first, so it suits `DataFrame.transform`.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from retail_lake.config import Feed, Settings, load_settings, refuse_unknown
from retail_lake.gold.dim_date import with_retail_calendar
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.frames.rules import Rule, failures
from retail_lake.lakehouse.frames.scd2 import scd2, with_version_in_force
from retail_lake.lakehouse.session import suit_columns_to
from retail_lake.lakehouse.spark import DataFrame, F, SparkSession
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import bare_name, dotted
from retail_lake.silver.values.layers import Reading, read_all, with_sql
from retail_lake.silver.values.numbers import numbers
from retail_lake.silver.values.text import ids, is_damaged, trimmed
from retail_lake.silver.values.times import times
from retail_lake.state.lake import open_lake
from retail_lake.state.runs import RunLog

__all__ = [
    "Rule",
    "read_ids",
    "read_numbers",
    "read_table",
    "read_times",
    "scd2",
    "spark_session",
    "split",
    "with_retail_calendar",
    "with_version_in_force",
]


def _feed(**settings: Any) -> Feed:
    try:
        return load_settings(feeds={"web": settings}).feeds["web"]
    except SettingsError as error:
        raise SettingsError(str(error).removeprefix("Settings: feeds.web.")) from None


def _read(rows: DataFrame, columns: Sequence[str], reading: Callable[..., Reading], fault: str) -> DataFrame:
    """A reading works on plain names. In `fault`, `@` stands for one."""
    plain = {f"_read{place}": column for place, column in enumerate(columns)}
    texts = {name: trimmed(f"CAST({quoted(column)} AS STRING)") for name, column in plain.items()}
    read = rows.select(*map(quoted, rows.columns), *[F.expr(sql).alias(name) for name, sql in texts.items()])
    read = read_all(with_sql(read, **{"_separator": "''"} if "_separator" not in rows.columns else {}), reading(*plain))
    faults = {f"{column}_fault": F.expr(fault.replace("@", name)) for name, column in plain.items()}
    read = read.withColumns({column: F.col(name) for name, column in plain.items()} | faults)
    return read.select(*map(quoted, dict.fromkeys([*rows.columns, *faults])))


def read_numbers(
    rows: DataFrame, *columns: str, decimal: Literal[".", ","] | None = None, currency: str = "GBP"
) -> DataFrame:
    """Reads text such as `£1,234.50` or `(12.00)` as DECIMAL(18,4), as a feed with these settings does.

    Where there was text and is no number, the new `<column>_fault` is `invalid`, `ambiguous` or `too_large`.
    """
    feed = _feed(decimal=decimal, currency=currency)
    return _read(rows, columns, lambda *names: numbers(feed, *names), "@_fault")


def read_times(
    rows: DataFrame,
    *columns: str,
    date_order: Literal["dmy", "mdy"] | None = None,
    date_format: str | None = None,
    timezone: str = "UTC",
) -> DataFrame:
    """Reads dates and times as timestamps on the shop's clock, as a feed with these settings does.

    Where there was text and is no time, the new `<column>_fault` is `invalid` or `ambiguous`.
    """
    if rows.sparkSession.conf.get("spark.sql.session.timeZone") not in ("UTC", "Etc/UTC"):
        raise SettingsError("Times are read in a UTC session: spark.conf.set('spark.sql.session.timeZone', 'UTC').")
    feed = _feed(date_order=date_order, date_format=date_format, timezone=timezone)
    return _read(rows, columns, lambda *names: times(feed, *names), "IF(@ IS NULL, @_fault, NULL)")


def read_ids(rows: DataFrame, *columns: str) -> DataFrame:
    """Reads ids as the feeds do: in upper case, and without what spreadsheets add, as in `'00123` and `17850.0`.

    The new `<column>_fault` is `damaged` for one such as `5.4E+11`.
    """
    return _read(rows, columns, ids, f"IF({is_damaged('@')}, 'damaged', NULL)")


def split(rows: DataFrame, rules: Sequence[Rule]) -> tuple[DataFrame, DataFrame]:
    """The rows that fail no rule, and the others, with the names of all that they fail in the array `reasons`."""
    if commas := [rule.name for rule in rules if "," in rule.name or not rule.name]:
        raise SettingsError(f"A rule needs a name with no comma in it, not `{commas[0]}`.")
    failed = failures(rules) if rules else F.lit("")
    return rows.where(failed == ""), rows.where(failed != "").withColumn("reasons", F.split(failed, ","))


def spark_session(settings: Settings | None = None) -> SparkSession:
    """The session that a run with these settings would use, ready for `pyspark.sql.functions`."""
    spark = open_lake(settings or load_settings()).tables.start(is_small=True)
    suit_columns_to(spark)
    return spark


def read_table(settings: Settings, name: str, *, spark: SparkSession | None = None) -> DataFrame:
    """A table of the last published run, by its name in `sql`."""
    tables = open_lake(settings, spark or spark_session(settings)).tables
    versions = RunLog.read(tables).last_published(settings.lake).versions
    names = {alias(table): table for alias in (bare_name, dotted) for table in versions}
    try:
        refuse_unknown("table", [name], names)
    except ValueError as error:
        raise SettingsError(str(error)) from None
    return tables.read(names[name], versions[names[name]])
