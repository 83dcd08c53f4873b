"""The checks that a run must pass to be published."""

from collections.abc import Iterator, Mapping

from retail_lake.audit.counts import FeedCounts
from retail_lake.graph.declared import gold_tables
from retail_lake.lakehouse.readers.query import Reader
from retail_lake.lakehouse.tables.declaration import dotted


def unaccounted_rows(counts: Mapping[str, FeedCounts], in_manifests: Mapping[str, int]) -> Iterator[str]:
    for feed in sorted({*counts, *in_manifests}):
        found = counts.get(feed, FeedCounts())
        if found.landed != in_manifests.get(feed, 0):
            yield f"{feed}: intake took {in_manifests.get(feed, 0):,} rows, but bronze has {found.landed:,}"
        if found.landed != found.accepted + found.duplicates + found.rejected:
            yield (
                f"{feed}: {found.landed:,} rows landed, but {found.accepted:,} are accepted, "
                f"{found.duplicates:,} duplicates and {found.rejected:,} rejected"
            )


def gold_against_silver(reader: Reader) -> Iterator[str]:
    for table in (table for table in gold_tables() if table.restates):
        fact, source = dotted(table.name), f"silver.{table.restates}"
        measures = ", ".join(["count(*) AS row_count", *(f"sum({sql}) AS {name}" for name, sql in table.sums.items())])
        selects = [f"SELECT '{name}' AS name, feed, {measures} FROM {name} GROUP BY feed" for name in (fact, source)]
        totals = {(row["name"], row["feed"]): row for row in reader.rows(" UNION ALL ".join(selects))}
        for feed in sorted({feed for _, feed in totals}):
            for measure in ("row_count", *table.sums):
                gold, silver = (totals.get((name, feed), {}).get(measure, 0) for name in (fact, source))
                if gold != silver:
                    yield f"{feed}: {measure} is {gold} in {fact}, but {silver} in {source}"
