"""Making part of a table match what it should hold, in one commit: an append if rows are only new, else a MERGE."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from retail_lake.lakehouse import small_commits
from retail_lake.lakehouse.differences import differences, lacking, staged_differences
from retail_lake.lakehouse.frames.ranges import DELTALAKES_TIME, Ranges
from retail_lake.lakehouse.lock import require_lease
from retail_lake.lakehouse.scratch import Found, Scratch, Staged
from retail_lake.lakehouse.search import Search
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.store import MAX_ROWS_PER_FILE, Tables

# Picks some of a table's rows.
Selection = Callable[[DataFrame], DataFrame]
# Some of a table's rows, or how to pick them.
Part = Found | Selection
# The name by which programs that use `mirror` know it.
Target = Table


def frame_of(rows: DataFrame | Found) -> DataFrame:
    return rows.rows if isinstance(rows, Found) else rows


def _matching(table: Table, bound: Ranges, time_type: str = "TIMESTAMP") -> str:
    same = [f"t.{quoted(column)} = s.{quoted(column)}" for column in table.key]
    return " AND ".join([*same, bound.sql(f"t.{table.ordered_by}", time_type)] if table.ordered_by else same)


@dataclass(frozen=True)
class Merger:
    tables: Tables
    scratch: Scratch

    @cached_property
    def search(self) -> Search:
        return Search(self.tables, self.scratch)

    def match(self, table: Table, wanted: DataFrame | Found, part: Part | None) -> None:
        """Make `part` of the table (all of it, if None) equal `wanted`. Nothing is committed if it already does.

        `part` must have every row whose key is in `wanted`.
        """
        require_lease(self.tables.files)
        if part is None:
            self.tables.write(table, frame_of(wanted), "overwrite")
            return
        changes = self._changes(table, wanted, part)
        require_lease(self.tables.files)
        columns = [column for column in changes.columns if column not in ("_change", "_position")]
        if (kinds := changes.distinct("_change")) == {"insert"}:
            self._append(table, changes, columns)
        elif kinds:
            self._merge(table, changes, columns, kinds)

    def _changes(self, table: Table, wanted: DataFrame | Found, part: Part) -> Staged:
        """The table is given any columns that it lacks. Serverless allows no schema change within a MERGE."""
        if isinstance(part, Staged) and self.search.at_hand:
            staged = self.scratch.stage(wanted)
            if absent := lacking(staged.columns, part.columns):
                self.tables.add_columns(table.name, [staged.rows.schema[column] for column in absent])
            return staged_differences(self.search, staged, part, table)
        rows, held = frame_of(wanted), part(self.tables.read(table.name)) if callable(part) else part.rows
        if new := [rows.schema[column] for column in lacking(rows.columns, held.columns)]:
            held = held.withColumns({field.name: F.lit(None).cast(field.dataType) for field in new})
        changes = self.scratch.stage(differences(rows, held, table))
        if new:  # Only now, since Spark Connect looks up a query's columns each time that it is used.
            self.tables.add_columns(table.name, new)
        return changes

    def _append(self, table: Table, changes: Staged, columns: list[str]) -> None:
        if (near := self.search.at_hand) and changes.count <= MAX_ROWS_PER_FILE:
            small_commits.append(near, table, changes, columns)
            return
        types = {field.name.lower(): field.dataType for field in self.tables.read(table.name).schema}
        as_held = [F.col(quoted(name)).cast(types[name.lower()]).alias(name) for name in columns]
        self.tables.write(table, changes.rows.select(*as_held), "append")

    def _merge(self, table: Table, changes: Staged, columns: list[str], kinds: set[object]) -> None:
        bound = Ranges.covering(changes.batches("_position"))
        if (near := self.search.at_hand) and (held := small_commits.ready_to_merge(near, table, changes, bound)):
            small_commits.merge(near, held, table, changes, columns, _matching(table, bound, DELTALAKES_TIME))
            return
        assignments = ", ".join(f"{column} = s.{column}" for column in map(quoted, columns))
        values = ", ".join(f"s.{column}" for column in map(quoted, columns))
        clauses = {
            "delete": "WHEN MATCHED AND s._change = 'delete' THEN DELETE",
            "update": f"WHEN MATCHED THEN UPDATE SET {assignments}",
            "insert": f"WHEN NOT MATCHED THEN INSERT ({', '.join(map(quoted, columns))}) VALUES ({values})",
        }
        self.tables.spark.sql(
            f"MERGE INTO {self.tables.sql_name(table.name)} AS t USING {self.scratch.view(changes.rows)} AS s "
            f"ON {_matching(table, bound)} {' '.join(sql for kind, sql in clauses.items() if kind in kinds)}"
        )


@dataclass(frozen=True)
class Comparer(Merger):
    """Stands in for a Merger, and lists what it would have changed."""

    problems: list[str] = field(default_factory=list)

    def match(self, table: Table, wanted: DataFrame | Found, part: Part | None) -> None:
        """Of whole tables."""
        rows, held = frame_of(wanted), self.tables.read(table.name)
        if absent := lacking(rows.columns, held.columns):
            self.problems.append(f"{table.name}: columns that are missing: {', '.join(absent)}")
            return
        meanings = {"insert": "are missing", "update": "have other values", "delete": "should not be there"}
        key = F.concat_ws(" ", *[F.col(column).cast("string") for column in table.key])
        found = differences(rows, held, table).groupBy("_change")
        for change, rows, example in found.agg(F.count("*"), F.min(key)).collect():
            such_as = f"such as {', '.join(table.key)} = {example}"
            self.problems.append(f"{table.name}: rows that {meanings[change]}: {rows:,}, {such_as}")
