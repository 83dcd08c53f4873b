"""The public path of `CatalogTables`."""

from retail_lake.lakehouse.tables.catalog import CatalogTables

__all__ = ["CatalogTables"]
