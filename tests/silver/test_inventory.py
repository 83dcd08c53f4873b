from retail_lake.silver.inventory import INVENTORY
from tests.frames import assert_rows, feed_of, parse


def test_movements_are_signed_by_their_type_and_checked(spark):
    cases = {
        "A|inward|5": (5, ""),
        "A|OUTWARD|5": (-5, ""),
        "A|OUTWARD|-5": (-5, ""),
        "A|ADJUSTMENT|-5": (-5, ""),
        "A|INWARD|-5": (-5, "negative_inward"),
        "|INWARD|0": (0, "missing_product,zero_quantity"),
        "A|LOST|x": (None, "invalid_movement_type,invalid_quantity"),
    }
    lines = [f"L{number}|Feb 13, 2026|{line}" for number, line in enumerate(cases)]
    assert_rows(
        parse(spark, INVENTORY, feed_of("inventory"), "LogID|EventDate|SKU_ID|MovementType|Quantity_Change", *lines),
        "log_id string, moved_at timestamp, quantity_change money, reasons string",
        *[(f"L{number}", "2026-02-13", *result) for number, result in enumerate(cases.values())],
    )
