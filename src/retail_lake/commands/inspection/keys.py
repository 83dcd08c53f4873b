"""Whether the ids in a sample tell its records apart."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import date, datetime

from retail_lake.commands.inspection.advice import Advice
from retail_lake.commands.inspection.lines import DATES, NUMBERS, Lines, grouped
from retail_lake.commands.inspection.matching import without_column
from retail_lake.intake.formats.headers import match_key

# With fewer of its numbers than this in two stores or on two days, a file may just have some orders that were split.
SHARE_OF_A_HABIT = 0.1


def _stores(lines: Lines) -> list[str]:
    cities = lines.ids("city") if lines.feed.kind == "pos" else [""] * len(lines.places)
    return [store or city for store, city in zip(lines.ids("store"), cities, strict=True)]


def _days(lines: Lines) -> Sequence[date | str | None]:
    """Of a time that an expression works out, the first input stands for the day if another follows it."""
    if not lines.is_known("sold_at") and len(inputs := lines.inputs("sold_at")) > 1:
        return lines.sample.values(inputs[0])
    return [time.date() if isinstance(time, datetime) else None for time in lines.times("sold_at")]


def invoices(lines: Lines) -> list[tuple[Hashable, ...]]:
    """Each line's invoice number, with its scope."""
    scope = lines.feed.invoice_scope
    parts = [*([_stores(lines)] if scope != "feed" else []), *([_days(lines)] if scope == "store_day" else [])]
    return [*zip(lines.ids("invoice_id"), *parts, strict=True)]


def _spread(lines: Lines, key: Callable[[int], Hashable], over: Sequence[Hashable]) -> tuple[list[str], float]:
    """The numbers of the invoices that have several values of `over`, and their share. A return may come later."""
    numbers = lines.ids("invoice_id")
    sales = (p for p in lines.places if numbers[p] and over[p] and not (lines.number("quantity", p) or 0) < 0)
    groups = grouped(sales, key).values()
    spread = [numbers[places[0]] for places in groups if len({over[place] for place in places}) > 1]
    return [*dict.fromkeys(spread)], len(spread) / max(len(groups), 1)


def about_scope(lines: Lines) -> Iterator[Advice]:
    numbers, stores, scope = lines.ids("invoice_id"), _stores(lines), lines.feed.invoice_scope
    found = []
    if scope == "feed":
        found.append(("store", "in more than one store", *_spread(lines, numbers.__getitem__, stores)))
    if scope != "store_day":
        in_its_store = [*zip(numbers, stores, strict=True)].__getitem__
        found.append(("store_day", "on more than one day", *_spread(lines, in_its_store, _days(lines))))
    # The narrowest scope that the file shows a need for holds the wider one.
    for wanted, where, repeated, share in reversed(found):
        if repeated:
            others = f", as are {len(repeated) - 1:,} more" * (len(repeated) > 1)
            finding = f"The invoice number `{repeated[0]}` is used {where}{others}. Each would count as one order."
            is_open = share < SHARE_OF_A_HABIT
            question = f" If they are separate orders, set `invoice_scope` to {wanted}." * is_open
            yield Advice(finding + question, "invoice_scope", wanted, is_open)
            if not is_open:
                return


def _sharing(places: Sequence[int], key: Callable[[int], Hashable]) -> list[list[int]]:
    return [group for group in grouped(places, key).values() if len(group) > 1]


def about_line_ids(lines: Lines) -> Iterator[Advice]:
    if not lines.has("line_id"):
        return
    invoice, line_ids, products = invoices(lines), lines.ids("line_id"), lines.ids("product_id")
    numbered = [place for place in lines.places if line_ids[place] and invoice[place][0]]
    sharing = _sharing(numbered, lambda place: (invoice[place], line_ids[place]))
    if not sharing:
        return
    header = ", ".join(lines.inputs("line_id")) or "LineID"
    lost = lines.counted([place for group in sharing for place in group[:-1]])
    if mixed := [group for group in sharing if len({products[place] for place in group}) > 1]:
        example = f"invoice `{invoice[mixed[0][0]][0]}` has different products as its line `{line_ids[mixed[0][0]]}`"
        finding = f"`{header}` is no key: {example}. As LineID it would lose {lost}, so it is left out."
        yield Advice(finding)
        yield from without_column(lines.feed, lines.sample.fields, "LineID")
    else:
        finding = f"Of an invoice's lines with one `{header}`, only the last counts, which leaves out {lost}."
        remedy = "If they are separate sales, take LineID out of `columns` and give it as NULL under `derive`."
        yield Advice(f"{finding} {remedy}")


def _contents(lines: Lines) -> list[tuple[Hashable, ...]]:
    """All that the lake would keep of each line."""

    def read(role: str) -> Sequence[Hashable]:
        if lines.is_known(role) and role in (*NUMBERS, *DATES):
            values = lines.numbers(role) if role in NUMBERS else lines.times(role)
            return [text if isinstance(v, str) else v for v, text in zip(values, lines.texts(role), strict=True)]
        return lines.texts(role) if role == "description" else lines.ids(role)

    listed = lines.feed.extra_columns
    extras = [name for name in lines.unused if listed == "all" or match_key(name) in map(match_key, listed)]
    return [*zip(*map(read, filter(lines.has, lines.names)), *map(lines.sample.values, extras), strict=True)]


def about_identical_lines(lines: Lines) -> Iterator[Advice]:
    if lines.feed.identical_lines == "collapse":
        unnumbered = [p for p in lines.places if lines.ids("invoice_id")[p] and not lines.ids("line_id")[p]]
        if copies := [place for group in _sharing(unnumbered, _contents(lines).__getitem__) for place in group[1:]]:
            finding = f"A line that equals an earlier one counts once, which leaves out {lines.counted(copies)}."
            yield Advice(f"{finding} Are they separate sales?", "identical_lines", "keep", is_open=True)


def about_record_ids(lines: Lines) -> Iterator[Advice]:
    """For the kinds of feed in which an id names one row."""
    left = [*lines.places]
    if lines.feed.kind in ("table", "stock") or lines.has("valid_from"):
        roles = [*filter(lines.has, (*lines.feed.shape.group_by, "valid_from"))]
        if roles and (sharing := _sharing(left, [*zip(*map(lines.ids, roles), strict=True)].__getitem__)):
            lost, key = lines.counted([p for group in sharing for p in group[:-1]]), map(lines.names.__getitem__, roles)
            yield Advice(f"Of the lines with one {' and '.join(key)}, only one counts, which leaves out {lost}.")
        return
    for role in lines.feed.shape.group_by:
        ids = lines.ids(role)
        if sharing := _sharing([place for place in left if ids[place]], ids.__getitem__):
            lost = lines.counted([place for group in sharing for place in group[:-1]])
            remedy = "map a column as shipment_id" if role == "invoice_id" else "give each an id of its own in `derive`"
            yield Advice(
                f"Of the lines with one {lines.names[role]}, such as `{ids[sharing[0][0]]}`, only one counts, which "
                f"leaves out {lost}. If they are separate records, {remedy}."
            )
        left = [place for place in left if not ids[place]]
