"""All that is said about a table, said once. The runner, the audit, a catalog and the docs read it from here."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

    from retail_lake.lakehouse.graph.building import Build, Groups


@dataclass(frozen=True)
class Field:
    # As `sql` gives it.
    type: str
    comment: str
    # Whether it tells of a person.
    is_personal: bool = False


Text, Flag, Date, Timestamp = (partial(Field, name) for name in ("VARCHAR", "BOOLEAN", "DATE", "TIMESTAMP"))
Int, Long, Number = (partial(Field, name) for name in ("INTEGER", "BIGINT", "DECIMAL(18,4)"))
Personal = partial(Field, "VARCHAR", is_personal=True)


def bare_name(name: str) -> str:
    """What a query, or a transform's argument, calls the table `layer/table`."""
    layer, table = name.split("/")
    return f"bronze_{table}" if layer == "bronze" else table


def dotted(name: str) -> str:
    """Its full name in a query."""
    return name.replace("/", ".")


@dataclass(frozen=True)
class Table:
    # As `layer/table`.
    name: str
    # Never null.
    key: tuple[str, ...] = ()
    # A column by which the rows lie roughly in order in their files.
    ordered_by: str | None = None
    partition_by: tuple[str, ...] = ()
    # Other columns that follow that order, and that readers filter on.
    in_step: tuple[str, ...] = ()
    _: KW_ONLY
    # For liquid clustering, in a catalog.
    cluster_by: tuple[str, ...] = ()
    # What one row is.
    grain: str = ""
    # Those that it always has.
    columns: Mapping[str, Field] = field(default_factory=dict, hash=False)
    # By column, the table whose key it holds.
    refers_to: Mapping[str, str] = field(default_factory=dict, hash=False)
    # The table that has a row for each of this one's, and by name SQL whose sum must be the same in both.
    restates: str | None = None
    sums: Mapping[str, str] = field(default_factory=dict, hash=False)
    # By what would be wrong, a query for the rows that show it.
    never: Mapping[str, str] = field(default_factory=dict, hash=False)
    # The bare names of its inputs, and the function of them that gives its rows.
    reads: tuple[str, ...] = ()
    transform: Callable[..., DataFrame] | None = None
    # Inputs that a lake may lack, each with the columns that the table has only with it.
    may_read: Mapping[str, Mapping[str, Field]] = field(default_factory=dict, hash=False)
    # The input whose undeclared columns it has too, if that is not the one that it restates.
    passes_on: str | None = None
    # The column that names a group. A group's rows follow from that group's rows in the inputs.
    by: str | None = None
    # Where a run knows better than a comparison of versions: which groups it touched, if any.
    touched: Callable[[Build], Groups | None] | None = None

    @property
    def layer(self) -> str:
        return self.name.split("/")[0]

    @property
    def bare_name(self) -> str:
        return bare_name(self.name)

    @property
    def statistics(self) -> list[str]:
        columns = (self.ordered_by, *self.in_step) if self.ordered_by else self.key
        return [column for column in columns if column not in self.partition_by]

    def reading(self, names: Collection[str]) -> Table:
        """As it is in a lake that has these tables."""
        more = [name for name in self.may_read if name in names]
        columns = {**self.columns, **{name: column for one in more for name, column in self.may_read[one].items()}}
        refers_to = {name: other for name, other in self.refers_to.items() if name in columns}
        return replace(self, reads=(*self.reads, *more), may_read={}, columns=columns, refers_to=refers_to)

    def fields(self, *names: str) -> dict[str, Field]:
        """For a table that passes these columns on as they are."""
        return {name: self.columns[name] for name in names}
