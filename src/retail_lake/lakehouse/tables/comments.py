"""What a catalog shows about schemas, tables and columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Comments:
    # By layer.
    schemas: Mapping[str, str] = field(default_factory=dict)
    # By `layer/table`, or `layer/*` for any other table of the layer.
    tables: Mapping[str, str] = field(default_factory=dict)
    # By `layer/table.column`, or by the column's name wherever it is, or `layer/*` for any other in the layer.
    columns: Mapping[str, str] = field(default_factory=dict)

    def of_table(self, name: str) -> str | None:
        return self.tables.get(name) or self.tables.get(_others(name))

    def of_column(self, table: str, column: str) -> str | None:
        keys = (f"{table}.{column}", column, _others(table))
        return next((self.columns[key] for key in keys if key in self.columns), None)


def _others(name: str) -> str:
    return f"{name.split('/')[0]}/*"
