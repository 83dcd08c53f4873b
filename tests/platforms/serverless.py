"""A process with the limits of Databricks' serverless compute. It imports nothing of the project by itself.

python serverless.py notebook FILE WIDGETS_AS_JSON OUTPUT_FILE
python serverless.py call MODULE:FUNCTION [ARGUMENT ...]
"""

import json
import re
import sys
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace

SETTINGS_ALLOWED = {
    "spark.databricks.execution.timeout",
    "spark.sql.ansi.enabled",
    "spark.sql.files.maxPartitionBytes",
    "spark.sql.legacy.timeParserPolicy",
    "spark.sql.session.timeZone",
    "spark.sql.shuffle.partitions",
}
OF_A_DATAFRAME = (
    *("cache", "persist", "unpersist", "checkpoint", "localCheckpoint"),
    *("createGlobalTempView", "createOrReplaceGlobalTempView"),
)
OF_THE_CATALOG = ("cacheTable", "uncacheTable", "clearCache", "refreshTable", "refreshByPath")
FORBIDDEN_SQL = re.compile(r"\s*(SET|RESET|CACHE|UNCACHE|REFRESH|CLEAR)\b|.*\binput_file_name\(", re.I | re.S)


class NotOnServerless(BaseException):
    """No `except Exception` can hide it."""


def _guard(owner, name, is_forbidden=lambda *_, **__: True):
    real = getattr(owner, name)

    def guarded(self, *arguments, **options):
        if is_forbidden(self, *arguments, **options):
            raise NotOnServerless(f"{name}{arguments}")
        return real(self, *arguments, **options)

    setattr(owner, name, guarded)


def impose_limits():
    from pyspark.sql.connect.catalog import Catalog
    from pyspark.sql.connect.conf import RuntimeConf
    from pyspark.sql.connect.dataframe import DataFrame
    from pyspark.sql.connect.session import SparkSession
    from pyspark.sql.connect.streaming.readwriter import DataStreamWriter

    for name in OF_A_DATAFRAME:
        _guard(DataFrame, name)
    for name in OF_THE_CATALOG:
        _guard(Catalog, name)
    _guard(RuntimeConf, "set", lambda _, key, value: key not in SETTINGS_ALLOWED)
    _guard(SparkSession, "sql", lambda _, text, *__, **___: FORBIDDEN_SQL.match(text))
    _guard(
        SparkSession.Builder,
        "config",
        lambda _, *given, **options: given or {*options.get("map", "?")} - {"spark.remote"},
    )

    def is_endless(writer, *_, **__):
        return not (writer._write_proto.available_now and writer._write_proto.options["checkpointLocation"])

    _guard(DataStreamWriter, "_start_internal", is_endless)


def try_each_limit():
    """Prints those that hold."""
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.getOrCreate()
    rows = spark.range(1)
    attempts = {
        **{name: getattr(rows, name) for name in ("cache", "persist", "checkpoint", "localCheckpoint")},
        "setting": lambda: spark.conf.set("spark.databricks.delta.schema.autoMerge.enabled", "true"),
        "SET": lambda: spark.sql("SET spark.sql.adaptive.enabled = false"),
        "builder": lambda: SparkSession.builder.config("spark.sql.adaptive.enabled", "false").getOrCreate(),
        "stream": lambda: spark.readStream.format("rate").load().writeStream.format("noop").start(),
    }
    for name, attempt in attempts.items():
        try:
            attempt()
        except NotOnServerless:
            print(name)


def as_if_large():
    """The command line, on a lake that the server may not copy."""
    resolve_name("retail_lake.commands.published").MOST_ROWS_COPIED = 0
    resolve_name("retail_lake.cli:main")()


class Widgets:
    def __init__(self, given):
        self._given, self._values = given, {}

    def text(self, name, default, label=None):
        self._values.setdefault(name, self._given.get(name, default))

    def get(self, name):
        return self._values[name]


def run_notebook(file, widgets, output):
    """As in a Git folder, the notebook's folder and the checkout's root are on the path, and `src/` is not."""
    from pyspark.sql import SparkSession

    file, shown, restarts = Path(file), [], []
    sys.path[:1] = [str(file.parent), str(file.parents[1])]

    def display(rows):
        is_of_spark = hasattr(rows, "sparkSession")
        shown.append(rows.toArrow().to_pylist() if is_of_spark else rows.to_dict("records"))

    library = SimpleNamespace(restartPython=lambda: restarts.append(True))
    given = {
        "spark": SparkSession.builder.getOrCreate(),
        "dbutils": SimpleNamespace(widgets=Widgets(json.loads(widgets)), library=library),
        "display": display,
    }
    names = {}
    for number, cell in enumerate(file.read_text().split("# COMMAND ----------")):
        # The first cell with code may restart Python, so the next cannot count on its names.
        names = dict(given) if number <= 2 else names
        exec(compile(cell, f"{file.name}, cell {number + 1}", "exec"), names)
    source = sys.modules["retail_lake"].__file__
    Path(output).write_text(json.dumps({"shown": shown, "restarts": len(restarts), "source": source}, default=str))


if __name__ == "__main__":
    impose_limits()
    if sys.argv[1] == "notebook":
        run_notebook(*sys.argv[2:])
    else:
        function = {"limits": try_each_limit, "as_if_large": as_if_large}.get(sys.argv[2]) or resolve_name(sys.argv[2])
        sys.argv = sys.argv[2:]
        function()
