"""The rows that a delivery landed, read back. They tell what a digest cannot, such as whether a file is its start."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

import pyarrow as pa

from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.composed import composed
from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.ledger import Delivery
from retail_lake.intake.inbox.parquet import load_of
from retail_lake.intake.source import Source

Archive = Callable[[str, Collection[int], range], pa.Table | None]
"""Where rows are kept once the inbox is cleaned of them. Gives those of a source's deliveries on some lines."""


class Landed:
    def __init__(self, inbox: Inbox, through_load: int, archive: Archive | None = None) -> None:
        self._inbox = inbox
        self._through_load = through_load
        self._archive = archive

    def rows(self, deliveries: Collection[Delivery], lines: range) -> pa.Table | None:
        """The last row that was landed for each of `lines`, in their order. None if some may have been lost."""
        import pyarrow.compute as pc

        source, ids = next(iter(deliveries)).source, [delivery.id for delivery in deliveries]
        parts, unseen = [], sum(delivery.rows for delivery in deliveries)
        for file, group in self._row_groups(source, ids):
            lineage = file.read_row_group(group, columns=["_delivery", "_line"])
            is_theirs = pc.is_in(lineage["_delivery"], arrays.integers(ids))
            is_wanted = pc.and_(is_theirs, is_among(lineage["_line"], lines))
            if pc.any(is_wanted).as_py():
                parts.append(file.read_row_group(group).filter(is_wanted))
            unseen -= pc.sum(is_theirs).as_py()
            if not unseen:
                break
        if unseen:
            if (older := self._archive(source, ids, lines) if self._archive else None) is None:
                return None
            parts.append(older)
        return _last_of_each_line([part.drop_columns("_ingested_at") for part in parts if len(part)])

    def with_decomposed_text(self, source: Source) -> set[int]:
        """The deliveries that have some in a column of the source, among the rows that the inbox still holds."""
        import pyarrow.compute as pc

        found = set()
        for file, group in self._row_groups(source.name, None):
            columns = [name for name in file.schema_arrow.names if name in source.columns]
            rows = file.read_row_group(group, columns=[*columns, "_delivery"])
            for written in (rows[name].combine_chunks() for name in columns):
                if (wanted := composed(written)) is not written:
                    found.update(rows["_delivery"].filter(pc.not_equal(written, wanted)).unique().to_pylist())
        return found

    def _row_groups(self, source: str, ids: list[int] | None) -> Iterator[tuple[Any, int]]:
        """All, or those that may have rows of the deliveries, in the newest files first."""
        import pyarrow.parquet as pq

        folder = self._inbox.data(source)
        for name in sorted(folder.files(), reverse=True):
            if not 0 < (load_of(name) or 0) <= self._through_load:
                continue
            with folder.filesystem.open_input_file(folder.path(name)) as stream:
                file = pq.ParquetFile(stream)
                column = file.schema_arrow.get_field_index("_delivery")
                for group in range(file.num_row_groups):
                    held = file.metadata.row_group(group).column(column).statistics
                    if ids is None or any(held.min <= id_ <= held.max for id_ in ids):
                        yield file, group


def is_among(numbers: pa.ChunkedArray, span: range) -> pa.ChunkedArray:
    import pyarrow.compute as pc

    return pc.and_(pc.greater_equal(numbers, arrays.scalar(span.start)), pc.less(numbers, arrays.scalar(span.stop)))


def _last_of_each_line(parts: list[pa.Table]) -> pa.Table:
    """A line has two rows if it was cut and then completed, or if both the inbox and the archive hold it."""
    import pyarrow.compute as pc

    if not parts:
        return pa.Table.from_arrays([arrays.integers([])] * 2, ["_line", "_row"])
    rows = pa.concat_tables(parts, promote_options="permissive")
    rows = rows.take(pc.sort_indices(rows, [("_line", "ascending"), ("_row", "descending")]))
    lines = rows["_line"].combine_chunks()
    return rows.take(pc.index_in(pc.unique(lines), lines))
