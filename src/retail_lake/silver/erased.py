"""Erased customers' rows are judged with their stand-ins, which keeps each one's outcome. Then they are nobody's."""

from collections.abc import Sequence

from retail_lake.intake.source import ERASED
from retail_lake.lakehouse.spark import Column, DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver.records import SilverTable

# An entry of a list keeps its stand-in for an id, which is what names its group.
_THEIRS = {
    "sales": ("customer_id", "customer_source", "person_key"),
    "customers": ("customer_source", "person_key", "city", "country"),
}


def _is_erased(column: str) -> Column:
    return F.expr(f"coalesce(contains({quoted(column)}, '{ERASED}'), false)")


def as_nobodys(accepted: DataFrame, table: SilverTable, extras: Sequence[str]) -> DataFrame:
    theirs = _THEIRS.get(table.bare_name, ())
    is_theirs = _is_erased("customer_id") if theirs else F.lit(False)
    goes = dict.fromkeys(theirs, is_theirs) | {name: is_theirs | _is_erased(name) for name in extras}
    columns = {name: F.col(quoted(name)) for name in accepted.columns}
    return accepted.select(*[F.when(~goes[name], c).alias(name) if name in goes else c for name, c in columns.items()])
