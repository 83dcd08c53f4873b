"""Making part of a table match what it should hold, with one MERGE."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from retail_lake.lakehouse.frames.ranges import Ranges
from retail_lake.lakehouse.scratch import Scratch
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.lakehouse.tables.store import Tables

# Picks some of a table's rows.
Selection = Callable[[DataFrame], DataFrame]
# The name by which programs that use `mirror` know it.
Target = Table


def differences(wanted: DataFrame, held: DataFrame, table: Table) -> DataFrame:
    """The rows of `wanted` that are new or changed, and the keys that only `held` has, told apart by `_change`.

    `_position` is the row's `ordered_by` as it is held now, so a corrected date is still found where it was.
    """
    values = [column for column in wanted.columns if column not in table.key]
    old = held.selectExpr(
        *map(quoted, table.key), *[f"{quoted(c)} AS _old{i}" for i, c in enumerate(values)], "true AS _is_held"
    )
    is_same = " AND ".join(f"({quoted(column)} <=> _old{i})" for i, column in enumerate(values)) or "true"
    change = (
        "CASE WHEN _is_held IS NULL THEN 'insert' WHEN _is_wanted IS NULL THEN 'delete' "
        f"WHEN NOT ({is_same}) THEN 'update' END AS _change"
    )
    position = table.ordered_by or "0"
    if table.ordered_by in values:
        position = f"coalesce(_old{values.index(position)}, {position})"
    return (
        wanted.withColumn("_is_wanted", F.lit(True))
        .join(old, list(table.key), "full_outer")
        .selectExpr(*map(quoted, wanted.columns), change, f"{position} AS _position")
        .where("_change IS NOT NULL")
    )


def _lacking(wanted: DataFrame, held: DataFrame) -> list[str]:
    present = {column.lower() for column in held.columns}
    return [column for column in wanted.columns if column.lower() not in present]


@dataclass(frozen=True)
class Merger:
    tables: Tables
    scratch: Scratch

    def match(self, table: Table, wanted: DataFrame, part: Selection | None) -> None:
        """Make `part` of the table (all of it, if None) equal `wanted`. Nothing is committed if it already does.

        `part` must pick every row whose key is in `wanted`.
        """
        if part is None:
            self.tables.write(table, wanted, "overwrite")
            return
        changes = self.scratch.stage(differences(wanted, part(self._with_columns_of(wanted, table)), table))
        kinds = changes.distinct("_change")
        columns = [quoted(column) for column in wanted.columns]
        assignments = ", ".join(f"{column} = s.{column}" for column in columns)
        values = ", ".join(f"s.{column}" for column in columns)
        clauses = {
            "delete": "WHEN MATCHED AND s._change = 'delete' THEN DELETE",
            "update": f"WHEN MATCHED THEN UPDATE SET {assignments}",
            "insert": f"WHEN NOT MATCHED THEN INSERT ({', '.join(columns)}) VALUES ({values})",
        }
        if kinds:
            bound = Ranges.covering(changes.batches("_position"))
            actions = [clause for kind, clause in clauses.items() if kind in kinds]
            self._merge(table, changes.rows, table.key, bound, actions)

    def update(self, table: Table, changes: DataFrame, on: Sequence[str]) -> None:
        """Set the other columns of `changes` in every row that equals one of its rows in the columns `on`."""
        staged = self.scratch.stage(changes)
        if staged.count:
            assignments = ", ".join(f"{quoted(c)} = s.{quoted(c)}" for c in changes.columns if c not in on)
            order = table.ordered_by
            bound = Ranges.covering(staged.batches(order)) if order and order in on else None
            self._merge(table, staged.rows, on, bound, [f"WHEN MATCHED THEN UPDATE SET {assignments}"])

    def _with_columns_of(self, wanted: DataFrame, table: Table) -> DataFrame:
        """The table, given any columns that it lacks. Serverless allows no schema change within a MERGE."""
        held = self.tables.read(table.name)
        if not (lacking := _lacking(wanted, held)):
            return held
        self.tables.add_columns(table.name, [wanted.schema[column] for column in lacking])
        return self.tables.read(table.name)

    def _merge(
        self, table: Table, source: DataFrame, on: Sequence[str], bound: Ranges | None, actions: Sequence[str]
    ) -> None:
        conditions = [f"t.{quoted(column)} = s.{quoted(column)}" for column in on]
        if bound and table.ordered_by:
            conditions.append(bound.sql(f"t.{table.ordered_by}"))
        view = f"changes_{uuid.uuid4().hex}"
        source.createOrReplaceTempView(view)
        try:
            self.tables.spark.sql(
                f"MERGE INTO {self.tables.sql_name(table.name)} AS t USING {view} AS s "
                f"ON {' AND '.join(conditions)} {' '.join(actions)}"
            )
        finally:
            self.tables.spark.catalog.dropTempView(view)


@dataclass(frozen=True)
class Comparer(Merger):
    """Stands in for a Merger, and lists what it would have changed."""

    problems: list[str] = field(default_factory=list)

    def match(self, table: Table, wanted: DataFrame, part: Selection | None) -> None:
        held = self.tables.read(table.name)
        if lacking := _lacking(wanted, held):
            self.problems.append(f"{table.name}: columns that are missing: {', '.join(lacking)}")
            return
        meanings = {"insert": "are missing", "update": "have other values", "delete": "should not be there"}
        key = F.concat_ws(" ", *[F.col(column).cast("string") for column in table.key])
        found = differences(wanted, part(held) if part else held, table).groupBy("_change")
        for change, rows, example in found.agg(F.count("*"), F.min(key)).collect():
            such_as = f"such as {', '.join(table.key)} = {example}"
            self.problems.append(f"{table.name}: rows that {meanings[change]}: {rows:,}, {such_as}")
