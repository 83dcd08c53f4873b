"""Where tables are kept, and their upkeep."""

from retail_lake.lakehouse.tables.store import Tables

__all__ = ["Tables"]
