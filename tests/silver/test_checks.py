"""A feed's own checks of its rows."""

import pytest

from retail_lake import SettingsError
from retail_lake.audit.row_checks import require_sound_checks
from retail_lake.silver.sales import SALES
from tests.frames import assert_rows, feed_of, parse


def test_a_check_sees_typed_values_and_a_blank_fails_none(engine):
    checks = {
        "too_dear": "unit_price > 500",
        "early": "sold_at < '2026-01-05' OR delivered_at < sold_at",
        "big_return": {"when": "is_return AND amount < -100"},
        "night": {"when": "hour(sold_at) BETWEEN 1 AND 5", "action": "warn"},
        "slow": {"when": "datediff(delivered_at, sold_at) > 7", "action": "warn"},
        "marked_up": "unit_price / unit_cost > 50 AND country <> 'France'",
    }
    lines = (
        *(
            "1|£1,000.00|1|2026-01-05|||",
            "2|90|1|2026-01-05|||",
            "3|600|1|2026-01-04|||",
            "4|9|1|2026-01-06|2026-01-05||",
        ),
        *(
            "C5|60|2|2026-01-05|||",
            "6|9|1|2026-01-05 03:00|2026-01-20||",
            "7|9|1|2026-01-05||0|",
            "8|99|1|2026-01-05||1|FR",
        ),
        "9|900|x|2026-01-05|||",
    )
    header = "InvoiceNo|UnitPrice|Quantity|InvoiceDate|Delivery_Date|Cost_Price|Country"
    assert_rows(
        parse(engine, SALES, feed_of("web", checks=checks), header, *lines),
        "invoice_id string, reasons string, _warnings string",
        *[("1", "too_dear", None), ("2", "", None), ("3", "too_dear,early", None), ("4", "early", None)],
        *[("C5", "big_return", None), ("6", "", "night,slow"), ("7", "marked_up", None), ("8", "", None)],
        ("9", "invalid_quantity", None),
    )


@pytest.mark.parametrize(
    ("checks", "said"),
    [
        ({"dear": "unit_prise > 5"}, "checks.dear: unknown column `unit_prise`; did you mean `unit_price`?"),
        ({"dear": "unit_price >"}, "checks.dear: `unit_price >` is not one SQL expression"),
        ({"dear": "unit_price"}, "a number where a condition is needed"),
        ({"dear": "reflect('java.lang.System', 'exit') = 1"}, "no function reflect"),
        ({"old": "sold_at < 'last year'"}, "'last year' is no time"),
        ({"old": "sold_at < 2020"}, "compares a time with a number"),
        ({"old": "year(city) < 2020"}, "takes only columns that are times"),
        ({"my_future_date": "true"}, "`future_date` is one of Retail Lake's own reasons"),
        ({"Too dear": "true"}, "checks.Too dear"),
        ({"dear": {"when": "true", "action": "drop"}}, "'reject' or 'warn'"),
    ],
)
def test_a_wrong_check_is_named(checks, said):
    with pytest.raises(SettingsError) as failure:
        require_sound_checks([feed_of("web", checks=checks)])
    assert said in str(failure.value)
