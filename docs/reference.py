"""Writes columns.md from the tables' declarations. `make docs` runs it, and a test fails while the page is stale."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from retail_lake.bronze import tables as bronze
from retail_lake.config import load_settings
from retail_lake.config.kinds import OPTIONAL_KINDS
from retail_lake.graph.declared import as_rows_flow
from retail_lake.lakehouse.tables.declaration import Table
from retail_lake.state.closings import OF_CLOSINGS
from retail_lake.state.runs import RUNS

PAGE = Path(__file__).with_name("columns.md")
OPENING = """# Columns

`make docs` writes this page from the declaration beside each table's code. [Tables](tables.md) says what they share.
Types are as `sql` gives them. Each row of bronze ends in its own silver table, in `rejects` or in `duplicates`.
A lake has the tables of `stores`, `customers` and `stock` only if its settings have such a feed.
"""


def diagram(tables: Sequence[Table]) -> Iterator[str]:
    yield "```mermaid\nflowchart LR"
    layers = {layer: [table.bare_name for table in some] for layer, some in groupby(tables, lambda table: table.layer)}
    for layer, names in layers.items():
        yield f"  subgraph {layer}\n    {'; '.join(names)}\n  end"
    for table in tables:
        sources = "bronze" if [*table.reads] == layers["bronze"] else " & ".join(table.reads)
        if sources:
            yield f"  {sources} --> {table.bare_name}"
    yield "```"


def section(table: Table) -> Iterator[str]:
    yield f"\n## `{table.name}`\n\n{table.grain} Its key is {', '.join(f'`{name}`' for name in table.key)}.\n"
    yield "| Column | Type | |\n|---|---|---|"
    for name, column in table.columns.items():
        target = f" It refers to `{table.refers_to[name]}`." if name in table.refers_to else ""
        yield f"| `{name}` | {column.type} | {column.comment}{target} |"


def page() -> str:
    feeds = load_settings(feeds={kind: {"customer_namespace": "web"} for kind in OPTIONAL_KINDS}).feeds
    tables = as_rows_flow(feeds.values(), feeds)
    described = [bronze.table("<feed>"), *(table for table in tables if table.layer != "bronze"), RUNS, *OF_CLOSINGS]
    return "\n".join([OPENING, *diagram(tables), *(line for table in described for line in section(table)), ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
