"""The checks that a run must pass to be published."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal

from retail_lake.audit.counts import Ask, FeedCounts
from retail_lake.graph.declared import facts_among
from retail_lake.lakehouse.steps import at_once
from retail_lake.lakehouse.tables.declaration import Table, dotted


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


def _against_its_source(table: Table, ask: Ask, less: Ask | None) -> Iterator[str]:
    fact, source = dotted(table.name), f"silver.{table.restates}"
    measures = ", ".join(["count(*) AS row_count", *(f"sum({sql}) AS {name}" for name, sql in table.sums.items())])
    names = {fact: table.bare_name, source: table.restates}
    selects = [f"SELECT '{name}' AS name, feed, {measures} FROM {bare} GROUP BY feed" for name, bare in names.items()]
    totals: dict[tuple[str, str, str], Decimal] = defaultdict(Decimal)
    for sign, answer in ((1, ask), (-1, less)):
        for row in answer(" UNION ALL ".join(selects)) if answer else ():
            for measure in ("row_count", *table.sums):
                totals[row["name"], row["feed"], measure] += sign * (row[measure] or 0)
    for feed in sorted({feed for _, feed, _ in totals}):
        for measure in ("row_count", *table.sums):
            if (gold := totals[fact, feed, measure]) != (silver := totals[source, feed, measure]):
                yield f"{feed}: {measure} is {gold} in {fact}, but {silver} in {source}"


def gold_against_silver(ask: Ask, held: Collection[str], less: Ask | None = None) -> list[str]:
    """Of the tables `held`. With `less`, of the rows that a change brought, less those that it took away."""
    by_fact = at_once(lambda table: [*_against_its_source(table, ask, less)], facts_among(held))
    return [problem for problems in by_fact for problem in problems]
