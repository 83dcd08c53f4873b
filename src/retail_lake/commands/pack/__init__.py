"""The week's trading pack, as a workbook."""

from retail_lake.commands.pack.figures import pack_of
from retail_lake.commands.pack.sheets import workbook
from retail_lake.commands.pack.writing import report

__all__ = ["pack_of", "report", "workbook"]
