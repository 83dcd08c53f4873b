"""Sales: one row per invoice line."""

from collections.abc import Sequence

from retail_lake.gold.columns import UNKNOWN, date_key, key_or_unknown, or_unknown, product_key
from retail_lake.gold.dim_customer import with_customer_key
from retail_lake.gold.orders import with_order_key
from retail_lake.lakehouse.frames.keys import fact_key
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver.sales import TABLE


def fact_sales(sales: DataFrame, instants: DataFrame, extras: Sequence[str] = ()) -> DataFrame:
    """`instants` is the customers' timeline. With a return, `sales` must have the invoices that it may name."""
    identity = ("feed", "invoice_id", TABLE.sameness.line, TABLE.sameness.occasion, "line_seq")
    return with_customer_key(with_order_key(sales), instants).select(
        fact_key(*map(F.expr, identity)).alias("sales_key"),
        *("feed", "channel"),
        F.expr(f"coalesce(store, IF(channel = 'web', 'Online', '{UNKNOWN}')) AS store"),
        *("invoice_id", "order_id", "line_id", "sold_at", date_key("sold_at")),
        *(key_or_unknown("customer_key"), key_or_unknown("person_key"), product_key()),
        *(
            "is_return",
            "is_order_refund",
            "is_product",
            "quantity",
            "amount",
            "discount",
            "tax",
            "unit_price",
            "unit_cost",
            "tax_rate",
        ),
        *("currency", "fx_rate", "reporting_amount", "reporting_cost"),
        *map(or_unknown, ("city", "country", "pay_mode", "cashier_id")),
        "order_key",
        *map(quoted, extras),
    )
