"""Trying an erasure on its rows first. Settings may judge a row by the very values that would go."""

from retail_lake.commands.erasure.people import People
from retail_lake.config import Feed
from retail_lake.intake.source import ERASED
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.session import columns_for
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver.declared import silver_tables, table_for
from retail_lake.silver.extras import extras_of
from retail_lake.silver.groups import present_columns
from retail_lake.silver.parsing import parsed
from retail_lake.silver.records import Lookups
from retail_lake.silver.values.exchange import Exchange
from retail_lake.silver.values.places import countries
from retail_lake.state.lake import Lake
from retail_lake.state.work import Work, feeds_of

# Of those that a table has, these must not change.
_JUDGED_BY = ("invoice_id", "line_id", "product_id", "store", "sold_at", "quantity", "amount", "reporting_amount")


def _lookups(lake: Lake, work: Work, feed: Feed) -> Lookups | None:
    """None while one of its partners has no published table."""
    tables, partners = {table.bare_name: table for table in silver_tables(lake.settings.feeds.values())}, {}
    for name in feed.partners:
        if (table := tables[name]).name not in work.published_versions or not table.as_partner:
            return None
        partners[name] = table.as_partner(lake.tables.read(table.name, work.published_versions[table.name]))
    return Lookups(
        countries(lake.tables.spark), Exchange(lake.settings.currency, work.rates), work.is_simulated, partners
    )


def _first_change(lake: Lake, work: Work, feed: Feed, people: People, lookups: Lookups) -> str | None:
    table, extras = table_for(feed), extras_of([feed], work.ledger)
    compared = ["reasons", *(name for name in _JUDGED_BY if name in table.parsed_columns)]
    shown = [*compared, "file", "line", *["customer_id"] * ("customer_id" in table.parsed_columns)]
    before, after = (
        parsed(
            lake.tables.spark.createDataFrame(rows[feed.name]),
            table,
            feed,
            lookups,
            present_columns(work, feed),
            extras,
        )
        .orderBy("source_row")
        .select(*map(quoted, shown))
        .toArrow()
        .to_pylist()
        for rows in (people.before, people.after)
    )
    is_whole, ids = people.before[feed.name]["_fault"].is_null().to_pylist(), {person.id for person in people.ids}
    for was, now in (pair for pair, whole in zip(zip(before, after, strict=True), is_whole, strict=True) if whole):
        where = f"{was['file']}, line {was['line']}"
        if (id_ := was.get("customer_id")) and (id_ not in ids or ERASED not in (now["customer_id"] or "")):
            return f"`derive` makes another id of it in {where}. Set `columns` to the column that has the id as it is"
        if changed := [name for name in compared if was[name] != now[name]]:
            outcomes = f"would be {now['reasons'] or 'accepted'}, where it is {was['reasons'] or 'accepted'}"
            what = outcomes if changed[0] == "reasons" else f"would have another {changed[0]}"
            return (
                f"{where} {what}. Its `exclude`, `checks`, `derive` or `types` go by the id or by a personal column; "
                "make them go by something else"
            )
    return None


def _is_joined_by_the_id(feed: Feed, people: People) -> bool:
    return any(
        people.before[name][column.name] != people.after[name][column.name]
        for name in people.before.keys() & feed.join.keys()
        for column in feed.joined_feeds[name].own_columns.values()
        if column.is_key
    )


def require_same_outcomes(lake: Lake, work: Work, people: People) -> None:
    with columns_for(lake.tables.start(is_small=work.is_small(lake.tables))):
        for feed in (feed for feed in feeds_of(lake.settings, work.ledger) if feed.name in people.before):
            if _is_joined_by_the_id(feed, people):  # Its partner has no stand-in yet.
                continue
            if (lookups := _lookups(lake, work, feed)) and (change := _first_change(lake, work, feed, people, lookups)):
                raise SettingsError(
                    f"Nothing was erased, since it would change the feed {feed.name}: {change}, and rebuild."
                )
