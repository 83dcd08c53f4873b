"""The rows in which a table differs from what it should hold."""

from collections.abc import Callable, Sequence

from retail_lake.lakehouse.readers.table_files import identifier
from retail_lake.lakehouse.scratch import Staged
from retail_lake.lakehouse.search import Search
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Table


def _verdict(table: Table, values: Sequence[str], quote: Callable[[str], str]) -> list[str]:
    """In the SQL that Spark and DuckDB share, over the wanted rows joined to the held ones."""
    same = [f"({quote(column)} IS NOT DISTINCT FROM _old{i})" for i, column in enumerate(values)]
    change = (
        "CASE WHEN _is_held IS NULL THEN 'insert' WHEN _is_wanted IS NULL THEN 'delete' "
        f"WHEN NOT ({' AND '.join(same) or 'true'}) THEN 'update' END AS _change"
    )
    position = table.ordered_by or "0"
    if table.ordered_by in values:
        position = f"coalesce(_old{values.index(position)}, {position})"
    return [change, f"{position} AS _position"]


def differences(wanted: DataFrame, held: DataFrame, table: Table) -> DataFrame:
    """The rows of `wanted` that are new or changed, and the keys that only `held` has, told apart by `_change`.

    `_position` is the row's `ordered_by` as it is held now, so a corrected date is still found where it was.
    """
    values = [column for column in wanted.columns if column not in table.key]
    old = held.selectExpr(
        *map(quoted, table.key), *[f"{quoted(c)} AS _old{i}" for i, c in enumerate(values)], "true AS _is_held"
    )
    return (
        wanted.withColumn("_is_wanted", F.lit(True))
        .join(old, list(table.key), "full_outer")
        .selectExpr(*map(quoted, wanted.columns), *_verdict(table, values, quoted))
        .where("_change IS NOT NULL")
    )


def staged_differences(search: Search, wanted: Staged, held: Staged, table: Table) -> Staged:
    """The same of rows that are staged."""
    values, key = [column for column in wanted.columns if column not in table.key], map(identifier, table.key)
    absent, on = lacking(wanted.columns, held.columns), ", ".join(key)
    old = [f"{'NULL' if c in absent else identifier(c)} AS _old{i}" for i, c in enumerate(values)]
    compared = f"""
        SELECT {", ".join([*map(identifier, wanted.columns), *_verdict(table, values, identifier)])}
        FROM (SELECT *, true AS _is_wanted FROM wanted) AS w
        FULL JOIN (SELECT {", ".join([on, *old])}, true AS _is_held FROM held) AS h USING ({on})"""
    changed = f"SELECT * FROM ({compared}) AS c WHERE _change IS NOT NULL ORDER BY _position"
    return search.stage(changed, wanted=wanted, held=held)


def lacking(wanted: Sequence[str], held: Sequence[str]) -> list[str]:
    present = {column.lower() for column in held}
    return [column for column in wanted if column.lower() not in present]
