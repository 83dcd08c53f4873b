"""How often each fault appears, as a share of its feed's rows."""

import difflib
from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from retail_lake.lakehouse.errors import SettingsError

Share = Annotated[float, Field(ge=0, le=1)]

# Faults that cannot fall on the same row, and the most that they may add up to. Those held to a half are rows that
# follow from another row: a cancellation from its sale, a botched movement from the one that was meant.
_LIMITS = (
    (("web_cancellation",), 0.5),
    (("pos_repeated_bill",), 0.9),
    (("pos_bad_quantity", "pos_negative_quantity"), 1),
    (("pos_missing_rate", "pos_negative_rate"), 1),
    (("inventory_no_sku", "inventory_negative_inward"), 0.5),
)


class Faults(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    web_cancellation: Share = 0.10
    web_negative_quantity: Share = 0.03
    web_no_price: Share = 0.02
    pos_repeated_bill: Share = 0.03
    pos_padded_name: Share = 0.02
    pos_bad_quantity: Share = 0.01
    pos_negative_quantity: Share = 0.01
    pos_day_first_date: Share = 0.10
    pos_missing_rate: Share = 0.01
    pos_negative_rate: Share = 0.01
    pos_no_loyalty_id: Share = 0.05
    pos_city_case: Share = 0.03
    pos_city_space: Share = 0.02
    pos_no_pay_mode: Share = 0.02
    pos_bad_cashier: Share = 0.01
    inventory_no_sku: Share = 0.02
    inventory_negative_inward: Share = 0.01
    inventory_month_name_date: Share = 0.15

    def changed(self, rates: Mapping[str, float | str]) -> "Faults":
        """With other rates, by name. `all` stands for every fault that is not named."""
        known = list(Faults.model_fields)
        named = {name: rate for name, rate in rates.items() if name != "all"}
        for name in named.keys() - known:
            nearest = difflib.get_close_matches(name, known, n=1)
            hint = f"did you mean `{nearest[0]}`?" if nearest else f"choose from all, {', '.join(known)}."
            raise SettingsError(f"--fault: there is no fault `{name}`; {hint}")
        others = dict.fromkeys(known, rates["all"]) if "all" in rates else self.model_dump()
        try:
            faults = Faults.model_validate(others | named)
        except ValidationError as error:
            name = found if (found := str(error.errors()[0]["loc"][0])) in named else "all"
            raise SettingsError(f"--fault {name}: give a share from 0 to 1, as 0.05, not `{rates[name]}`.") from None
        for names, most in _LIMITS:
            if (total := sum(getattr(faults, name) for name in names)) > most:
                raise SettingsError(f"--fault: {' plus '.join(names)} can be {most} at most, not {total:g}.")
        return faults
