"""What the catalogues' entries put in force for each product, and from when."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from retail_lake.config.kinds import ADDED_TO_PRODUCTS
from retail_lake.lakehouse.spark import Column, DataFrame, F, Window
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver.entries import FOR_EVER
from retail_lake.silver.extras import our_column
from retail_lake.silver.joins import key_in
from retail_lake.silver.records import KEY
from retail_lake.silver.values.layers import with_sql


def _entries(products: DataFrame) -> DataFrame:
    """Under our names, with `_is_gone` for a product that no catalogue lists any more."""
    rows = products.withColumns({name: our_column(products, name) for name in ADDED_TO_PRODUCTS})
    in_its_catalogue = "OVER (PARTITION BY product_id, feed)"
    rows = with_sql(rows, _is_listed=f"NOT is_deleted AND arrived_on <=> max(arrived_on) {in_its_catalogue}")
    rows = with_sql(
        rows,
        _is_gone="max(IF(_is_listed, 1, 0)) OVER (PARTITION BY product_id) = 0",
        _start=f"coalesce(valid_from, CAST(arrived_on AS TIMESTAMP), {FOR_EVER})",
        cost_currency="IF(unit_cost IS NULL, NULL, currency)",
        currency="IF(unit_price IS NULL, NULL, currency)",
    )
    # A dated row that was deleted from a product that lives on was a mistake, and never held.
    return rows.where("NOT is_deleted OR valid_from IS NULL OR _is_gone")


def in_force(products: DataFrame, columns: Sequence[str]) -> DataFrame:
    """For each product and `_start` of an entry, what `columns` are from then on, and whether it `is_deleted` by now.

    A blank changes nothing. Of two catalogues' entries with one start, one that still lists the product wins, and
    then the later.
    """
    in_turn = Window.partitionBy("product_id").orderBy("_start", ~F.col("is_deleted"), "load_id", "feed", "source_row")
    so_far = in_turn.rowsBetween(Window.unboundedPreceding, Window.currentRow)
    ever = in_turn.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    is_undated = F.col("valid_from").isNull()

    def held(name: str) -> Column:
        # The first value to arrive is no change, so it also holds before the day on which it did.
        first_to_arrive = F.first(F.when(is_undated, F.col(quoted(name))), ignorenulls=True).over(ever)
        return F.coalesce(F.last(quoted(name), ignorenulls=True).over(so_far), first_to_arrive).alias(name)

    is_the_first_start = F.col("_start") == F.first("_start").over(ever)
    has_always_held = is_the_first_start & F.first(is_undated).over(ever)
    rows = _entries(products).select(
        "product_id",
        F.when(has_always_held, F.expr(FOR_EVER)).otherwise(F.col("_start")).alias("_from"),
        *map(held, columns),
        "_is_gone",
        (~F.lead("_start").over(in_turn).eqNullSafe(F.col("_start"))).alias("_wins"),
    )
    return rows.where("_wins").drop("_wins").withColumnsRenamed({"_from": "_start", "_is_gone": "is_deleted"})


def periods(products: DataFrame, columns: Sequence[str]) -> DataFrame:
    """One row per product and period in which `columns` stay the same, with `valid_from` and `valid_to`.

    `valid_to` is exclusive, and null for the last. An entry with no date has always held, so its `valid_from` is 1970.
    Before the first ValidFrom of a product that has no such entry, nothing holds.
    """
    in_turn = Window.partitionBy("product_id").orderBy("_start")
    differs = [~F.col(name).eqNullSafe(F.lag(name).over(in_turn)) for name in columns]
    is_a_change = reduce(or_, differs, F.row_number().over(in_turn) == 1)
    changes = in_force(products, columns).withColumn("_is_a_change", is_a_change).where("_is_a_change")
    ends = F.col("_start").alias("valid_from"), F.lead("_start").over(in_turn).alias("valid_to")
    return changes.select("product_id", *ends, *columns)


def prices(products: DataFrame) -> DataFrame:
    """The catalogue as the partner of sales that have no price."""
    found = periods(products, ("unit_price", "currency")).where("unit_price IS NOT NULL")
    return found.selectExpr(
        f"product_id AS {KEY}", "valid_from", "valid_to", "unit_price AS _price", "currency AS _price_in"
    )


def with_prices(lines: DataFrame, catalogue: DataFrame, own_money: Sequence[str]) -> DataFrame:
    """A line with neither a price nor an amount takes the catalogue's price at its time, and that price's currency.

    `own_money` are its other amounts, which would change their worth with its currency.
    """
    key, is_unpriced = (
        key_in("products"),
        " AND ".join(f"{name} IS NULL AND {name}_fault IS NULL" for name in ("unit_price", "amount")),
    )
    lines = with_sql(lines, **{key: f"IF({is_unpriced}, product_id, NULL)"})
    in_force = F.expr(f"{key} = {KEY} AND sold_at >= valid_from AND (valid_to IS NULL OR sold_at < valid_to)")
    has_money = " OR ".join(f"coalesce(CAST({name} AS STRING) RLIKE '[1-9]', false)" for name in own_money) or "false"
    return with_sql(
        lines.join(catalogue, in_force, "left"),
        _waits_for_a_price=f"{key} IS NOT NULL AND _price IS NULL",
        _mixes_currencies=f"coalesce(_price_in != currency, false) AND ({has_money})",
        unit_price="coalesce(unit_price, _price)",
        currency="coalesce(_price_in, currency)",
    )
