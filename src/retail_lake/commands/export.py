"""Writing a query's rows to a file."""

import csv
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import TextIO

import pyarrow as pa

from retail_lake.lakehouse.errors import SettingsError

# A spreadsheet runs a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS):
        return "'" + value
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value.replace(tzinfo=None) if isinstance(value, datetime) else value


def write_csv(rows: pa.Table, file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_cell, rows.column_names))
    for batch in rows.to_batches(max_chunksize=10_000):
        writer.writerows(zip(*(map(_cell, column.to_pylist()) for column in batch.columns), strict=True))


def export(rows: pa.Table, path: Path) -> None:
    if path.suffix.lower() == ".parquet":
        from pyarrow import parquet

        parquet.write_table(rows, path)
    elif path.suffix.lower() == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            write_csv(rows, file)
    else:
        raise SettingsError(f"--out must name a .csv or .parquet file, not {path.name}.")
