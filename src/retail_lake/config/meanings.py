"""What each of a feed's columns holds. A workbook's numbers and merged cells are read by it."""

from collections.abc import Collection, Mapping

from retail_lake.config.kinds import RARE, Kind
from retail_lake.config.shaping import Shaping, kept_name
from retail_lake.config.table_feeds import ColumnType
from retail_lake.expressions import input_name
from retail_lake.intake.formats.headers import match_key
from retail_lake.intake.source import Meaning

_RATES = ("unit_price", "unit_cost", "discount_rate", "tax_rate", "stock_level", "weight_kg", "storage_temp_c")

# By role. The others are text.
_NUMBERS: Mapping[str, Meaning] = {
    **dict.fromkeys((*_RATES, "lead_time_days", "pack_size"), "rate"),
    **dict.fromkeys(("quantity", "amount", "quantity_change", "on_hand", "floor_area", "budget"), "total"),
    **dict.fromkeys(("discount", "on_order", *RARE), "adjustment"),
}


def type_of_role(role: str) -> ColumnType:
    return "number" if role in _NUMBERS else "timestamp" if role.endswith(("_at", "_on", "_from")) else "text"


def is_read_as_a_number(key: str, shaping: Shaping) -> bool:
    steps = (step for expression in shaping.expressions for step in expression.steps.values())
    return any(step.kind == "number" and input_name(key) in step.sql for step in steps)


def meanings(kind: Kind, shaping: Shaping, own_numbers: Collection[str] = ()) -> dict[str, Meaning]:
    """Of our columns, and of the copies that expressions read. `own_numbers` are a table feed's, by role."""
    numbers: Mapping[str, Meaning] = {**_NUMBERS, **dict.fromkeys(own_numbers, "total")}
    ours: dict[str, Meaning] = {name: numbers.get(role, "text") for role, name in kind.columns.items()}
    return ours | {kept_name(key): _of_an_input(key, ours, shaping) for key in shaping.inputs}


def _of_an_input(key: str, ours: Mapping[str, Meaning], shaping: Shaping) -> Meaning:
    if is_read_as_a_number(key, shaping):
        # Arithmetic does not show whether it is a price or an amount, so only an order's own may be repeated.
        return "rate" if key in map(match_key, shaping.order_columns) else "total"
    # It is handed on as it is written. Of several uses, the first of these is the safest.
    uses = {ours[name] for name, expression in shaping.derived.items() if key in expression.inputs}
    in_turn: tuple[Meaning, ...] = ("text", "total", "adjustment", "rate")
    return next((meaning for meaning in in_turn if meaning in uses), "text")
