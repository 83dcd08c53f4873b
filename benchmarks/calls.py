"""Counting what a run asks of its engine, by wrapping PySpark's own methods. It counts any release alike."""

import os
import sys
import threading
import time
from collections import Counter
from functools import wraps
from importlib.abc import MetaPathFinder
from importlib.machinery import PathFinder

ACTIONS = {
    "DataFrameWriter": ("save", "parquet", "saveAsTable"),
    "DataFrameWriterV2": ("append", "createOrReplace"),
    "DataStreamWriter": ("start", "toTable"),
    "DataFrame": ("collect", "count", "toArrow", "toPandas"),
}
# These run at once. A query does nothing until it is collected or written.
STATEMENTS = ("MERGE", "ALTER", "CREATE", "DROP")
MODULES = {f"pyspark.sql.{name}" for name in ("session", "classic.dataframe", "connect.dataframe", "connect.session")}
MODULES |= {f"pyspark.sql.{api}{kind}readwriter" for api in ("", "connect.") for kind in ("", "streaming.")}
CLIENT = "pyspark.sql.connect.client.core"
REQUESTS = ("_analyze", "_execute_plan_request_with_metadata", "config")
# Seconds added to each request to a Spark Connect server, as if it were far away.
DELAY = float(os.environ.get("REQUEST_DELAY", "0"))

counts, _inside = Counter(), threading.local()


def _count(owner, method, what, when=lambda *_: True, delay=0):
    original = vars(owner)[method]

    @wraps(original)
    def counted(*arguments, **options):
        if getattr(_inside, what, False) or not when(*arguments):
            return original(*arguments, **options)
        counts[what] += 1
        time.sleep(delay)
        setattr(_inside, what, True)
        try:
            return original(*arguments, **options)
        finally:
            setattr(_inside, what, False)

    setattr(owner, method, counted)


def _wrap(module):
    own = {name: kind for name, kind in vars(module).items() if getattr(kind, "__module__", "") == module.__name__}
    for name in own.keys() & ACTIONS.keys():
        for method in ACTIONS[name]:
            _count(own[name], method, "actions")
    if "SparkSession" in own:
        _count(own["SparkSession"], "sql", "actions", lambda _, text, *__: text.startswith(STATEMENTS))
    if module.__name__ == CLIENT:
        for method in REQUESTS:
            _count(module.SparkConnectClient, method, "requests", delay=DELAY)


class _OnImport(MetaPathFinder):
    """Importing PySpark is part of what is timed, and a run with nothing new never does."""

    def find_spec(self, name, path, target=None):
        if name not in {*MODULES, CLIENT}:
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (load(module), _wrap(module))
        return spec


sys.meta_path.insert(0, _OnImport())
