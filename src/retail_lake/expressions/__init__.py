"""Users' SQL expressions over a file's columns, made into Spark SQL that cannot fail a run.

Only what is listed here is accepted, so that both engines give one answer. Where an engine would raise an error,
an expression instead says that it `fails` on that row.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from retail_lake.expressions.terms import Step, Type, input_name, joined_key

__all__ = ["Expression", "Step", "Type", "compiled", "input_name", "joined_key"]


# Each column's name and type.
Types = tuple[tuple[str, Type], ...]


@dataclass(frozen=True)
class Expression:
    sql: str
    fails: str | None
    # The columns as they were spelt, by match key or `joined_key`. `sql` finds each under its `input_name`.
    inputs: dict[str, str]
    # The columns to add first, by name.
    steps: dict[str, Step]

    @property
    def has_sum(self) -> bool:
        return any(step.kind == "sum" for step in self.steps.values())


@lru_cache(maxsize=256)
def compiled(written: str, gives: Literal["value", "condition"], types: Types | None = None) -> Expression:
    """Raises ValueError, with what is wrong. With no `types`, any name is a column of text."""
    # Imported here so that settings with no expression do not pay for loading sqlglot.
    from retail_lake.expressions.compiler import Compiler

    compiler = Compiler(None if types is None else dict(types))
    term = compiler.parse(written)
    term = compiler.as_written(term) if gives == "value" else compiler.as_kind(term, "condition")
    return Expression(term.sql, term.fails, compiler.inputs, compiler.steps)
