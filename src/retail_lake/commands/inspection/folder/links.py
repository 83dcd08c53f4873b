"""Columns that name another table's rows, tested on the data, and a table as it would be with its joins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from retail_lake.commands.inspection.advice import Advice
from retail_lake.commands.inspection.folder.exports import Export
from retail_lake.commands.inspection.matching import as_name
from retail_lake.commands.inspection.names import OTHER_NAMES, is_like_an_id, named
from retail_lake.commands.inspection.sample import Sample
from retail_lake.intake.formats.headers import match_key
from retail_lake.notation.ids import as_id

# With fewer of its values than this in the other table, a column only has the same name.
SHARE_OF_A_LINK = 0.5
# An order's column with such a name must not be taken for each line's own.
_OF_ALL_ITS_LINES = re.compile(r"(?i)amount|total|net|price|cost|disc|voucher|coupon|tax|vat|quantity|qty|units")


@dataclass(frozen=True)
class Link:
    header: str
    target: Export
    key: str
    # For each row, its partner's place in the target's sample.
    places: list[int | None]
    # The values that the target lacks, one for each row that has such.
    strays: list[str]

    @classmethod
    def tested(cls, sample: Sample, header: str, target: Export, key: str) -> "Link":
        known = {id_: place for place, id_ in enumerate(target.ids(key)) if id_}
        read = {text: as_id(text) for text in {*sample.values(header)}}
        ids = [read[text] for text in sample.values(header)]
        return cls(header, target, key, [*map(known.get, ids)], [id_ for id_ in ids if id_ and id_ not in known])

    @property
    def found(self) -> int:
        return len(self.places) - self.places.count(None)

    @property
    def holds(self) -> bool:
        return self.found > 0 and (
            not self.target.sample.is_whole or self.found >= SHARE_OF_A_LINK * (self.found + len(self.strays))
        )

    def finding(self, outcome: str) -> str:
        said = f"`{self.header}` is `{self.key}` of {self.target}"
        if not self.strays:
            return f"{said}, which has it for all {self.found:,} rows that give one."
        if not self.target.sample.is_whole:
            return f"{said}, whose first rows have it for {self.found:,} rows. The others were not tested."
        share = f"{len(self.strays):,} of {self.found + len(self.strays):,}"
        return f"{said}, which lacks it for {share} rows, such as `{self.strays[0]}`. {outcome}"


def _link_to(target: Export, sample: Sample) -> Link | None:
    [key] = target.key
    names = [f"{target.thing} {key}", *[key] * (match_key(key) != "id")]
    names += next(
        (
            others
            for others in OTHER_NAMES.values()
            if is_like_an_id(key) and named(names, others) and match_key(key) != "id"
        ),
        [],
    )
    header = named(sample.fields, [name for name in names if match_key(name) != "id"])
    return link if header and (link := Link.tested(sample, header, target, key)).holds else None


@dataclass
class Widened:
    """A table with the columns of every table that it could join, as if they were its own."""

    sample: Sample
    links: dict[str, Link] = field(default_factory=dict)
    # By the header that it has here: the join, and its own header.
    borrowed: dict[str, tuple[str, str]] = field(default_factory=dict)

    @classmethod
    def of(cls, export: Export, tables: Sequence[Export]) -> "Widened":
        wide = cls(replace(export.sample, fields=[*export.fields], columns={**export.sample.columns}))
        left = [table for table in tables if len(table.key) == 1]
        while link := next(filter(None, (_link_to(table, wide.sample) for table in left)), None):
            left.remove(link.target)
            wide._borrow(link)
        return wide

    def _borrow(self, link: Link) -> None:
        self.links[link.target.name] = link
        is_an_order = bool(named([link.header], OTHER_NAMES["invoice_id"]))
        for header in (header for header in link.target.fields if header != link.key):
            is_taken = match_key(header) in (*self.sample.columns, "name", "description", "title")
            is_taken |= is_an_order and bool(_OF_ALL_ITS_LINES.search(header))
            # The city of an order's clerk is not that of the sale.
            is_taken |= link.header in self.borrowed and match_key(header) in ("city", "country")
            here, values = f"{link.target.thing} {header}" if is_taken else header, link.target.sample.values(header)
            if match_key(here) not in self.sample.columns:
                self.sample.fields.append(here)
                self.sample.columns[match_key(here)] = ["" if place is None else values[place] for place in link.places]
                self.borrowed[here] = link.target.name, header

    def with_partners_in(self, joins: Sequence[str]) -> Sample:
        """Without the rows that would wait for one, since their joined values are not known."""
        sample = self.sample
        kept = [
            p for p in range(len(sample.line_numbers)) if all(self.links[join].places[p] is not None for join in joins)
        ]
        columns = {key: [values[place] for place in kept] for key, values in sample.columns.items()}
        return replace(sample, columns=columns, line_numbers=[sample.line_numbers[place] for place in kept])

    def joins_for(self, headers: Sequence[str]) -> list[str]:
        """Those that give these headers, and the joins that they go through, in order."""
        needed = {self.borrowed[header][0] for header in headers if header in self.borrowed}
        for name, link in reversed(self.links.items()):
            needed |= {self.borrowed[link.header][0]} if name in needed and link.header in self.borrowed else set()
        return [name for name in self.links if name in needed]

    def dotted(self, header: str) -> str:
        return ".".join(self.borrowed.get(header, [header]))

    def named_in(self, advice: Sequence[Advice]) -> Iterator[str]:
        """The borrowed headers that some settings name."""
        for item in advice:
            for value in item.value.values() if isinstance(item.value, dict) else [item.value]:
                yield from (name for name in self.borrowed if value == name or as_name(name) in str(value))

    def with_dots(self, item: Advice) -> Advice:
        def rewritten(value: object) -> object:
            if not isinstance(value, str):
                return value
            for here, (join, header) in self.borrowed.items():
                value = value.replace(as_name(here), f"{join}.{as_name(header)}")
            return self.dotted(value) if item.setting == "columns" else value

        if item.setting not in ("columns", "derive", "exclude"):
            return item
        return replace(
            item,
            value={k: rewritten(v) for k, v in item.value.items()}
            if isinstance(item.value, dict)
            else rewritten(item.value),
        )
