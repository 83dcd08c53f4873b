"""What a lake records of how its tables were worked out: the version of our rules, and the settings that shape them."""

import json
import uuid
from collections.abc import Mapping
from typing import Literal

from retail_lake.config import Feed, Settings
from retail_lake.config.kinds import ADDED_TO_GOLD, OPTIONAL_KINDS
from retail_lake.config.rates import Rates
from retail_lake.intake import Ledger
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.state.closings import closed_through

# Raise it with any change that gives other tables for the same bronze. A lake that records none has the first.
RULES_VERSION = 2

Request = Literal["replay", "rebuild"]
Notes = dict[str, dict[str, str | None]]

# The settings that silver and gold are a function of. The others apply only to files that are read later.
_OF_THE_LAKE = ("currency", "partition_by", "calendar")
_OF_ANY_FEED = ("kind", "date_order", "date_format", "decimal", "timezone", "future_margin")
_OF_A_SHOP = (
    *("currency", "identical_lines", "negative_quantity", "redelivery", "return_pattern", "customer_namespace"),
    *("invoice_scope", "zero_price", "negative_price"),
)
_OF_A_KIND = {
    "web": _OF_A_SHOP,
    "pos": _OF_A_SHOP,
    "shipments": ("orders_from",),
    "products": ("currency", "changes"),
    "customers": ("customer_namespace",),
    "table": ("currency",),
    "budget": ("period", "redelivery", "identical_lines"),
}
_RESHAPING = (
    *("derive", "order_columns", "exclude", "prices_include_tax", "non_product_codes", "movement_types"),
    *("anonymous_customers", "key", "join", "price_from_catalogue", "checks"),
)
UNSET = "unset"
A_TABLE = "table."


def rules_version(rules: Mapping[str, str]) -> int:
    return int(rules.get("version", 1))


def is_outdated(ledger: Ledger) -> bool:
    """Whether an earlier release took the lake's rows, and no run has yet asked for them to be restated."""
    found = rules_version(ledger.notes.get("rules", {}))
    if found > RULES_VERSION:
        raise LakeError(
            f"The lake follows version {found} of the rules, and this release has {RULES_VERSION}. Upgrade it."
        )
    return bool(ledger.rows) and found < RULES_VERSION


def rules_in_force(settings: Settings, ledger: Ledger) -> dict[str, str]:
    """The version, the tables that not every lake has, and by `table.column` ours that give way to a user's."""
    rules = {"version": str(RULES_VERSION)}
    for declared in settings.feeds.values():
        if declared.kind == "table":
            columns = {column.name: column.type for column in declared.own_columns.values()}
            rules[f"{A_TABLE}{declared.name}"] = json.dumps(
                [columns, sorted(declared.optional_columns)], ensure_ascii=False
            )
        elif declared.kind in OPTIONAL_KINDS:
            rules[f"kind.{declared.kind}"] = "declared"
    for feed, extras in ledger.extra_columns.items():
        for column in ADDED_TO_GOLD.keys() & map(str.lower, extras):
            tables = [table for table, kinds in ADDED_TO_GOLD[column].items() if settings.feeds[feed].kind in kinds]
            rules |= {f"{table}.{column}": f"_{column}" for table in tables}
    return rules


def _patch(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str | None]:
    return {key: new.get(key) for key in sorted({*old, *new}) if old.get(key) != new.get(key)}


def _shaping_settings(settings: Settings, ledger: Ledger) -> dict[str, str]:
    """Those of the feeds that have rows."""
    if lost := sorted(ledger.rows.keys() - settings.feeds.keys()):
        raise SettingsError(
            f"The lake has rows of the feed `{lost[0]}`, which the settings lack. Add it under `feeds`."
        )
    values = {name: str(getattr(settings, name)) for name in _OF_THE_LAKE if ledger.rows}
    for feed in (settings.feeds[name] for name in ledger.rows):
        for name in (*_OF_ANY_FEED, *_OF_A_KIND.get(feed.kind, ())):
            values[f"feeds.{feed.name}.{name}"] = UNSET if (value := getattr(feed, name)) is None else str(value)
        for name, value in feed.model_dump(include={*_RESHAPING}).items():
            values[f"feeds.{feed.name}.{name}"] = json.dumps(value, sort_keys=True, ensure_ascii=False)
    return values


def _needed_once_set(feed: Feed, name: str) -> Request:
    """Most values only settle what was ambiguous. Some also overrule a default reading of accepted rows."""
    overrules = {"decimal": feed.decimal == ",", "date_order": (feed.kind, feed.date_order) == ("pos", "mdy")}
    return "rebuild" if overrules.get(name, True) else "replay"


def _needed_after_change(settings: Settings, key: str, was: str, now: str | None, request: Request | None) -> Request:
    if was == UNSET:
        _, feed, name = key.split(".")
        return _needed_once_set(settings.feeds[feed], name)
    if request != "rebuild":
        said = f"is now {now}, but the lake was built with {was}"
        raise SettingsError(
            f"`{key}` {said if len(said) < 200 else 'has changed'}. That changes past results: "
            "run `retail-lake rebuild`, or put the setting back."
        )
    return "rebuild"


def notes_to_record(
    settings: Settings, ledger: Ledger, is_published: bool, request: Request | None = None, rates: Rates | None = None
) -> Notes:
    """How the rules, settings, rates and request differ from what the ledger has. Refuses to mix two sets of rules."""
    is_upgrade, recorded = is_outdated(ledger), ledger.notes.get("settings", {})
    changed = _patch(recorded, _shaping_settings(settings, ledger))
    rules = _patch(ledger.notes.get("rules", {}), rules_in_force(settings, ledger)) if ledger.rows else {}
    requests: set[Request] = {request} if request else set()
    if rules and is_published:
        # A new table feed changes no other table.
        are_new_tables = all(key.startswith(A_TABLE) and key not in ledger.notes.get("rules", {}) for key in rules)
        requests.add("replay" if are_new_tables else "rebuild")
    # A newer release may come with other presets.
    of_presets = tuple(f"feeds.{name}." for name, feed in settings.feeds.items() if feed.preset and is_upgrade)
    for key in sorted(changed.keys() & recorded.keys()):
        if key.endswith(".kind"):
            raise SettingsError(f"`{key}` was {recorded[key]} when its rows were loaded. Give the new feed a new name.")
        if key == "currency" and closed_through(ledger):
            raise SettingsError(
                f"`currency` cannot change while months are closed, since they were signed in {recorded[key]}. "
                "Put it back, or first reopen each with `retail-lake close --reopen`."
            )
        if is_published and not key.startswith(of_presets):  # Otherwise there are no past results to disagree with.
            requests.add(_needed_after_change(settings, key, recorded[key], changed[key], request))
    notes: Notes = {"rules": rules, "settings": changed, "requests": dict.fromkeys(requests, uuid.uuid4().hex)}
    if rates is not None:
        written = {f"{currency} {day}": f"{rate:f}" for (currency, day), rate in rates.items()}
        notes["rates"] = _patch(ledger.notes.get("rates", {}), written)
    return {topic: patch for topic, patch in notes.items() if patch}
