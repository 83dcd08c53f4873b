"""What must hold of any sound lake, whatever its rows: unique keys, references that resolve, whole histories."""

from collections.abc import Iterator, Mapping

from retail_lake.audit.counts import accepted_lines
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.readers.table_files import identifier
from retail_lake.lakehouse.tables.declaration import Table, dotted

TWICE = "HAVING count(*) > 1"


def _faults(tables: Mapping[str, Table]) -> Iterator[tuple[str, str]]:
    """What is wrong, and the rows that show it."""
    outcomes = [*accepted_lines([table.name for table in tables.values()]), "silver.rejects", "silver.duplicates"]
    rows = " UNION ALL ".join(f"SELECT feed, source_row FROM {outcome}" for outcome in outcomes)
    yield "silver: bronze rows that occur twice", f"SELECT 1 FROM ({rows}) AS o GROUP BY feed, source_row {TWICE}"
    for table in (table for table in tables.values() if table.layer != "silver"):
        name, key = dotted(table.name), ", ".join(map(identifier, table.key))
        relation = ".".join(map(identifier, table.name.split("/")))
        yield f"{name}: keys that occur twice", f"SELECT 1 FROM {relation} GROUP BY {key} {TWICE}"
        for column, other in table.refers_to.items():
            ours, [theirs] = identifier(column), map(identifier, tables[other].key)
            yield (
                f"{name}: rows whose {column} is not in {other}",
                f"SELECT 1 FROM {relation} AS f LEFT JOIN {identifier(other)} AS d ON f.{ours} = d.{theirs} "
                f"WHERE d.{theirs} IS NULL",
            )
        yield from ((f"{name}: {fault}", sql) for fault, sql in table.never.items())


def broken_structure(reader: Reader, tables: Mapping[str, Table]) -> Iterator[str]:
    for fault, rows in _faults(tables):
        [found] = reader.rows(f"SELECT count(*) AS found FROM ({rows}) AS faulty")
        if found["found"]:
            yield f"{fault}: {found['found']:,}"
