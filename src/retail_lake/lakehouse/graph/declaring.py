"""Marking a function as a table, and finding the tables in modules."""

import inspect
import pkgutil
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.tables.declaration import Table

Transform = TypeVar("Transform", bound=Callable[..., DataFrame])


def table(*, key: str | Sequence[str], by: str | None = None, **declared: Any) -> Callable[[Transform], Transform]:
    """Marks a function as the table `gold/<its name>`, and leaves it as it is.

    Its arguments name the tables that it reads, and its docstring starts with what one row is. No two rows have the
    same `key`. With `by`, a column of its inputs and its result, a run works out only the values of it that changed.
    """
    columns = (key,) if isinstance(key, str) else tuple(key)
    if not columns or not all(isinstance(name, str) for name in columns) or not isinstance(by, str | None):
        raise TypeError('`key` takes a list of columns, as in key=["store", "date_key"], and `by` takes one column')

    def marked(function: Transform) -> Transform:
        arguments = inspect.signature(function).parameters.values()
        stated: dict[str, Any] = {
            "grain": " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split()),
            "reads": tuple(argument.name for argument in arguments if argument.default is argument.empty),
        }
        name = f"gold/{function.__name__}"
        vars(function)["table"] = Table(name, columns, by=by, transform=function, **stated | declared)
        return function

    return marked


def tables_in(module: ModuleType) -> list[Table]:
    """Those of the marked functions that it defines, and of its variables that are declarations."""
    own = [value for value in vars(module).values() if getattr(value, "__module__", None) == module.__name__]
    found = [*vars(module).values(), *(getattr(value, "table", None) for value in own)]
    return [value for value in found if isinstance(value, Table)]


@cache
def tables_of(package: str) -> tuple[Table, ...]:
    """Those of the layer that the package is named for, from all its modules, so a new table is one new file."""
    modules = pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
    found = {one.name: one for module in modules for one in tables_in(import_module(module.name))}
    return tuple(one for name, one in found.items() if name.startswith(f"{package.rpartition('.')[2]}/"))
