"""The catalogue through time, and the cost that it gives a sale that has none."""

from dataclasses import replace

from retail_lake.gold.columns import PRODUCT_KEY, product_key
from retail_lake.gold.facts import with_amended
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.scratch import Found
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.tables.declaration import Flag, Number, Text, Timestamp
from retail_lake.silver.catalogue import periods
from retail_lake.silver.extras import our_name
from retail_lake.silver.products import PRODUCTS
from retail_lake.silver.values.exchange import Exchange
from retail_lake.silver.values.layers import with_sql
from retail_lake.silver.values.numbers import NO_NUMBER, rounded
from retail_lake.silver.values.text import NO_TEXT

NAME = "dim_product_history"
LABELS = ("name", "category", "subcategory", "brand")
TERMS = ("unit_cost", "cost_currency", "unit_price", "currency")
COST_COLUMNS = {
    "cost_source": Text("Where reporting_cost is from: line or catalogue. Null if the cost is unknown."),
    "_listed_cost": Number("The catalogue's cost of one unit at the time, if the line has no cost of its own."),
    "_listed_in": Text("The currency of that cost."),
}
_IN_FORCE = "unit_cost IS NULL AND product_key = _product AND sold_at >= _from AND (_to IS NULL OR sold_at < _to)"
_COSTS = (
    "product_key AS _product",
    "valid_from AS _from",
    "valid_to AS _to",
    "unit_cost AS _cost",
    "cost_currency AS _in",
)


@table(
    key=("product_key", "valid_from"),
    touched=lambda _: Groups(lambda rows: rows),
    columns={
        "product_key": PRODUCT_KEY,
        **PRODUCTS.fields("product_id", *LABELS, "unit_cost"),
        "cost_currency": Text("The currency of unit_cost."),
        **PRODUCTS.fields("unit_price"),
        "currency": Text("The currency of unit_price."),
        "reporting_unit_cost": Number(
            "unit_cost in the reporting currency, at the version's last rate. It values stock."
        ),
        "valid_from": Timestamp("The first instant of this version; 1970 for an entry with no date."),
        "valid_to": Timestamp("The first instant of the next version; null for the last."),
        "is_current": Flag("Whether this is the product's last version, even one that has yet to begin."),
    },
    refers_to={"product_key": "dim_product"},
)
def dim_product_history(products: DataFrame, *, exchange: Exchange | None = None) -> DataFrame:
    """One row per version of a product in the catalogue."""
    assert exchange, "costs need the lake's rates"
    last_instant = "coalesce(timestamp_micros(unix_micros(valid_to) - 1), TIMESTAMP '2100-01-01')"
    versions = with_sql(periods(products, (*LABELS, *TERMS)), _at=last_instant)
    return exchange.with_rate(versions, "_at", "cost_currency").select(
        *(product_key(), "product_id", *LABELS, *TERMS),
        F.expr(f"{rounded('unit_cost * fx_rate')} AS reporting_unit_cost"),
        *("valid_from", "valid_to", F.expr("valid_to IS NULL AS is_current")),
    )


def with_costs(
    facts: DataFrame, history: DataFrame | None, exchange: Exchange | None, source: str = "cost_source"
) -> DataFrame:
    """A sale with no `unit_cost` takes the catalogue's at its time, at its day's rate."""
    if history is None or exchange is None:
        return with_sql(
            facts, **{source: "IF(reporting_cost IS NULL, NULL, 'line')"}, _listed_cost=NO_NUMBER, _listed_in=NO_TEXT
        )
    costs = history.where("unit_cost IS NOT NULL").selectExpr(*_COSTS)
    rows = exchange.with_rate(facts.join(costs, F.expr(_IN_FORCE), "left"), "sold_at", "_in", "_cost_rate")
    listed = rounded(f"{rounded('quantity * _cost')} * _cost_rate")
    rows = with_sql(rows, reporting_cost=f"IF(unit_cost IS NULL, {listed}, reporting_cost)")
    named = "CASE WHEN reporting_cost IS NULL THEN NULL WHEN unit_cost IS NULL THEN 'catalogue' ELSE 'line' END"
    rows = with_sql(rows, **{source: named}, _listed_cost="_cost", _listed_in="_in")
    return rows.drop("_product", "_from", "_to", "_cost", "_in", "_cost_rate")


def with_stale_costs(build: Build, groups: Groups, exchange: Exchange) -> Groups:
    """A changed cost or rate restates only the sales that it applies to."""
    if NAME not in build.updated or NAME not in build.graph["fact_sales"].reads:
        return groups
    assert isinstance(groups.held, Found), "the groups' own rows are found first"
    rates = [
        f"OR _in = '{currency}' AND sold_at >= TIMESTAMP '{day}'" for currency, day in exchange.changed_since.items()
    ]
    stale = build.search.stage(
        f"""SELECT sales_key AS _stale, sold_at
        FROM (SELECT sales_key, sold_at, product_key, _listed_cost, _listed_in FROM facts WHERE unit_cost IS NULL) AS f
        LEFT JOIN (SELECT {", ".join(_COSTS)} FROM history WHERE unit_cost IS NOT NULL) AS h
            ON product_key = _product AND sold_at >= _from AND sold_at < coalesce(_to, TIMESTAMP '9999-01-01')
        LEFT JOIN (SELECT sales_key AS _touched FROM held) AS t ON sales_key = _touched
        WHERE _touched IS NULL
            AND (_listed_cost IS DISTINCT FROM _cost OR _listed_in IS DISTINCT FROM _in {" ".join(rates)})""",
        facts=build.stored("fact_sales"),
        history=build.stored(NAME),
        held=groups.held,
    )
    groups = with_amended(build, "fact_sales", groups, stale, lambda rows: rows)
    if (amended := groups.amended) is None:
        return groups
    return replace(groups, amended=with_costs(amended, build.read(NAME), exchange, our_name(amended, "cost_source")))
