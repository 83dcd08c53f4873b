"""One feed's settings."""

import codecs
import re
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, PrivateAttr, field_validator, model_validator

from retail_lake.config.checks import CheckName, RowCheck
from retail_lake.config.database import Database, check_database
from retail_lake.config.kinds import ADDED_COLUMNS, ALL_KINDS, GONE, KINDS, MOVEMENT_TYPES, SHOPS, Kind, KindName
from retail_lake.config.meanings import meanings, type_of_role
from retail_lake.config.model import Currency, Duration, refuse_unknown
from retail_lake.config.shaping import Shaping, kept_name
from retail_lake.config.table_feeds import ColumnType, OwnColumn, own_columns, shape_of
from retail_lake.intake import Source
from retail_lake.intake.formats.headers import match_key
from retail_lake.lakehouse.errors import SettingsError
from retail_lake.notation.times import COUNTS, pattern_rewrites

ONLY_FOR = {
    **dict.fromkeys(("order_columns", "prices_include_tax", "non_product_codes", "anonymous_customers"), SHOPS),
    **dict.fromkeys(("price_from_catalogue", "watch_stores"), SHOPS),
    "movement_types": ("inventory",),
    **dict.fromkeys(("key", "types"), ("table",)),
    "changes": ("products",),
    "period": ("budget",),
}


