"""From a folder to one settings file."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from retail_lake.bronze.arrivals import within
from retail_lake.commands.inspection.examining import Inspection, OfATable
from retail_lake.commands.inspection.folder.exports import Export, read_exports
from retail_lake.commands.inspection.folder.feeds import Plan, as_a_feed
from retail_lake.commands.inspection.folder.kinds import header_for, kind_of
from retail_lake.commands.inspection.folder.links import Widened
from retail_lake.commands.inspection.folder.rates import has_rates, rates_in
from retail_lake.commands.inspection.names import OTHER_NAMES, named
from retail_lake.config import Settings, load_settings
from retail_lake.config.kinds import ALL_KINDS, KINDS, KindName
from retail_lake.config.linking import is_kept_for_us
from retail_lake.intake.landing.globs import matches
from retail_lake.lakehouse.storage import Folder


def _kinds(exports: list[Export]) -> dict[Export, KindName]:
    """Sales that name a store, themselves or through their orders, are a till's."""
    kinds = {export: kind_of(export, exports) for export in exports}
    tables = [export for export, kind in kinds.items() if kind == "table"]
    for export in (export for export, kind in kinds.items() if kind == "web"):
        names_a_store = named(Widened.of(export, tables).sample.fields, OTHER_NAMES["store"])
        is_a_bill = header_for(export, "invoice_id") == named(export.fields, ["BillNo"])
        kinds[export] = "pos" if names_a_store or is_a_bill else "web"
    return kinds


def _give_names(kinds: dict[Export, KindName]) -> None:
    """The first feed of each kind is called after it."""
    taken: set[str] = set()
    for export, kind in kinds.items():
        name = kind if kind != "table" and kind not in taken else export.name
        while name in taken or (name != kind and (name in ALL_KINDS or is_kept_for_us(name))):
            name = f"our_{name}"
        taken.add(name)
        export.name = name


def _unwanted_defaults(exports: Collection[Export], settings: Settings) -> Iterator[str]:
    """A feed that every lake has would also claim the files in its own folder."""
    files, names = [file for export in exports for file in export.files], {export.name for export in exports}
    for name in (name for name in KINDS if name not in names):
        if any(matches(file, glob) for file in files for glob in settings.feeds[name].paths):
            yield f"  {name}:\n    paths: []\n"


def _written(values: dict[str, Any], margin: str = "") -> str:
    return indent(yaml.safe_dump(values, allow_unicode=True, sort_keys=False, width=10_000), margin) if values else ""


def inspect_folder(folder: Path, settings: Settings, encoding: str | None) -> Inspection:
    """Of `settings`, only the currency and the place of the lake count."""
    folder = folder.resolve()
    exports, findings = read_exports(folder, [within(Folder(str(folder)), settings.lake)], encoding)
    of_the_lake: dict[str, Any] = {"landing": folder.as_posix(), "currency": settings.currency}
    files, asked = [], {}
    if export := next(filter(has_rates, exports), None):
        rates = rates_in(export, folder, settings.currency)
        of_the_lake |= {"currency": rates.base or settings.currency, "fx_rates": rates.settled}
        files.append(
            OfATable(
                str(export),
                "fx_rates",
                "exchange rates",
                None,
                export.sample.rows,
                export.sample.is_whole,
                findings=rates.findings,
            )
        )
        asked = rates.asked
    if not export or not rates.base:
        findings.append(
            f"Amounts that name no currency would be in {settings.currency}, as would reports. Is that right?"
        )
    kinds = _kinds([one for one in exports if one is not export])
    for keyless in [one for one, kind in kinds.items() if kind == "table" and not one.key]:
        findings.append(f"{keyless} is left out: it is of no kind that we know, and no key tells its rows apart.")
        del kinds[keyless]
    _give_names(kinds)
    plan = Plan(kinds, load_settings(**of_the_lake))
    feeds = [as_a_feed(one, plan) for one in kinds]
    borrowed = {column.read_from for feed in feeds for column in feed.columns}
    feeds = [
        replace(one, unused=[name for name in one.unused if f"{one.feed}.{name}" not in borrowed]) for one in feeds
    ]
    written = [*(feed.settings.removeprefix("feeds:\n") for feed in feeds), *_unwanted_defaults(kinds, plan.settings)]
    text = f"{_written(of_the_lake)}{_written(asked, '  # ')}feeds:\n{''.join(written)}" if feeds else ""
    return Inspection(
        str(folder),
        findings=[*findings, *["It has no table to load."] * (not feeds)],
        settings=text,
        files=[*feeds, *files],
    )
