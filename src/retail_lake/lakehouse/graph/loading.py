"""Loading the tables that a user's folder of Python files declares. They are read anew each time, so an edit counts."""

import ast
import hashlib
import inspect
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType

from retail_lake.lakehouse.errors import SettingsError, one_line
from retail_lake.lakehouse.graph.declaring import tables_in
from retail_lake.lakehouse.tables.declaration import Table

# The files are modules of this package, so that one called calendar.py takes no library's place.
PACKAGE = "_own_tables"
_lock = threading.Lock()


@dataclass(frozen=True)
class OwnTable:
    table: Table
    file: Path
    line: int
    # A digest of its file, and of the folder's other files that it imports.
    source: str

    def wrong(self, problem: str) -> SettingsError:
        return SettingsError(f"tables: {self.file}, line {self.line}: {problem}")


def place_of(error: BaseException, folder: Path) -> str | None:
    """The last of the folder's lines that an error passed through."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    places += [(error.filename or "", error.lineno or 1)] if isinstance(error, SyntaxError) else []
    return next((f"{file}, line {line}" for file, line in reversed(places) if Path(file).is_relative_to(folder)), None)


@contextmanager
def _importable(folder: Path) -> Iterator[None]:
    package, known, wrote_bytecode = ModuleType(PACKAGE), set(sys.modules), sys.dont_write_bytecode
    package.__path__ = [str(folder)]
    # Python trusts its bytecode for a file of the same size that was saved in the same second.
    sys.modules[PACKAGE], sys.dont_write_bytecode = package, True
    sys.path.append(str(folder))
    invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        for name in sys.modules.keys() - known:
            top = name.partition(".")[0]
            if top == PACKAGE or (folder / f"{top}.py").exists() or (folder / top).is_dir():
                del sys.modules[name]


def _with_its_imports(file: Path, folder: Path) -> set[Path]:
    found, waiting = set(), [file]
    while waiting:
        found.add(file := waiting.pop())
        for node in ast.walk(ast.parse(file.read_bytes(), file)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in filter(None, [getattr(node, "module", None), *(alias.name for alias in node.names)]):
                    top = folder / name.partition(".")[0].replace("*", "_")
                    waiting += [one for one in [top.with_suffix(".py"), *top.rglob("*.py")] if one.is_file()]
        waiting = [one for one in waiting if one not in found]
    return found


def _tables_in(file: Path, folder: Path) -> Iterator[OwnTable]:
    try:
        declared = tables_in(import_module(f"{PACKAGE}.{file.stem}"))
        # Whichever line ends a checkout has.
        texts = [one.read_bytes().replace(b"\r\n", b"\n") for one in sorted(_with_its_imports(file, folder))]
    except (Exception, SystemExit) as error:
        place = place_of(error, folder) or f"{file}, line 1"
        raise SettingsError(f"tables: {place}: it cannot be imported: {one_line(error)}") from error
    for table in declared:
        line = inspect.unwrap(table.transform).__code__.co_firstlineno if table.transform else 1
        yield OwnTable(table, file, line, hashlib.sha256(b"\0".join(texts)).hexdigest()[:16])


def load(folder: Path) -> list[OwnTable]:
    """Tests, and the files that editors leave behind, are passed over."""
    if not folder.is_dir():
        raise SettingsError(f"tables: there is no folder {folder}")
    others = (".*", "~*", "test_*", "*_test.py", "conftest.py", "__init__.py")
    files = [file for file in sorted(folder.glob("*.[pP][yY]")) if not any(map(file.match, others))]
    if odd := [file for file in files if "." in file.stem or file.suffix != ".py"]:
        raise SettingsError(f"tables: {odd[0]}, line 1: rename it; Python imports only names with one dot, before py")
    with _lock, _importable(folder):
        return [table for file in files for table in _tables_in(file, folder)]
