"""Looking rows up in bronze as it is now, for intake and repair. Over a folder this needs no Spark."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import pyarrow as pa

from retail_lake.intake.formats.composed import MAY_BE_DECOMPOSED, is_composed
from retail_lake.lakehouse.readers import reader_for
from retail_lake.state.lake import Lake


def _listed(ids: Iterable[int]) -> str:
    return ", ".join(f"{id_:d}" for id_ in ids)


def _quoted(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


@dataclass(frozen=True)
class BronzeRows:
    lake: Lake

    def on_lines(self, feed: str, deliveries: Collection[int], lines: range) -> pa.Table | None:
        """Intake's archive. None if the feed has no table."""
        wanted = f"_delivery IN ({_listed(deliveries)}) AND _line >= {lines.start:d} AND _line < {lines.stop:d}"
        return self._query(feed, f"SELECT * FROM bronze.{feed} WHERE {wanted}")

    def with_decomposed_text(self, feed: str, columns: Collection[str]) -> set[int]:
        """The deliveries that have some in any of `columns`."""
        suspects = " UNION ".join(
            f"SELECT DISTINCT _delivery, {column} AS written FROM bronze.{feed} "
            f"WHERE regexp_matches({column}, $pattern)"
            for column in map(_quoted, self._held(feed, columns))
        )
        found = self._query(feed, suspects, pattern=MAY_BE_DECOMPOSED) if suspects else None
        return {row["_delivery"] for row in found.to_pylist() if not is_composed(row["written"])} if found else set()

    def empty_without(self, feed: str, columns: Collection[str], deliveries: Collection[int], rows: int) -> set[str]:
        """Those of `columns` that only these deliveries have values in. None of them unless bronze has all `rows`."""
        held, is_other = self._held(feed, columns), f"_delivery NOT IN ({_listed(deliveries)})"
        counts = [f"count(CASE WHEN {is_other} THEN {_quoted(name)} END) AS c{at}" for at, name in enumerate(held)]
        found = self._query(feed, f"SELECT {', '.join(['count(*) AS held', *counts])} FROM bronze.{feed}")
        if found is None or found["held"][0].as_py() != rows:
            return set()
        return {name for at, name in enumerate(held) if not found[f"c{at}"][0].as_py()}

    def _held(self, feed: str, columns: Collection[str]) -> list[str]:
        empty = self._query(feed, f"SELECT * FROM bronze.{feed} LIMIT 0")
        return [] if empty is None else [name for name in empty.column_names if name in columns]

    def _query(self, feed: str, sql: str, **parameters: str) -> pa.Table | None:
        name = f"bronze/{feed}"
        version = self.lake.tables.version(name)
        return None if version is None else reader_for(self.lake.tables, {name: version}).query(sql, parameters)
