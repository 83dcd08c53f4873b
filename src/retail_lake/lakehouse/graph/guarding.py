"""Updating a table whose function nobody has tested for us: its result is checked before any of it is written."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from retail_lake.lakehouse.errors import LakeError, is_failure, one_line
from retail_lake.lakehouse.frames.joins import union
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.changes import changed_groups, has_column
from retail_lake.lakehouse.graph.loading import OwnTable, place_of
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.lakehouse.tables.declaration import Table

KEYS_SHOWN = 5
# Maps cannot be compared, and the others need more than Delta's first reader version, or cannot be stored at all.
_UNFIT_TYPE = re.compile(r"(?:^|[<:,])(map|void|variant|interval|timestamp_ntz)\b(?!:)")


class OwnTableFailed(LakeError):
    """The fault is in a user's function, and in no file that landed."""


@contextmanager
def _naming(own: OwnTable) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if not is_failure(error):
            raise
        place = place_of(error, own.file.parent) or f"{own.file}, line {own.line}"
        said = f"The table `{own.table.bare_name}` failed, so nothing was published: {place}: {one_line(error)}"
        raise OwnTableFailed(said) from error


def _require_columns(rows: DataFrame, table: Table) -> None:
    if not hasattr(rows, "sparkSession"):
        raise LakeError(f"it must return a Spark DataFrame, and returned {type(rows).__name__}.")
    names = [name.lower() for name in rows.columns]
    for name, kind in rows.dtypes:
        if re.search(r"[ ,;{}()\n\t=]", name) or names.count(name.lower()) > 1:
            raise LakeError(f"its column `{name}` needs a plain name that no other has; give it one with `alias`.")
        if unfit := _UNFIT_TYPE.search(kind):
            raise LakeError(f"its column `{name}` has the type {unfit[1]}, which is not stored; cast it to another.")
    for name in filter(None, [*table.key, table.by]):
        if name not in rows.columns:
            raise LakeError(f"`key` or `by` names `{name}`, but its columns are {', '.join(rows.columns)}.")


def _require_sound_keys(build: Build, table: Table, rows: DataFrame, groups: Groups) -> None:
    """Among the new rows, and those of the other groups that they will stand beside."""
    key, counted = [*map(quoted, table.key)], [(rows, 1)]
    if groups.their_own:
        held = build.read(table.bare_name)
        counted += [(held, 1), (groups.their_own(held), -1)]
    keys = union([some.select(*key, F.lit(sign).alias("_rows")) for some, sign in counted])
    is_null = " OR ".join(f"{column} IS NULL" for column in key)
    faulty = keys.groupBy(*key).agg(F.sum("_rows").alias("_rows")).where(f"_rows > 1 OR _rows > 0 AND ({is_null})")
    texts = {f"_key{place}": F.col(column).cast("string") for place, column in enumerate(key)}
    if found := faulty.withColumns(texts).select(*texts, "_rows").orderBy(*texts).limit(KEYS_SHOWN).collect():
        shown = [f"({', '.join('null' if one is None else one for one in row[:-1])}) on {row[-1]:,}" for row in found]
        hint = f", and each key must belong to one value of `{table.by}`" if table.by else ""
        raise LakeError(
            f"its key ({', '.join(table.key)}) is null or repeated. Some keys, and how many rows each is on: "
            f"{'; '.join(shown)}. Each row needs a key of its own{hint}."
        )


def _update(build: Build, table: Table, given: dict[str, DataFrame]) -> None:
    if not (groups := changed_groups(build, table)):
        return
    if table.by and not any(has_column(given.get(name) or build.read(name), table.by) for name in table.reads):
        raise LakeError(f"`by` names `{table.by}`, which none of the tables that it reads has.")
    rows = build.worked_out(table, groups, **given)
    _require_columns(rows, table)
    if groups.held and rows.dtypes != build.read(table.bare_name).dtypes:  # A pivot's columns follow its rows.
        groups = Groups()
        _require_columns(rows := build.worked_out(table, groups, **given), table)
    rows = build.stage(rows).rows
    _require_sound_keys(build, table, rows, groups)
    build.merger.match(table, rows, groups.held)


def update_own(build: Build, own: OwnTable, given: dict[str, DataFrame]) -> None:
    """`given` stand in for inputs that are not stored."""
    with _naming(own):
        build.steps.run(own.table.name, lambda: _update(build, own.table, given))
