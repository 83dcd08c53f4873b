"""Feeds' own checks of their rows: refusing a wrong one before a run, and counting the warnings after it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from retail_lake.audit.counts import Ask
from retail_lake.audit.remedies import REMEDIES
from retail_lake.config import Feed
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.silver.checks import conditions
from retail_lake.silver.declared import table_for
from retail_lake.silver.records import WARNINGS


def require_sound_checks(feeds: Iterable[Feed]) -> None:
    for feed in (feed for feed in feeds if feed.checks):
        try:
            conditions(table_for(feed), feed)
            # Silver finds one of our reasons by its name among a row's others.
            for name, ours in ((name, ours) for name in feed.checks for ours in REMEDIES if ours in name):
                raise ValueError(f"{name}: `{ours}` is one of Retail Lake's own reasons; choose another name")
        except ValueError as error:
            raise SettingsError(f"feeds.{feed.name}.checks.{error}") from None


def warnings(ask: Ask, feeds: Iterable[Feed]) -> Iterator[str]:
    for feed in (feed for feed in feeds if any(check.action == "warn" for check in feed.checks.values())):
        table, counts = table_for(feed).bare_name, Counter[str]()
        for row in ask(
            f'SELECT {WARNINGS}, count(*) AS lines FROM "{table}" '
            f"WHERE feed = '{feed.name}' AND {WARNINGS} IS NOT NULL GROUP BY 1"
        ):
            counts.update(dict.fromkeys(row[WARNINGS].split(","), row["lines"]))
        marked = f"They count, and `{table}.{WARNINGS}` marks them."
        for name, lines in sorted(counts.items()):
            yield f"{feed.name}: the check `{name}` warns of {lines:,} of the rows. " + marked
