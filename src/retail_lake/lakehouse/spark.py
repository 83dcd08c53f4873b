"""PySpark's names, loaded when one is first used.

A table's declaration stands beside its transform. Readers need the first, and may be installed without PySpark.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

__all__ = ["Column", "DataFrame", "F", "SparkSession", "Window", "WindowSpec", "from_arrow_schema"]


class _Later:
    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Such as what `inspect` and test runners look for.
            raise AttributeError(name)
        setattr(self, name, found := getattr(resolve_name(self._path), name))
        return found

    def __call__(self, *arguments: Any) -> Any:
        return resolve_name(self._path)(*arguments)


if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame, SparkSession, Window, WindowSpec
    from pyspark.sql import functions as F
    from pyspark.sql.pandas.types import from_arrow_schema
else:
    Column = DataFrame = SparkSession = WindowSpec = Any  # Only annotations have these.
    F, Window = _Later("pyspark.sql.functions"), _Later("pyspark.sql:Window")
    from_arrow_schema = _Later("pyspark.sql.pandas.types:from_arrow_schema")
