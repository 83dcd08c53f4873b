"""The lake's settings, and loading them."""

import difflib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self, get_args

import yaml
from pydantic import Field, ValidationError, field_validator, model_validator

from retail_lake.config.calendar import NRF, Calendar
from retail_lake.config.feed import Feed
from retail_lake.config.kinds import ALL_KINDS, KINDS, OF_A_SIMULATED_CHAIN, SIMULATED_LAKE, SIMULATED_STORES, KindName
from retail_lake.config.linking import linked
from retail_lake.config.model import Currency, Model, WithUrl, refuse_unknown
from retail_lake.config.ordering import Ordering
from retail_lake.config.preset import with_preset
from retail_lake.config.rates_format import RatesFormat, with_format_apart
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.lakehouse.storage import is_remote

SETTINGS_FILE = "retail-lake.yml"
# The settings that are paths or URIs.
PLACES = ("landing", "lake", "fx_rates", "views", "tables", "checks")


def _with_defaults(name: str, given: Mapping[str, Any], currency: Any) -> dict[str, Any]:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", str(name)):
        raise ValueError(f"feeds.{name}: a feed's name becomes a table's, so use lower-case letters, digits and _")
    try:
        given = with_preset(given)
    except ValueError as error:
        raise ValueError(f"feeds.{name}: {error}") from None
    if name not in ALL_KINDS and "kind" not in given:
        nearest = "".join(f", or did you mean `{near}`?" for near in difflib.get_close_matches(name, ALL_KINDS, n=1))
        raise ValueError(f"feeds.{name}: give it a `kind` ({', '.join(get_args(KindName))}){nearest}")
    if name in KINDS and given.get("kind", name) != name:
        raise ValueError(f"feeds.{name}: this name is kept for the kind `{name}`; choose another")
    is_till, is_budget = (given.get("kind", name) == kind for kind in ("pos", "budget"))
    defaults = {
        "kind": name,
        "paths": [f"{name}/**/*", *[kind.growing_file for usual, kind in KINDS.items() if usual == name]],
        "currency": currency,
        "identical_lines": "keep" if is_till or is_budget else "collapse",
        "negative_quantity": "return" if is_till else "reject",
        "invoice_scope": "store" if is_till else "feed",
        "customer_namespace": name,
        **({"redelivery": "invoice"} if is_budget else {}),
    }
    if isinstance(database := given.get("database"), Mapping) and given.get("kind", name) != "products":
        given = {**given, "database": {"table": name, **database}}
    return {**defaults, **given, "name": name}


class Settings(Model):
    landing: str = "data/landing"
    lake: str = "data/lake"
    catalog: str | None = None
    schema_prefix: str = "retail_"
    engine: Literal["spark", "sail"] = "spark"
    currency: Currency = "GBP"
    fx_rates: str | None = None
    fx_rates_format: RatesFormat = RatesFormat()
    views: str | None = None
    tables: str | None = None
    checks: str | None = None
    notify: WithUrl | None = None
    calendar: Calendar = NRF
    ordering: Ordering = Ordering()
    delivery_promise_days: int = Field(2, ge=0)
    max_reject_share: float = Field(0.25, ge=0, le=1)
    partition_by: Literal["none", "month", "day"] = "none"
    liquid_clustering: bool = False
    feeds: Mapping[str, Feed]

    @model_validator(mode="before")
    @classmethod
    def _with_usual_feeds(cls, given: Any) -> Any:
        if not isinstance(given, Mapping) or not isinstance(given.get("feeds") or {}, Mapping):
            return given
        feeds = {}
        for name, feed in {**dict.fromkeys(KINDS), **(given.get("feeds") or {})}.items():
            is_written = isinstance(feed or {}, Mapping)
            feeds[name] = _with_defaults(name, feed or {}, given.get("currency", "GBP")) if is_written else feed
        return {**given, "feeds": feeds}

    @model_validator(mode="before")
    @classmethod
    def _rates_as_a_mapping(cls, given: Any) -> Any:
        return with_format_apart(given)

    @field_validator("feeds")
    @classmethod
    def _linked(cls, feeds: Mapping[str, Feed]) -> Mapping[str, Feed]:
        return linked(feeds)

    @field_validator(*PLACES, mode="before")
    @classmethod
    def _path_as_text(cls, place: Any) -> Any:
        return str(place) if isinstance(place, Path) else place

    @model_validator(mode="after")
    def _catalog_has_spark(self) -> Self:
        if self.catalog and self.engine == "sail":
            raise ValueError("a `catalog` needs `engine: spark`; Sail keeps its tables in a folder")
        return self

    @model_validator(mode="after")
    def _clustering_has_a_catalog(self) -> Self:
        if self.liquid_clustering and not self.catalog:
            raise ValueError("`liquid_clustering` needs a `catalog`; in a folder, `maintain` sorts the facts by time")
        if self.liquid_clustering and self.partition_by != "none":
            raise ValueError("Delta allows `liquid_clustering` or `partition_by`, and not both")
        return self

    @model_validator(mode="after")
    def _budgets_need_no_rates(self) -> Self:
        for feed in self.feeds.values():
            if feed.kind == "budget" and feed.currency != self.currency:
                raise ValueError(f"feeds.{feed.name}: a budget is in {self.currency}; `derive` its Amount at your rate")
        return self

    @model_validator(mode="after")
    def _shipments_have_orders(self) -> Self:
        shops = [feed.name for feed in self.feeds.values() if feed.kind in ("web", "pos")]
        named = [feed.orders_from for feed in self.feeds.values() if feed.kind == "shipments"]
        refuse_unknown("sales feed in `orders_from`", named, shops)
        return self


def located(place: str | Path, start: Path = Path()) -> str:
    """A URI as it is; a path made absolute."""
    return str(place) if is_remote(str(place)) else str((start / Path(place).expanduser()).resolve())


def _read(file: Path) -> dict[str, Any]:
    try:
        written = yaml.safe_load(file.read_bytes()) or {}
    except OSError as error:
        raise SettingsError(f"Cannot read the settings file {file}: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise SettingsError(f"{file} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(written, dict):
        raise SettingsError(f"{file} should hold settings, one to a line, such as `currency: GBP`.")
    return written


def _is_a_simulated_chain(places: Mapping[str, str]) -> bool:
    # Not `Path.exists`, which raises where a folder may not be entered, and many commands never look in landing.
    marks = {"landing": SIMULATED_STORES, "lake": SIMULATED_LAKE}
    return any(os.access(f"{places.get(place)}/{mark}", os.F_OK) for place, mark in marks.items())


def load_settings(file: str | Path | None = None, **options: Any) -> Settings:
    """Settings from `file`, if given, and then from `options`, which win. An option that is None is not given."""
    written = _read(Path(file)) if file else {}
    options = {name: value for name, value in options.items() if value is not None}
    try:
        settings = Settings.model_validate(written | options)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
        where = where.replace("fx_rates_format", "fx_rates")
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] != "value_error":
            problem += f", not {first['input']!r}"
        raise SettingsError(": ".join(filter(None, [str(file or "Settings"), where, problem]))) from None
    beside_file = Path(file).parent if file else Path()
    places = {
        name: located(place, Path() if name in options else beside_file)
        for name in PLACES
        if (place := getattr(settings, name))
    }
    lacking = {name: None for name in OF_A_SIMULATED_CHAIN if name not in settings.feeds}
    if lacking and _is_a_simulated_chain(places):
        return load_settings(file, **options | {"feeds": {**((written | options).get("feeds") or {}), **lacking}})
    return settings.model_copy(update=places)
