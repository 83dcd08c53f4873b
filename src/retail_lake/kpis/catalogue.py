"""The SQL files. Those in `views/` are public; those in `parts/` are what several of them share.

A file is one query in DuckDB's dialect. It may select from a table or from another file, by name.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

from retail_lake.graph.declared import facts_among, our_tables
from retail_lake.lakehouse.tables.declaration import dotted
from retail_lake.silver.declared import lines_in
from retail_lake.state.closings import CLOSINGS

_SQL = files(__package__) / "sql"

# One definition, under a name for each value of its `$period`.
TRENDS = {f"kpi_revenue_by_{period}": period for period in ("day", "week", "month")}
# One definition too, under a name for each level: what it groups by, and the lines that it takes.
_TRADING_LEVELS = {
    "total": ("id", "(SELECT *, 'Total' AS id FROM trading_lines)"),
    "week": ("week_key", "trading_lines"),
    "week_and_store": ("week_key, store_id, standing", "trading_lines"),
    "region": ("id", "trading_in_regions"),
    "store": ("store_id", "trading_lines"),
    "category": ("id", "trading_in_categories"),
    "product": ("product_key", "trading_lines"),
    "product_proper": ("product_key", "(SELECT * FROM trading_lines WHERE is_product)"),
}
# Counting orders is half the work, and nothing shows them for these.
_WITHOUT_ORDERS = ("week_key", "product_key")
VIEWS = tuple(sorted([*(file.name.removesuffix(".sql") for file in (_SQL / "views").iterdir()), *TRENDS]))

_NO_ROWS = "SELECT CAST(NULL AS VARCHAR) AS feed, CAST(NULL AS TIMESTAMP) AS loaded_at WHERE false"


def bronze_feeds(table_names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(name.removeprefix("bronze/") for name in table_names if name.startswith("bronze/")))


@dataclass(frozen=True)
class Shape:
    """What differs from one lake's tables to another's."""

    bronze_feeds: tuple[str, ...] = ()
    # SQL for the order of a sale, and of a parcel.
    sales_order: str = "order_key"
    parcels_order: str = "order_key"
    # SQL for a product's own lead time and pack size.
    lead_time_column: str = "p.lead_time_days"
    pack_size_column: str = "p.pack_size"
    # Lakes differ in their kinds of feed, and one of an earlier release lacks the tables that were added since.
    tables: frozenset[str] = field(default_factory=lambda: frozenset(table.name for table in our_tables()))

    @classmethod
    def of(cls, table_names: Collection[str], rules: Mapping[str, str]) -> "Shape":
        """`rules` are a run's. Tables that the first release wrote have none, and no `order_key`."""
        feeds, tables = bronze_feeds(table_names), frozenset(table_names)
        if not rules:
            return cls(feeds, "feed || ' ' || invoice_id", "order_feed || ' ' || invoice_id", "NULL", "NULL", tables)
        sales, parcels = (rules.get(f"gold/{fact}.order_key", "order_key") for fact in ("fact_sales", "fact_shipments"))
        lead, pack = (rules.get(f"gold/dim_product.{name}", name) for name in ("lead_time_days", "pack_size"))
        return cls(feeds, sales, parcels, f"p.{lead}", f"p.{pack}", tables)


def _words(sql: str) -> set[str]:
    return set(re.findall(r"\w+", sql.lower()))


def views_named_in(query: str, views: Iterable[str] = VIEWS) -> list[str]:
    """The views that a query may need: those it names, or all if it lists what there is. One too many does no harm."""
    words = _words(query)
    lists_views = {"show", "tables"} <= words or words & {"information_schema", "duckdb_views", "duckdb_columns"}
    return [view for view in views if lists_views or view in words]


@cache
def _files() -> dict[str, str]:
    found = (file for folder in ("parts", "views") for file in (_SQL / folder).iterdir())
    return {file.name.removesuffix(".sql"): file.read_text(encoding="utf-8") for file in found}


def _placed_rows(shape: Shape) -> str:
    """By feed, the lines in each silver table and in its fact. Where there is no fact, silver is as far as they go."""
    facts = {table.restates: table.bare_name for table in facts_among(shape.tables)}
    return " UNION ALL ".join(
        f"SELECT feed, '{place}' AS place, count(*) AS lines FROM {name} WHERE {is_a_line} GROUP BY feed"
        for silver, is_a_line in lines_in(shape.tables).items()
        for place, name in (("silver", f'silver."{silver}"'), ("gold", facts.get(silver, f'silver."{silver}"')))
        if (place, silver) != ("gold", "products")
    )


def _stand_ins(shape: Shape) -> dict[str, str]:
    """For the parts that read a table which the lake lacks."""
    needs = {
        "catalogue_costs": "gold/dim_product_history",
        "stock_lists": "gold/fact_stock",
        "budget_days": "gold/fact_budget",
        "store_names": "gold/dim_store",
        **dict.fromkeys(("closed_months", "signed_entries", "open_adjustments"), CLOSINGS.name),
    }
    return {part: _files()[f"no_{part}"] for part, table in needs.items() if table not in shape.tables}


def _filled(sql: str, **names: str) -> str:
    return re.sub(rf"\$({'|'.join(names)})\b", lambda found: names[found[1]], sql)


def _trading_levels() -> dict[str, str]:
    return {
        f"trading_by_{level}": _filled(
            _files()["trading_figures"],
            group=group,
            lines=lines,
            orders="CAST(NULL AS BIGINT)" if group in _WITHOUT_ORDERS else "count(DISTINCT order_key)",
            has_last_year="week_has_last_year" if "week_key" in group else "span_has_last_year",
        )
        for level, (group, lines) in _TRADING_LEVELS.items()
    }


@lru_cache(maxsize=8)
def definitions(shape: Shape) -> Mapping[str, str]:
    """By name. The parts that read every feed's table, or every kind's, cannot be files."""
    landed = [f"SELECT '{feed}' AS feed, _ingested_at AS loaded_at FROM bronze.{feed}" for feed in shape.bronze_feeds]
    trends = {name: _filled(_files()["revenue_trend"], period=f"'{period}'") for name, period in TRENDS.items()}
    columns = {name: value for name, value in vars(shape).items() if isinstance(value, str)}
    written = {name: _filled(sql, **columns) for name, sql in _files().items()}
    made = {"landed_rows": " UNION ALL ".join(landed) or _NO_ROWS, "placed_rows": _placed_rows(shape)}
    return written | trends | _trading_levels() | made | _stand_ins(shape)


def names_read_of(table: str, shape: Shape) -> set[str]:
    """In lower case, words among which is each column that the definitions read of the table.

    Gold's columns are handed from one definition to the next. Those of bronze and silver are named where they are read.
    """
    is_handed_on = not table.startswith(("bronze/", "silver/"))
    texts = (re.sub('--.*|"', "", sql) for sql in definitions(shape).values())
    return _words(" ".join(sql for sql in texts if is_handed_on or dotted(table) in sql))
