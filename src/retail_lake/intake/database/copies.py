"""Comparing a table with the copy of it that was last delivered. DuckDB does it on disk, in bounded memory."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa

from retail_lake.intake import limits
from retail_lake.intake.database.fetching import EXTRA
from retail_lake.intake.database.table import Identity

# Whether a row of the copy has left the table. No column's name can clash with it.
GONE = "-gone"
_GONE = f'"{GONE}"'


def _text(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def _likeness(column: str) -> str:
    """The same for keys that differ only in how they are written."""
    return rf"upper(regexp_replace({column}, '[.,]00?\s*$|[^\pL\pN]', '', 'g'))"


class Comparison(ExitStack):
    """Of `fetched` and `before`, which are files in `folder`. Columns go by their place, since names are any text."""

    def __init__(self, folder: Path, columns: Sequence[str], identity: Identity, *, keeps_last_values: bool) -> None:
        import duckdb

        super().__init__()
        self.fetched, self.before, self._folder = folder / "fetched.parquet", folder / "before.parquet", folder
        self._columns = {name: f"c{place}" for place, name in enumerate(columns)}
        self._all = ", ".join(self._columns.values())
        self._key = ", ".join(self._columns[name] for name in identity.key)
        self._group = f"concat_ws('|', {', '.join(_likeness(self._columns[name]) for name in identity.together)})"
        self._last_values = ", ".join(
            ours if keeps_last_values or name in identity.key else f"'' AS {ours}"
            for name, ours in self._columns.items()
        )
        settings = {"memory_limit": limits.COMPARING_MEMORY, "threads": "2", "temp_directory": str(folder / "spill")}
        self._database = self.enter_context(duckdb.connect(str(folder / "work.duckdb"), config=dict(settings)))

    def _run(self, sql: str) -> None:
        self._database.execute(sql)

    def _count(self, rows: str) -> int:
        [(count,)] = self._database.execute(f"SELECT count(*) FROM ({rows})").fetchall()
        return int(count)

    def _view(self, name: str, file: Path, held: Sequence[str], *, composing: bool = False) -> None:
        """A column that the file lacks is blank."""
        places = {column: f"p{place}" for place, column in enumerate(held)}

        def value(column: str) -> str:
            found = places.get(column, "''")
            return f"nfc_normalize({found})" if composing and not column.startswith(EXTRA) else found

        listed = ", ".join(f"{value(column)} AS {ours}" for column, ours in self._columns.items())
        rows = f"read_parquet({_text(file)}) AS held({', '.join(places.values())})"
        self._run(
            f"CREATE OR REPLACE VIEW {name} AS SELECT {listed}, {places.get(GONE, 'false')} AS {_GONE} FROM {rows}"
        )

    def start_from(self, held: Sequence[str]) -> None:
        """`held` are the columns of `before`; none if there is no copy yet."""
        if held:
            # An earlier release delivered text as it was written. Such a row has changed, but its key has not gone.
            self._view("as_delivered", self.before, held)
            self._view("before", self.before, held, composing=True)
        else:
            blanks = ", ".join(f"'' AS {ours}" for ours in self._columns.values())
            self._run(f"CREATE VIEW before AS SELECT {blanks}, false AS {_GONE} WHERE false")

    def take(self, *, is_whole: bool) -> int:
        """Works out the table as it is now, and counts its rows. Unless it `is_whole`, `fetched` amends `before`."""
        self._view("fetched", self.fetched, [*self._columns])
        absent = f"FROM before ANTI JOIN fetched USING ({self._key})"
        others = f"SELECT {self._last_values}, true {absent}" if is_whole else f"SELECT * {absent}"
        self._run(f"CREATE OR REPLACE VIEW now AS FROM fetched UNION ALL {others}")
        return self._count(f"FROM now WHERE NOT {_GONE}")

    def rows_before(self) -> int:
        return self._count(f"FROM before WHERE NOT {_GONE}")

    def has_changed(self, *, is_whole: bool) -> bool:
        """Finds the groups that have."""
        old, new = ("as_delivered", "now") if is_whole else (f"before SEMI JOIN fetched USING ({self._key})", "fetched")
        self._run(f"""CREATE TABLE changed AS SELECT DISTINCT {self._group} AS likeness FROM (
            SELECT * EXCLUDE (sign) FROM (SELECT *, 1 AS sign FROM {new} UNION ALL SELECT *, -1 FROM {old})
            GROUP BY ALL HAVING sum(sign) != 0)""")
        return self._count("FROM changed") > 0

    def save(self, notes: str) -> Path:
        """Rows that have gone come first, so that one which is still there wins if its key only looks different."""
        self._run(
            f"COPY (FROM now ORDER BY {_GONE} DESC, {self._all}) TO {_text(file := self._folder / 'now.parquet')} "
            f"(KV_METADATA {{notes: {_text(notes)}}})"
        )
        return file

    def rows(self, *, only_changed: bool) -> Iterator[pa.RecordBatch]:
        """Of what was saved: its columns, whether the row has gone, and its place from 1."""
        saved = f"read_parquet({_text(self._folder / 'now.parquet')}, file_row_number = true)"
        rows = f"SELECT {self._all}, {_GONE}, file_row_number + 1 AS place FROM {saved}"
        changed = f" WHERE {self._group} IN (FROM changed) ORDER BY place" if only_changed else ""
        yield from self._database.sql(rows + changed).arrow(limits.SHEET_BLOCK_ROWS)