class Feed(Shaping):
    """One feed's settings. `Settings` fills in the defaults that depend on its name and kind."""

    name: str
    kind: KindName
    paths: tuple[str, ...]
    preset: str | None = None
    columns: Mapping[str, str] = {}
    personal_columns: tuple[str, ...] = ()
    extra_columns: Literal["all"] | tuple[str, ...] = ()
    encoding: str = "utf-8"
    sheets: tuple[str, ...] = ()
    date_order: Literal["dmy", "mdy"] | None = None
    date_format: str | None = None
    decimal: Literal[".", ","] | None = None
    timezone: str = "UTC"
    currency: Currency
    identical_lines: Literal["collapse", "keep"]
    negative_quantity: Literal["reject", "return"]
    zero_price: Literal["reject", "keep"] = "reject"
    negative_price: Literal["reject", "discount"] = "reject"
    invoice_scope: Literal["feed", "store", "store_day"] = "feed"
    redelivery: Literal["line", "invoice", "period"] = "line"
    return_pattern: str = r"^C(\d+)$"
    customer_namespace: str
    anonymous_customers: tuple[str, ...] = ()
    non_product_codes: tuple[str, ...] = ()
    movement_types: Mapping[str, str] = {}
    price_from_catalogue: bool = False
    checks: Mapping[CheckName, RowCheck] = {}
    watch_stores: bool = False
    changes: Literal["from_arrival"] | None = None
    period: Literal["day", "week", "month"] | None = None
    orders_from: str = "web"
    database: Database | None = None
    expect_every: Duration | None = Field(None, gt=timedelta(0))
    future_margin: Duration = Field(timedelta(days=2), ge=timedelta(0), le=timedelta(days=50_000))
    key: tuple[str, ...] = ()
    types: Mapping[str, ColumnType] = {}
    # The extra columns that the feed's lake already holds.
    _held: tuple[str, ...] = PrivateAttr(())
    # Of a table feed: the headers that joins name, each with the type that its use shows, if any.
    _asked: Mapping[str, ColumnType | None] = PrivateAttr({})
    _joined: Mapping[str, "Feed"] = PrivateAttr({})
    # Of a sales feed: whether the lake has a list of stores.
    _has_stores: bool = PrivateAttr(False)

    @field_validator("sheets", "anonymous_customers", "key", mode="before")
    @classmethod
    def _one_or_a_list(cls, given: Any) -> Any:
        return [given] if isinstance(given, str | int) else given or []

    @field_validator("date_format")
    @classmethod
    def _known_format(cls, date_format: str | None) -> str | None:
        if date_format is not None and date_format not in COUNTS:
            pattern_rewrites(date_format)
        return date_format

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            codecs.lookup(name)
        except LookupError:
            raise ValueError(f"unknown encoding `{name}`; common ones are utf-8, cp1252 and utf-16") from None
        return name

    @field_validator("timezone")
    @classmethod
    def _known_timezone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"unknown time zone `{name}`; use a name such as Europe/London") from None
        return name

    @field_validator("return_pattern")
    @classmethod
    def _pattern_with_a_group(cls, pattern: str) -> str:
        try:
            groups = re.compile(pattern).groups
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from None
        if not groups:
            raise ValueError(r"needs a group round the order's id, as in ^C(\d+)$")
        return pattern

    @field_validator("non_product_codes", "anonymous_customers")
    @classmethod
    def _as_ids(cls, codes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({code.strip().upper() for code in codes}))

    @field_validator("movement_types", mode="before")
    @classmethod
    def _theirs_to_ours(cls, given: Any) -> Any:
        """Ours are few, so the pairs may also be written as `columns` has them, with ours first."""
        if not isinstance(given, Mapping):
            return given
        ours_for: dict[str, str] = {}
        for key, values in given.items():
            for value in values if isinstance(values, list) else [values]:
                if isinstance(key, bool) or isinstance(value, bool):
                    raise ValueError("put quotes round a name such as ON, OFF or NO, which YAML reads as true or false")
                theirs, ours = (str(name).strip().upper() for name in (key, value))
                if theirs in MOVEMENT_TYPES and (ours not in MOVEMENT_TYPES or isinstance(values, list)):
                    theirs, ours = ours, theirs
                refuse_unknown("movement type", [ours], MOVEMENT_TYPES)
                if ours_for.setdefault(theirs, ours) != ours:
                    raise ValueError(f"`{theirs}` is both {ours_for[theirs]} and {ours}")
        return ours_for

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        if self.kind == "table" and not self.key:
            raise ValueError("a table needs a `key`: the header, or a list of them, that tells its rows apart")
        kind = self.shape
        refuse_unknown(
            "column in `columns` (our name comes first, and then your header)", self.columns, kind.columns.values()
        )
        refuse_unknown(
            "column in `derive` (our name comes first, and then the expression)", self.derive, kind.columns.values()
        )
        if both := sorted(self.columns.keys() & self.derive.keys()):
            raise ValueError(f"{both[0]} is in both `columns` and `derive`; keep one")
        for name, kinds in ONLY_FOR.items():
            if getattr(self, name) and self.kind not in kinds:
                raise ValueError(f"`{name}` is for feeds of the kind {' or '.join(kinds)}")
        if self.redelivery == "period" and self.kind not in ("web", "pos"):
            raise ValueError("`redelivery: period` is for feeds of the kind web or pos")
        check_database(self)
        for name, expression in self.derived.items():
            is_an_id = name in (kind.columns[role] for role in kind.group_by)
            if expression.has_sum and (is_an_id or self.kind not in ("web", "pos")):
                raise ValueError(f"derive.{name}: `sum` adds up an invoice's lines, so it cannot be used here")
        return self

    @property
    def partners(self) -> tuple[str, ...]:
        """The silver tables that its rows are looked up in, in the order in which that is done."""
        return (*self.join, *["products"] * self.price_from_catalogue, *["stores"] * self._has_stores)

    @property
    def has_stores(self) -> bool:
        return self._has_stores

    @property
    def joined_feeds(self) -> Mapping[str, "Feed"]:
        return self._joined

    def among(self, feeds: Mapping[str, "Feed"]) -> Self:
        """The same settings, knowing of the feeds that its rows are looked up in."""
        feed = self.model_copy()
        feed._joined = {name: feeds[name] for name in self.join}
        feed._has_stores = self.kind in SHOPS and any(other.kind == "stores" for other in feeds.values())
        return feed

    @property
    def own_columns(self) -> dict[str, OwnColumn]:
        """A table feed's, by match key."""
        if self.kind != "table":
            return {}
        of_the_key = {*map(match_key, self.key)}
        by_use = {name: kind for name, kind in self._asked.items() if kind and match_key(name) not in of_the_key}
        types = {**self.types, **{name: kind for name, kind in by_use.items() if name not in self.types}}
        return own_columns(self.key, types, (*self.columns, *self.derive, *self._asked))

    @property
    def shape(self) -> Kind:
        """The columns of its kind."""
        if self.kind == "table":
            return shape_of(self.own_columns, self.optional_columns)
        return ALL_KINDS[self.kind]

    def type_of(self, ours: str) -> ColumnType:
        if self.kind == "table":
            return self.own_columns[match_key(ours)].type
        return next(type_of_role(role) for role, name in self.shape.columns.items() if name == ours)

    def asked_for(self, columns: Mapping[str, ColumnType | None]) -> Self:
        feed = self.model_copy()
        feed._asked = columns
        return feed

    def holding(self, extras: Iterable[str]) -> Self:
        """The same settings, for a lake that has these extra columns."""
        feed = self.model_copy()
        feed._held = tuple(extras)
        for ours in self._added_columns:
            theirs = self.columns.get(ours, ours)
            if ours.casefold() in map(str.casefold, feed._held) and match_key(theirs) != match_key(ours):
                raise SettingsError(
                    f"feeds.{self.name}.columns: the lake holds an extra column named {ours}, so name `{theirs}` "
                    f"under `derive` in place of `columns`."
                )
        return feed

    @property
    def _added_columns(self) -> list[str]:
        return [ours for ours in ADDED_COLUMNS if self.kind in KINDS and ours in self.shape.columns.values()]

    @property
    def _given_way(self) -> set[str]:
        """Those of our younger columns whose header the user already has a use for, and has not given to ours."""
        listed = () if self.extra_columns == "all" else self.extra_columns
        derived_from = (key for expression in self.derived.values() for key in expression.inputs)
        in_use = {*map(match_key, (*listed, *self._held, *self.columns.values())), *derived_from}
        return {ours for ours in self._added_columns if ours not in self.columns and match_key(ours) in in_use}

    @property
    def spellings(self) -> dict[str, tuple[str, ...]]:
        """The headers that each of our columns is read from, best first."""
        kind, given_way = self.shape, self._given_way
        return {
            ours: (*filter(None, [self.columns.get(ours)]), ours, *kind.other_spellings.get(ours, ()))
            for ours in kind.columns.values()
            if ours not in given_way
        }

    def ours_spelt(self, key: str) -> list[str]:
        """Those of our columns that are read from a header with this match key."""
        return [ours for ours, spellings in self.spellings.items() if key in map(match_key, spellings)]

    @property
    def gone_column(self) -> str:
        return self.shape.columns.get("is_deleted", GONE)

    @property
    def source(self) -> Source:
        """What intake needs to know of the feed."""
        kind = self.shape
        groups = [roles for roles in kind.required if not (self.price_from_catalogue and "unit_price" in roles)]
        needed = [tuple(kind.columns[role] for role in roles) for roles in groups]
        required = [names for names in needed if self.derive.keys().isdisjoint(names)]
        # One that is neither ours nor an expression's is kept too, so that a misspelt name refuses the file.
        filled = {key: name for name in self.order_columns if not self.ours_spelt(key := match_key(name))}
        kept = filled | self.inputs
        required += [(kept_name(key), *self.ours_spelt(key)) for key in kept if not self.is_optional(key)]
        copies = {kept_name(key): (name,) for key, name in kept.items()}
        return Source(
            name=self.name,
            paths=self.paths,
            columns=self.spellings | copies | ({GONE: ()} if self.database and self.gone_column == GONE else {}),
            required=tuple(required),
            extra_columns=self.extra_columns,
            encoding=self.encoding,
            copies=frozenset(copies),
            personal=self.personal_columns,
            sheets=self.sheets,
            across=kind.across,
            meanings=meanings(kind, self, [own.role for own in self.own_columns.values() if own.type == "number"]),
        )
