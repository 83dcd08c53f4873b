"""Running KPIs over filtered facts."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from retail_lake.kpis.compose import parameters_for, statement
from retail_lake.kpis.filters import Filters

if TYPE_CHECKING:
    from datetime import date

    import pyarrow as pa

    from retail_lake.config import Settings
    from retail_lake.kpis.catalogue import Shape
    from retail_lake.lakehouse.readers.query import Reader
    from retail_lake.lakehouse.tables.declaration import Table
    from retail_lake.lakehouse.tables.store import Tables

# Parts that no filter changes, but for a category in `customer_history`.
# Each needs all of the history, so a server works them out once for each run.
SAME_FOR_ANY_FILTER = (
    "data_span",
    "customer_history",
    "product_costs",
    "fiscal_weeks",
    "store_spans",
    "store_weeks",
    "budget_reach",
)


@dataclass(frozen=True)
class Kpis:
    """Queries that may name any definition. Filters and other values are bound, and never become SQL."""

    reader: Reader
    settings: Settings
    shape: Shape
    filters: Filters = field(default_factory=Filters)
    held: frozenset[str] = frozenset()

    def where(self, filters: Filters) -> Kpis:
        if self.held - {*SAME_FOR_ANY_FILTER}:
            raise ValueError("What is held was worked out under other filters; choose the filters first.")
        return replace(self, filters=filters, held=self.held - {"customer_history"} if filters.category else self.held)

    def between(self, first_day: date | None, last_day: date | None) -> Kpis:
        """The same filters, over other days."""
        return self.where(replace(self.filters, first_day=first_day, last_day=last_day))

    def holding(self, *names: str) -> Kpis:
        """Work out these definitions once, in order, for the several queries that will use them."""
        kpis = self
        for name in names:
            reader = kpis.reader.holding(name, *kpis._bound(f"SELECT * FROM {name}", {}))
            kpis = replace(kpis, reader=reader, held=kpis.held | {name})
        return kpis

    def query(self, sql: str, **values: object) -> pa.Table:
        return self.reader.query(*self._bound(sql, values))

    def rows(self, sql: str, **values: object) -> list[dict[str, Any]]:
        return self.reader.rows(*self._bound(sql, values))

    def append_to(self, tables: Tables, table: Table, sql: str, **values: object) -> None:
        self.reader.append_to(tables, table, *self._bound(sql, values))

    def row(self, name: str) -> dict[str, Any]:
        """The only row of a definition."""
        [only] = self.rows(f"SELECT * FROM {name}")
        return only

    def _bound(self, sql: str, values: dict[str, object]) -> tuple[str, dict[str, object]]:
        composed = statement(sql, self.shape, self.held, self.filters.unused_lookups)
        known = parameters_for(self.settings, self.filters) | values
        return composed.sql, {name: known[name] for name in composed.parameters}
