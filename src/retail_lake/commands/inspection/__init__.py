"""How a file would be read, and the settings that it needs. It suggests, and changes nothing."""

from retail_lake.commands.inspection.examining import Inspection, OfATable
from retail_lake.commands.inspection.report import inspect

__all__ = ["Inspection", "OfATable", "inspect"]
