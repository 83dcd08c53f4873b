"""The public path of `FolderTables`."""

from retail_lake.lakehouse.tables.folder import FolderTables

__all__ = ["FolderTables"]
