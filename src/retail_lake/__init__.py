"""A PySpark and Delta lakehouse for retailers. The names here are its public Python interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from retail_lake.lakehouse.errors import LakeError, SettingsError

if TYPE_CHECKING:
    from retail_lake.commands.erasure import erase
    from retail_lake.commands.finance import close, reconcile
    from retail_lake.commands.inspection import inspect
    from retail_lake.commands.pack import report
    from retail_lake.commands.reading import sql, status
    from retail_lake.commands.rejects import rejects
    from retail_lake.commands.repair import rebuild, reload, replay, withdraw
    from retail_lake.commands.upkeep import check, maintain
    from retail_lake.commands.workspace import set_up
    from retail_lake.config import Settings, load_settings
    from retail_lake.lakehouse.graph.declaring import table
    from retail_lake.pipeline import run

__all__ = [
    "LakeError",
    "Settings",
    "SettingsError",
    "check",
    "close",
    "erase",
    "inspect",
    "load_settings",
    "maintain",
    "rebuild",
    "reconcile",
    "rejects",
    "reload",
    "replay",
    "report",
    "run",
    "set_up",
    "sql",
    "status",
    "table",
    "withdraw",
]

# Loaded when first used, so that importing `retail_lake.intake` brings in nothing of retail.
_MODULES = {
    "config": ("Settings", "load_settings"),
    "pipeline": ("run",),
    "lakehouse.graph.declaring": ("table",),
    "commands.rejects": ("rejects",),
    "commands.erasure": ("erase",),
    "commands.finance": ("close", "reconcile"),
    "commands.inspection": ("inspect",),
    "commands.pack": ("report",),
    "commands.reading": ("sql", "status"),
    "commands.repair": ("rebuild", "reload", "replay", "withdraw"),
    "commands.upkeep": ("check", "maintain"),
    "commands.workspace": ("set_up",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
