"""Sales."""

from functools import partial
from operator import call

from retail_lake.gold import columns
from retail_lake.gold.columns import STORE, date_key, extra_columns, key_or_unknown, or_unknown, product_key, store_key
from retail_lake.gold.dim_customer import on_the_wrong_version, versions_since, with_customer_key, with_stale_keys
from retail_lake.gold.dim_product_history import COST_COLUMNS, with_costs, with_stale_costs
from retail_lake.gold.facts import rows_of
from retail_lake.gold.orders import with_order_key
from retail_lake.lakehouse.frames.keys import fact_key
from retail_lake.lakehouse.graph.building import Build, Groups
from retail_lake.lakehouse.graph.declaring import table
from retail_lake.lakehouse.spark import DataFrame, F
from retail_lake.lakehouse.steps import at_once
from retail_lake.lakehouse.tables.declaration import Text
from retail_lake.silver.sales import SALES
from retail_lake.silver.values.exchange import Exchange

MEASURES = (
    *("is_return", "is_order_refund", "is_product", "quantity", "amount", "discount", "tax", "unit_price", "unit_cost"),
    *("tax_rate", "currency", "fx_rate", "reporting_amount", "reporting_cost"),
)
LABELS = ("city", "country", "pay_mode", "cashier_id")


def _touched(build: Build, *, exchange: Exchange | None = None) -> Groups | None:
    """Silver judges a return together with the invoice that it names, so both are here."""
    touched = build.touched.get("sales")
    lines = [partial(rows_of, build, name, touched, "invoice_id", "sold_at") for name in ("sales", "fact_sales")]
    sales, held, customers = at_once(call, [*lines, partial(versions_since, build)])
    # The transform reads the sales several times.
    groups = Groups(held, {"sales": build.stage(sales) if touched else sales, "dim_customer": customers})
    groups = with_stale_keys(build, "fact_sales", groups, held)
    groups = with_stale_costs(build, groups, exchange) if exchange else groups
    return groups if touched or groups.amended is not None else None


@table(
    key="sales_key",
    by="order_id",
    touched=_touched,
    ordered_by="sold_at",
    in_step=("date_key",),
    columns={
        "sales_key": Text("Identifies the line, and is the same after a rebuild."),
        **SALES.fields("feed", "channel", "store", "invoice_id", "order_id", "line_id", "sold_at"),
        **{"date_key": columns.DATE_KEY, **columns.CUSTOMER_KEYS, "product_key": columns.PRODUCT_KEY},
        **SALES.fields(*MEASURES, *LABELS),
        "order_key": columns.ORDER_KEY,
        **COST_COLUMNS,
    },
    may_read={"dim_product_history": {}, "dim_store": columns.STORE_KEY},
    refers_to={f"{name}_key": f"dim_{name}" for name in ("customer", "product", "date", "store")},
    restates="sales",
    sums={name: name for name in ("quantity", "amount", "reporting_amount")},
    never=on_the_wrong_version("fact_sales"),
)
def fact_sales(
    sales: DataFrame,
    dim_customer: DataFrame,
    dim_product_history: DataFrame | None = None,
    dim_store: DataFrame | None = None,
    *,
    exchange: Exchange | None = None,
) -> DataFrame:
    """One row per invoice line. Returns are negative, so the sum of reporting_amount is net revenue."""
    identity = ("feed", "invoice_id", SALES.sameness.line, SALES.sameness.occasion, "line_seq")
    lines = sales.transform(with_order_key).transform(with_customer_key, dim_customer, sales)
    facts = lines.select(
        fact_key(*map(F.expr, identity)).alias("sales_key"),
        *("feed", "channel"),
        F.expr(f"{STORE} AS store"),
        *("invoice_id", "order_id", "line_id", "sold_at"),
        *(date_key("sold_at"), key_or_unknown("customer_key"), key_or_unknown("person_key"), product_key()),
        *MEASURES,
        *map(or_unknown, LABELS),
        *("order_key", *extra_columns(sales)),
    )
    facts = facts if dim_store is None else facts.withColumn("store_key", store_key("store"))
    return with_costs(facts, dim_product_history, exchange)
