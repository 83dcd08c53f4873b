"""The one rule: find a table's touched groups, work them out again from all their rows, and make the table match."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from retail_lake.lakehouse.merge import Merger, Part, Selection
from retail_lake.lakehouse.scratch import Found, Staged
from retail_lake.lakehouse.search import Search, Stored
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.tables.declaration import Table


@dataclass(frozen=True)
class Groups:
    """Some of a table's groups. With no arguments, all of them."""

    # Their rows in the table.
    held: Part | None = None
    # By input, the rows that they follow from. Any other input is read whole.
    inputs: Mapping[str, Part] = field(default_factory=dict)
    # Where those also give rows of other groups, this picks their own.
    their_own: Selection | None = None
    # Rows that are not worked out again, but only amended. `held` has them as they were.
    amended: DataFrame | None = None


@dataclass(frozen=True)
class Build:
    """One walk of a graph. Tables go by their bare names."""

    graph: Mapping[str, Table]
    merger: Merger
    steps: Steps
    # The versions that the tables are to be brought on from. One that has none is made whole.
    published: Mapping[str, int]
    # For the tables that know them: every row that their touched groups have ever had.
    touched: dict[str, Staged] = field(default_factory=dict)
    updated: set[str] = field(default_factory=set)

    def read(self, name: str) -> DataFrame:
        return self.merger.tables.read(self.graph[name].name)

    @property
    def search(self) -> Search:
        return self.merger.search

    def stored(self, name: str) -> Stored:
        return Stored(self.graph[name].name)

    def ask(self, sql: str, *over: str) -> list[dict[str, Any]]:
        """A small question."""
        return self.search.rows(sql, **{name: self.stored(name) for name in over})

    def stage(self, rows: DataFrame | Found) -> Staged:
        return self.merger.scratch.stage(rows)

    def worked_out(self, table: Table, groups: Groups, **given: DataFrame) -> DataFrame:
        """`given` stand in for inputs that are not stored."""

        def rows_in(name: str) -> DataFrame:
            if isinstance(part := groups.inputs.get(name), Found):
                return part.rows
            whole = given[name] if name in given else self.read(name)
            return part(whole) if part else whole

        assert table.transform, f"{table.name} has no transform"
        rows = table.transform(**{name: rows_in(name) for name in table.reads})
        rows = groups.their_own(rows) if groups.their_own else rows
        if groups.amended is None:
            return rows
        return rows.unionByName(groups.amended, allowMissingColumns=True).select(*map(quoted, rows.columns))

    def update(self, table: Table) -> None:
        """For a table that says how it is `touched`."""
        if table.name not in self.published or not {*self.touched, *self.updated}.isdisjoint(table.reads):
            self.steps.run(table.name, lambda: self._update(table))

    def _update(self, table: Table) -> None:
        groups = table.touched(self) if table.touched and table.name in self.published else Groups()
        if groups:
            self.merger.match(table, self.worked_out(table, groups), groups.held)
            self.updated.add(table.bare_name)
