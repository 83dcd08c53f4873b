"""What the published tables, and the user's own files, hold on some people."""

import re
from collections.abc import Iterator

import pyarrow as pa

from retail_lake.bronze import tables as bronze
from retail_lake.bronze.arrivals import within
from retail_lake.bronze.erasure.scrubbing import Scrubber, scrubbers
from retail_lake.commands.erasure.people import People
from retail_lake.intake import RefusedFile
from retail_lake.intake.formats import arrays
from retail_lake.intake.formats.content import blocks_of, opened
from retail_lake.intake.formats.reading import FileReader
from retail_lake.intake.landing.listing import Landing, LandingFile
from retail_lake.lakehouse.readers import reader_for
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.storage import Folder
from retail_lake.lakehouse.tables.declaration import dotted
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work, feeds_of

# Wherever an id of this length stands in a file, it is no other number or word.
SHORTEST_UNIQUE_ID = 10


def _among(column: str, numbers: list[int]) -> str:
    return f"{column} IN ({', '.join(f'{number:d}' for number in numbers)})" if numbers else "false"


def _keys(reader: Reader, people: People) -> list[dict[str, int]]:
    values = {f"id{place}": f"{space} {id_}" for place, (space, id_) in enumerate(people.ids)}
    listed = ", ".join(f"${name}" for name in values)
    return reader.rows(
        f"SELECT person_key, customer_key FROM dim_customer WHERE source || ' ' || customer_id IN ({listed})", values
    )


def rows_held(lake: Lake, work: Work, people: People) -> dict[str, pa.Table]:
    """By table. An own table's rows are known to be theirs by a key or by `customer_id`."""
    found = {bronze.table(feed).name: rows for feed, rows in people.before.items()}
    if not work.published_versions:
        return found
    reader = reader_for(lake.tables, work.published_versions)
    keys, ids = _keys(reader, people), {f"id{place}": person.id for place, person in enumerate(people.ids)}
    lines = [
        f"feed = '{feed}' AND {_among('source_row', rows['_row'].to_pylist())}" for feed, rows in people.before.items()
    ]
    for name in (name for name in work.published_versions if name.startswith(("silver/", "gold/"))):
        columns = reader.query(f"SELECT * FROM {dotted(name)} LIMIT 0").column_names
        tests = [_among(key, [row[key] for row in keys]) for key in ("person_key", "customer_key") if key in columns]
        is_by_id = not tests and "customer_id" in columns and name in work.own_tables
        tests += [f"CAST(customer_id AS VARCHAR) IN ({', '.join(f'${one}' for one in ids)})"] * is_by_id
        tests += lines if {"feed", "source_row"} <= {*columns} else []
        if tests and (
            rows := reader.query(f"SELECT * FROM {dotted(name)} WHERE {' OR '.join(tests)}", ids if is_by_id else None)
        ):
            found[name] = rows
    return found


def _has_rows(landing: Folder, file: LandingFile, scrubber: Scrubber) -> bool:
    for rows in FileReader(landing, file.path, file.stamp.size, file.source, lambda: True, None):
        extras = {f"+{name}": rows.values[position] for name, position in rows.header.extras.items()}
        raw = arrays.sparse_strings(rows.raw, len(rows))
        if scrubber.owners(pa.table({**rows.columns(file.source), **extras, "_raw": raw})):
            return True
    return False


def _has_text(landing: Folder, path: str, ids: list[str]) -> bool:
    pattern, longest = (
        re.compile(b"|".join(re.escape(id_.encode()) for id_ in ids), re.IGNORECASE),
        4 * max(map(len, ids)),
    )
    with opened(landing, path, unpack=path.lower().endswith(".gz")) as stream:
        end = b""
        for block in blocks_of(stream, 2**63):
            if pattern.search(text := end + block):
                return True
            end = text[-longest:]
    return False


def landing_files(lake: Lake, work: Work, people: People) -> Iterator[str]:
    """Each file is read as intake reads it. One that cannot be is searched as text, as any is for a long id."""
    feeds, folder = feeds_of(lake.settings, work.ledger), Folder(lake.settings.landing)
    yield from (f"database:{feed.name}" for feed in feeds if feed.database and feed.name in people.before)
    if not folder.exists():
        return
    landing = Landing(folder, [feed.source for feed in feeds], [within(folder, lake.settings.lake)])
    scrubbing, ids = scrubbers(feeds, work.ledger, people.erased), sorted({person.id for person in people.ids})
    long_ids, unread = [id_ for id_ in ids if len(id_) >= SHORTEST_UNIQUE_ID], [*landing.refused, *landing.skipped]
    to_search = {note.path: ids for note in unread if landing.stamp(note.path)}
    for file in landing.files:
        try:
            if file.source.name in scrubbing and _has_rows(folder, file, scrubbing[file.source.name]):
                yield file.path
            else:
                to_search[file.path] = long_ids
        except RefusedFile:
            to_search[file.path] = ids
    for path, wanted in to_search.items():
        try:
            if _has_text(folder, path, wanted):
                yield path
        except RefusedFile:
            yield f"{path} (it could not be read)"
