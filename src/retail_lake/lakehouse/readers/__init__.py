"""SQL over fixed versions of tables."""

from collections.abc import Mapping

from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.store import Tables


def reader_for(tables: Tables, versions: Mapping[str, int]) -> Reader:
    if isinstance(tables, FolderTables):
        from retail_lake.lakehouse.readers.duckdb_reader import DuckDBReader

        return DuckDBReader.of_files(tables, versions)
    from retail_lake.lakehouse.readers.spark_reader import SparkReader

    return SparkReader(tables, versions)
