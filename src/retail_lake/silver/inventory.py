"""Stock movements."""

from collections.abc import Collection

from retail_lake.config import Feed
from retail_lake.config.kinds import MOVEMENT_TYPES
from retail_lake.lakehouse.frames.rules import Rule
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import literal
from retail_lake.lakehouse.tables.declaration import Number, Text, Timestamp
from retail_lake.silver.records import (
    OF_A_TIMED_ROW,
    Lookups,
    Sameness,
    SilverTable,
    checked,
    has_fault,
    is_a_groups_total,
    is_a_total,
    is_in_the_future,
    is_unreadable,
)
from retail_lake.silver.values.layers import read_all, with_sql
from retail_lake.silver.values.numbers import numbers
from retail_lake.silver.values.places import COUNTRY, with_known_country
from retail_lake.silver.values.text import ids, is_damaged, texts
from retail_lake.silver.values.times import times

OPTIONAL = ("weight_kg", "storage_temp_c")


def rules() -> list[Rule]:
    movement_type, change = F.col("movement_type"), F.col("quantity_change")
    return [
        Rule("missing_log_id", F.col("log_id").isNull()),
        Rule("missing_product", F.col("product_id").isNull()),
        Rule("damaged_id", F.expr(is_damaged("log_id", "product_id"))),
        Rule("invalid_movement_type", movement_type.isNull() | ~movement_type.isin(*MOVEMENT_TYPES)),
        Rule("invalid_date", is_unreadable("moved_at")),
        Rule("ambiguous_date", has_fault("ambiguous", "moved_at")),
        Rule("future_date", is_in_the_future("moved_at")),
        Rule("invalid_quantity", is_unreadable("quantity_change")),
        Rule("zero_quantity", (change == 0) & ~movement_type.eqNullSafe("COUNT")),
        Rule("negative_count", (movement_type == "COUNT") & (change < 0)),
        Rule("negative_inward", (movement_type == "INWARD") & (change < 0)),
        Rule("ambiguous_number", has_fault("ambiguous", "quantity_change")),
        Rule("value_too_large", has_fault("too_large", "quantity_change")),
    ]


def with_our_types(movements: DataFrame, feed: Feed) -> DataFrame:
    ours = " ".join(f"WHEN {literal(theirs)} THEN '{name}'" for theirs, name in feed.movement_types.items())
    return with_sql(movements, movement_type=f"CASE movement_type {ours} ELSE movement_type END") if ours else movements


def with_signed_quantity(movements: DataFrame) -> DataFrame:
    """A count is a balance. What change it makes depends on the other movements, so gold works that out."""
    # Warehouses differ on whether an outward movement is written with a minus sign.
    signed = "IF(movement_type = 'OUTWARD', -abs(quantity_change), quantity_change)"
    return with_sql(
        movements,
        quantity_change=f"IF(movement_type = 'COUNT', NULL, {signed})",
        counted="IF(movement_type = 'COUNT', quantity_change, NULL)",
    )


def parse(movements: DataFrame, feed: Feed, lookups: Lookups, given: Collection[str]) -> DataFrame:
    movements = read_all(
        with_known_country(movements, lookups.countries) if "country" in given else movements,
        ids("log_id", "product_id", "warehouse_code", "movement_type"),
        texts("item_name", "batch", "supplier", "bin_location"),
        numbers(feed, "quantity_change", *OPTIONAL),
        times(feed, "moved_at"),
        COUNTRY,
        given=given,
    )
    is_total = f"{is_a_total('product_id', 'item_name')} OR {is_a_groups_total('log_id', lacking='product_id')}"
    return (
        movements.transform(with_our_types, feed)
        .transform(checked, feed, rules(), OPTIONAL, is_total)
        .transform(with_signed_quantity)
    )


INVENTORY = SilverTable(
    "silver/inventory",
    kinds=("inventory",),
    parse=parse,
    grain="One row per accepted warehouse log entry.",
    columns={
        "log_id": Text("The warehouse's id for the movement."),
        "moved_at": Timestamp("The time of the movement, on the warehouse's clock."),
        "warehouse_code": Text("The warehouse."),
        "product_id": Text("The product's code."),
        "item_name": Text("The product's name in the log."),
        "movement_type": Text("INWARD, OUTWARD, ADJUSTMENT or COUNT."),
        "quantity_change": Number("Units added; negative for those taken away."),
        "counted": Number("The units that a COUNT found."),
        "batch": Text("The supplier's batch."),
        "supplier": Text("Who supplied the goods."),
        "country": Text("Where the goods came from."),
        "weight_kg": Number("The weight in kilograms."),
        "storage_temp_c": Number("The storage temperature in degrees Celsius."),
        "bin_location": Text("The place in the warehouse."),
        **OF_A_TIMED_ROW,
    },
    sameness=Sameness(
        facts=("log_id", "product_id", "moved_at", "quantity_change", "counted", "warehouse_code"),
        steady={"warehouse": "warehouse_code", "day": "CAST(moved_at AS DATE)", "product": "product_id"},
    ),
    group="log_id",
    times=("moved_at",),
)
