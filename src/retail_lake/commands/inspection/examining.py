"""Putting the findings on one table together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from retail_lake.commands.inspection import amounts, currencies, keys, meaning, rejects, values
from retail_lake.commands.inspection.advice import Advice, as_yaml, followed
from retail_lake.commands.inspection.lines import Lines
from retail_lake.commands.inspection.matching import Fitted
from retail_lake.commands.inspection.sample import Sample
from retail_lake.config import Settings
from retail_lake.intake import RefusedFile
from retail_lake.intake.formats.headers import bind, match_key, missing

Check = Callable[[Lines], Iterator[Advice]]
# Even where these are left to the user, one value or another must be set before the lines can be read at all.
NEEDED_TO_READ = ("date_order", "date_format", "decimal", "currency")


@dataclass(frozen=True)
class Column:
    name: str
    # A header, or an expression.
    read_from: str
    example: str | None


@dataclass(frozen=True)
class OfATable:
    """`columns`, `missing` and `unused` are as they would be with `settings` pasted."""

    file: str
    feed: str | None = None
    kind: str | None = None
    separator: str | None = None
    rows_read: int = 0
    is_whole: bool = False
    columns: list[Column] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    settings: str = ""
    # What the findings cannot speak for: expressions, and rows beyond those that were read.
    not_tested: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Inspection(OfATable):
    # Of a folder: its files, with those that have one header taken together. `settings` is then a whole file.
    files: Sequence[OfATable] = ()


def _about_layout(lines: Lines) -> Iterator[Advice]:
    sample, source = lines.sample, lines.feed.source
    if lacking := missing(sample.fields, source):
        yield Advice(f"It would be refused: nothing was found for {', '.join(lacking)}. Use `columns` or `derive`.")
    else:
        try:
            bind(sample.fields, source)
        except RefusedFile as refusal:
            yield Advice(f"It would be refused: it {refusal.reason}.")
    yield from (Advice(f"{reason[0].upper()}{reason[1:]}.") for reason in sample.unread)
    if sample.later_fields:
        yield Advice(f"Only a later sheet has {', '.join(sample.later_fields)}. Save it apart, and inspect that too.")
    if broken := sample.broken_lines:
        yield Advice(f"Lines that do not fit the header would be rejected: {len(broken):,}, first line {broken[0]:,}.")


def _checks(match: Fitted, settings: Settings) -> list[Check]:
    """In order: how values are written, what they mean, and what would still be lost."""
    notation = [values.about_date_format, values.about_date_order, values.about_timezone, values.about_decimal_mark]
    losses = [rejects.about_bad_values, rejects.about_damaged_ids, rejects.about_future_dates, rejects.about_totals]
    if match.feed.kind not in ("web", "pos"):
        of_the_kind = [meaning.about_movement_types, rejects.about_stock_changes, rejects.about_deliveries]
        return [_about_layout, *notation, currencies.about_headers, *of_the_kind, keys.about_record_ids, *losses]
    return [
        *(_about_layout, *notation, currencies.about_signs, currencies.about_headers),
        *(meaning.about_order_columns, keys.about_scope, keys.about_line_ids),
        *(amounts.about_discounts, partial(amounts.about_line_amounts, is_guessed="LineAmount" in match.guessed)),
        *(meaning.about_customers, meaning.about_fees, meaning.about_unused_columns, keys.about_identical_lines),
        *(*losses, rejects.about_zero_and_less, amounts.about_overdrawn_lines, rejects.about_orders_amounts),
        partial(currencies.about_rejects, settings=settings),
    ]


def examined(match: Fitted, sample: Sample, settings: Settings) -> tuple[Lines, list[Advice]]:
    """Each check sees the lines as they would be read with the settings that were found before it."""
    lines, advice = Lines(followed(match.feed, match.advice), sample), [*match.advice]
    for check in _checks(match, settings):
        advice += (found := [*check(lines)])
        if taken := [item for item in found if item.setting and (not item.is_open or item.setting in NEEDED_TO_READ)]:
            lines = Lines(followed(lines.feed, taken), sample)
    if guessed := [ours for ours in match.guessed if ours in lines.feed.columns]:
        advice.insert(0, Advice(f"Matched only by the likeness of their names, so check them: {', '.join(guessed)}."))
    return lines, advice


def _columns(lines: Lines) -> Iterator[Column]:
    personal = set(map(match_key, lines.feed.personal_columns))
    for role, ours in lines.names.items():
        if ours in lines.feed.derive:
            yield Column(ours, " ".join(lines.feed.derive[ours].split()), None)
        elif header := lines.headers.get(role):
            example = next(filter(None, lines.sample.values(header)), None)
            yield Column(ours, header, "(a hash)" if match_key(header) in personal else example)


def _not_tested(lines: Lines) -> Iterator[str]:
    if not lines.sample.is_whole:
        yield f"the rows after the first {lines.sample.rows:,}"
    if derived := [ours for role, ours in lines.names.items() if lines.has(role) and not lines.is_known(role)]:
        yield f"what `derive` gives for {', '.join(derived)}"
    if lines.feed.exclude:
        yield "what `exclude` leaves out"
    if lines.feed.tax_condition:
        yield "which prices include tax"


def inspection_of(file: str, match: Fitted, lines: Lines, advice: list[Advice]) -> Inspection:
    sample = lines.sample
    return Inspection(
        *(file, match.feed.name, match.feed.kind, sample.separator, sample.rows, sample.is_whole),
        columns=[*_columns(lines)],
        missing=missing(sample.fields, lines.feed.source),
        unused=lines.unused,
        findings=[item.finding for item in advice if item.finding],
        settings=as_yaml(match.feed, advice),
        not_tested=[*_not_tested(lines)],
    )
