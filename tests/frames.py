"""Small DataFrames for tests of transforms."""

from datetime import datetime
from decimal import Decimal

from chispa import assert_df_equality
from pyspark.sql.types import DecimalType, TimestampType

from retail_lake import load_settings
from retail_lake.silver.parsing import parsed
from retail_lake.silver.records import Lookups
from retail_lake.silver.values.exchange import Exchange
from retail_lake.silver.values.places import countries

D = Decimal


def at(text):
    return datetime.fromisoformat(text)


def _typed(value, kind):
    if value is not None and isinstance(kind, TimestampType):
        return at(value + ("Z" if " " in value else " 00:00Z"))
    return D(str(value)) if value is not None and isinstance(kind, DecimalType) else value


def frame(spark, columns, *rows):
    """`columns` is DDL, in which `money` is our decimal. Times are text, in UTC."""
    schema = spark._parse_ddl(columns.replace(" money", " decimal(18,4)"))
    typed = [[_typed(value, field.dataType) for value, field in zip(row, schema, strict=True)] for row in rows]
    return spark.createDataFrame(typed, schema).coalesce(1)


def assert_rows(actual, columns, *rows):
    """`actual` has these rows in these columns, of these types."""
    expected = frame(actual.sparkSession, columns, *rows)
    assert_df_equality(actual.select(*expected.columns), expected, ignore_nullable=True, ignore_row_order=True)


def feed_of(name, **settings):
    return load_settings(feeds={name: settings}).feeds[name]


def parse(spark, table, feed, header, *lines, rates=None, partners=None):
    """Bar-separated lines, parsed. One that starts with `2:` is of the second delivery."""
    columns = header.split("|")
    rows = []
    for number, line in enumerate(lines, start=1):
        delivery, text = (int(line[0]), line[2:]) if line[1:2] == ":" else (1, line)
        rows.append([*text.split("|"), "f.csv", number, 1, number, delivery, ",", None, None, "2026-06-01"])
    lineage = "_file string, _line long, _load_id long, _row long, _delivery long, _separator string, _fault string"
    lineage += ", _raw string, _ingested_at timestamp"
    bronze = frame(spark, f"{', '.join(f'{c} string' for c in columns)}, {lineage}", *rows)
    return parsed(
        bronze, table, feed, Lookups(countries(spark), Exchange("GBP", rates or {}), partners=partners or {}), columns
    )
