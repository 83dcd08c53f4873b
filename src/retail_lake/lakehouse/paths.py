"""Giving each library a path that it reads as it is written.

Sail takes a path for a URL, and would write `my lake` to `my%20lake`. Spark and Sail take `*`, `[` and `{` for
patterns. Both follow a link that has a plain name. `deltalake` resolves links, so it gets the folder as an option.
"""

from __future__ import annotations

import atexit
import os
import re
import shutil
import tempfile
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from retail_lake.lakehouse.engines import local_sail
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.storage import is_remote

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_MISREAD_BY_SAIL = re.compile(r"[^A-Za-z0-9/._:+=@-]")
_MISREAD_BY_SPARK = re.compile(r"[*?\[\]{}]|%[0-9A-Fa-f]{2}")
_MISREAD_BY_DELTALAKE = re.compile(r"[\[\]^|]|%[0-9A-Fa-f]{2}")
_MISREAD_IN_A_URI = re.compile(rf"#|{_MISREAD_BY_SPARK.pattern}")
_MISREAD_BY_SAIL_IN_A_URI = re.compile(r"[^A-Za-z0-9/._:+=@,;()'&!$-]")
# DuckDB splits a pattern at a backslash, and bytes that are not UTF-8 cannot be passed to any of them.
_UNUSABLE = re.compile(r"[\x00-\x1f\x7f\\\ud800-\udfff]")
# With any of these, Spark may be on other machines, which would not have our link.
_OF_ANOTHER_SPARK = ("SPARK_REMOTE", "DATABRICKS_RUNTIME_VERSION", "PYSPARK_GATEWAY_PORT")

_lock = threading.Lock()
_links: dict[Path, Path] = {}


def _path_in(uri: str) -> str:
    return re.sub(r".*?://[^/]*", "", uri, count=1)


def _refuse(lake: str, found: re.Match[str] | None, where: str) -> None:
    if found:
        raise SettingsError(
            f"`lake` is {lake!r}, and its {found[0]!r} cannot be used{where}. Choose a path without it."
        )


def require_usable(lake: str, engine: str, *, has_catalog: bool) -> None:
    """Refuses a lake's path that an engine would misread, and that no link can stand in for."""
    is_shared = engine == "spark" and (has_catalog or any(name in os.environ for name in _OF_ANOTHER_SPARK))
    if is_remote(lake):
        found, where = _MISREAD_IN_A_URI.search(_path_in(lake)), " in a URI"
    elif not (found := _UNUSABLE.search(Path(lake).as_posix())) and is_shared:
        found, where = _MISREAD_BY_SPARK.search(lake), " with a catalog or on a cluster"
    else:
        where = ""
    _refuse(lake, found, where)


def require_writable_by_sail(lake: str) -> None:
    """In a store, it would put the tables under another name. Such a lake can still be read, which needs no engine."""
    if is_remote(lake):
        _refuse(lake, _MISREAD_BY_SAIL_IN_A_URI.search(_path_in(lake)), " in a URI on Sail")


def for_engine(spark: SparkSession, uri: str) -> str:
    """What to call a file or folder in that session."""
    misread = _MISREAD_BY_SAIL if local_sail.is_ours(spark) else _MISREAD_BY_SPARK
    path = Path(uri)
    if is_remote(uri) or not misread.search(path.as_posix()):
        return uri
    # The deepest folder that is misread, so one link serves a whole lake.
    top = next(folder for folder in (path, *path.parents) if misread.search(folder.name or folder.as_posix()))
    link = _link_to(top.absolute())
    if misread.search(link.as_posix()):
        raise SettingsError(f"The engine misreads {top}, and a link to it in {link.parent.parent} too. Set TMPDIR.")
    return str(link / path.relative_to(top))


def _link_to(folder: Path) -> Path:
    with _lock:
        # The system may have tidied its temporary folder since the last run of this process.
        if folder not in _links or not _links[folder].is_symlink():
            home = Path(tempfile.mkdtemp(prefix="retail-lake-"))
            atexit.register(shutil.rmtree, home, ignore_errors=True)
            try:
                (home / "link").symlink_to(folder, target_is_directory=True)
            except OSError as error:
                raise SettingsError(
                    f"The engine misreads {folder}, and no link to it can be made: {error.strerror}. "
                    "Move the lake to a path of only ASCII letters, digits, - and _."
                ) from error
            _links[folder] = home / "link"
        return _links[folder]


def for_deltalake(uri: str) -> tuple[str, dict[str, str] | None]:
    """A table's URI and storage options. As an option, the folder above the table is never made into a URL."""
    path = Path(uri)
    if is_remote(uri) or not _MISREAD_BY_DELTALAKE.search(str(path.resolve())):
        return uri, None
    return f"opendal+fs:///{path.name}", {"opendal.root": str(path.absolute().parent)}
