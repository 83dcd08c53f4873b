"""One table of a folder as a feed: its columns, its joins, and how it fits the lists beside it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from retail_lake.commands.inspection.advice import Advice, followed
from retail_lake.commands.inspection.examining import Inspection, examined, inspection_of
from retail_lake.commands.inspection.folder.exports import Export
from retail_lake.commands.inspection.folder.kinds import LISTS, header_for, id_of
from retail_lake.commands.inspection.folder.links import Link, Widened
from retail_lake.commands.inspection.lines import Lines
from retail_lake.commands.inspection.matching import Fitted, as_name, headers_of, preset_feeds, with_likely_columns
from retail_lake.config import Feed, Settings
from retail_lake.config.kinds import SHOPS, KindName
from retail_lake.intake.formats.headers import match_key, missing

# By kind of list: the role that names one of its rows, and what becomes of a row that it lacks.
_NAMING = {
    "products": ("product_id", "Those have no category, and no cost or price but their own."),
    "stores": ("store", "Those stores have no details."),
    "customers": ("customer_id", "Those customers are placed by their sales."),
}


@dataclass(frozen=True)
class Plan:
    """What has been made of a folder's tables. Each one's `name` is its feed's."""

    kinds: Mapping[Export, KindName]
    settings: Settings

    def of_kind(self, *kinds: str) -> list[Export]:
        return [export for export, kind in self.kinds.items() if kind in kinds]

    def bare_feed(self, export: Export) -> Feed:
        kind = self.kinds[export]
        given = {"kind": kind, "key": export.key if kind == "table" else (), "customer_namespace": "web"}
        return Settings.model_validate({"currency": self.settings.currency, "feeds": {export.name: given}}).feeds[
            export.name
        ]


def _given(export: Export, feed: Feed, plan: Plan) -> Iterator[Advice]:
    """What the folder shows, and the file alone would not."""
    if export.name != feed.kind:
        yield Advice("", "kind", feed.kind)
    yield Advice("", "paths", export.paths)
    yield from export.advice
    if feed.kind == "table":
        yield Advice(
            f"Its key is {' and '.join(export.key)}. To store more, name it in `types` or `extra_columns`.",
            "key",
            [*export.key],
        )
    if (role := LISTS.get(feed.kind)) and match_key(header := id_of(export, role) or "") != match_key(
        ours := feed.shape.columns[role]
    ):
        yield Advice("", "columns", {ours: header})
    if feed.kind == "customers":
        shops = plan.of_kind(*SHOPS)
        yield Advice(
            f"Are these the customers of `{shops[0].name}`?" * (len(shops) > 1) if shops else "",
            "customer_namespace",
            shops[0].name if shops else "web",
        )
    if feed.kind in SHOPS and export.key == ("id",) and not header_for(export, "line_id"):
        yield Advice("", "columns", {"LineID": "id"})
    is_unpriced = feed.kind in SHOPS and not (header_for(export, "unit_price") or header_for(export, "amount"))
    if is_unpriced and (priced := [one for one in plan.of_kind("products") if header_for(one, "unit_price")]):
        finding = f"Its lines have no price, so each takes the price of {priced[0]}, in that file's currency."
        yield Advice(finding, "price_from_catalogue", True)


def _about_a_web_shop(lines: Lines) -> Iterator[Advice]:
    for header in lines.sample.fields if lines.feed.kind == "stores" and not lines.has("channel") else ():
        if online := lines.where(lambda place, header=header: lines.sample.values(header)[place].lower() == "online"):  # type: ignore[misc]
            channel = f"CASE WHEN lower({as_name(header)}) = 'online' THEN 'web' ELSE 'pos' END"
            store = lines.texts("store_id")[online[0]]
            yield Advice(
                f"The `{header}` of store {store} is Online. Is that the web shop?",
                "derive",
                {"Channel": channel},
                True,
            )
            return


def _about_lists(lines: Lines, plan: Plan) -> Iterator[Advice]:
    for kind, (role, outcome) in _NAMING.items() if lines.feed.kind not in LISTS else ():
        for target in plan.of_kind(kind) if role in lines.headers else ():
            link = Link.tested(
                lines.sample, lines.headers[role], target, id_of(target, LISTS[plan.kinds[target]]) or ""
            )
            yield Advice(link.finding(outcome))


def _about_joins(wide: Widened, joins: Sequence[str], required: Sequence[str]) -> Iterator[Advice]:
    for name in joins:
        link, is_optional = wide.links[name], name not in required
        outcome = "Those have blanks for its columns." if is_optional else "Those wait as rejects until it has them."
        yield Advice(
            link.finding(outcome),
            "join",
            {name: {"using": wide.dotted(link.header), **({"optional": True} if is_optional else {})}},
        )


def as_a_feed(export: Export, plan: Plan) -> Inspection:
    bare = plan.bare_feed(export)
    given = [*_given(export, bare, plan)]
    if preset := next((feed for feed in preset_feeds(plan.settings) if not missing(export.fields, feed.source)), None):
        bare = preset.model_copy(update={"name": export.name})
        given = [
            *(item for item in given if item.setting in ("paths", "encoding")),
            Advice("", "preset", preset.preset),
        ]
    wide = Widened.of(export, plan.of_kind("table") if bare.kind != "table" and not preset else ())
    feed = followed(bare, given)
    match = with_likely_columns(feed, wide.sample.fields)
    read_from = headers_of(followed(feed, match.advice), wide.sample.fields)
    needed = {bare.shape.columns[role] for roles in bare.shape.required for role in roles}
    when = (item for item in match.advice if item.setting == "derive")
    required = wide.joins_for(
        [*(header for ours, header in read_from.items() if ours in needed), *wide.named_in([*when])]
    )
    lines, advice = examined(match, wide.with_partners_in(required), plan.settings)
    # A joined column that has our name for it is still not the file's own.
    borrowed = {lines.names[role]: header for role, header in lines.headers.items() if header in wide.borrowed}
    advice += [Advice("", "columns", borrowed), *_about_a_web_shop(lines)]
    joined = wide.joins_for([*wide.named_in(advice)])
    joins = [*_about_joins(wide, joined, required)]
    advice = [*given, *joins, *map(wide.with_dots, advice), *_about_lists(lines, plan)]
    found = inspection_of(str(export), Fitted(bare, [], ()), lines, advice)
    return replace(
        found,
        rows_read=export.sample.rows,
        columns=[replace(column, read_from=wide.dotted(column.read_from)) for column in found.columns],
        unused=[name for name in found.unused if name not in (*wide.borrowed, *(wide.links[j].header for j in joined))],
    )
