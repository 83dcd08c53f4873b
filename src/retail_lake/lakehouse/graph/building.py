"""The one rule: find a table's touched groups, work them out again from all their rows, and make the table match."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from retail_lake.lakehouse.merge import Merger, Selection
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.tables.declaration import Table


@dataclass(frozen=True)
class Groups:
    """Some of a table's groups. With no arguments, all of them."""

    # Picks their rows from the table.
    held: Selection | None = None
    # By input, picks the rows that they follow from. Any other input is read whole.
    inputs: Mapping[str, Selection] = field(default_factory=dict)
    # Whether those rows also give some of other groups, which are then left out.
    give_others: bool = False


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

    def ask(self, sql: str, *over: str) -> list[dict[str, Any]]:
        """A small question. Over a folder it costs no Spark job."""
        tables = self.merger.tables
        return reader_for(tables, tables.versions(self.graph[name].name for name in over)).rows(sql)

    def stage(self, rows: DataFrame) -> Staged:
        return self.merger.scratch.stage(rows)

    def worked_out(self, table: Table, groups: Groups, **given: DataFrame) -> DataFrame:
        """`given` stand in for inputs that are not stored."""
        inputs = {name: given[name] if name in given else self.read(name) for name in table.reads}
        inputs |= {name: pick(inputs[name]) for name, pick in groups.inputs.items()}
        assert table.transform, f"{table.name} has no transform"
        rows = table.transform(**inputs)
        return groups.held(rows) if groups.held and groups.give_others else rows

    def update(self, table: Table) -> None:
        """For a table that says how it is `touched`."""
        if table.name not in self.published or not {*self.touched, *self.updated}.isdisjoint(table.reads):
            self.steps.run(table.name, lambda: self._update(table))

    def _update(self, table: Table) -> None:
        groups = table.touched(self) if table.touched and table.name in self.published else Groups()
        if groups:
            self.merger.match(table, self.worked_out(table, groups), groups.held)
            if groups.held and table.afterwards:
                table.afterwards(self, table)
            self.updated.add(table.bare_name)
