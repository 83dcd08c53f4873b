"""Sales, operations and customers."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from retail_lake.serve.answers.asking import Asking, Figures, all_rows, first_rows
from retail_lake.serve.models.requests import ByPeriod, Filtered, Limited

# Each list of products, with the most pressing first.
STOCK_LISTS = {
    "out_of_stock": "sold_in_30_days DESC",
    "running_out": "days_of_cover",
    "slow_moving": "stock_value DESC NULLS LAST",
}


def summary(asking: Asking, _: Filtered) -> Figures:
    return {
        **asking.kpis.row("kpi_summary"),
        "period": asking.period,
        "previous_period": asking.previous_period,
        "previous": asking.previous("kpi_summary"),
    }


def revenue_trend(asking: Asking, asked: ByPeriod) -> Figures:
    return {"points": asking.kpis.rows("SELECT * FROM revenue_trend ORDER BY period_start", period=asked.period)}


def top_products(asking: Asking, asked: Limited) -> Figures:
    return {
        "products": first_rows(asking.kpis, "kpi_products", "net_revenue DESC, product_id", asked.limit),
        "categories": first_rows(asking.kpis, "kpi_categories", "net_revenue DESC, category", asked.limit),
    }


def city_sales(asking: Asking, asked: Limited) -> Figures:
    return {
        "cities": first_rows(asking.kpis, "kpi_cities", "net_revenue DESC, country, city", asked.limit),
        "countries": first_rows(asking.kpis, "kpi_countries", "net_revenue DESC, country", asked.limit),
    }


def sales_channel(asking: Asking, asked: Limited) -> Figures:
    return {
        "channels": all_rows(asking.kpis, "kpi_channels", "net_revenue DESC, channel"),
        "stores": first_rows(asking.kpis, "named_stores", "net_revenue DESC, store, channel", asked.limit),
    }


def operations(asking: Asking, asked: Limited) -> Figures:
    kpis = asking.kpis.holding("chosen_period", "chosen_shipments")
    # A parcel that is late does not stop being so by having left before the chosen days.
    any_day = asking.kpis.where(replace(asked.filters, first_day=None, last_day=None))
    counted = "(SELECT *, count(*) OVER () AS total FROM kpi_overdue_shipments) AS overdue"
    overdue = first_rows(any_day, counted, "shipped_at, invoice_id, shipment_id", asked.limit)
    return {
        "delivery": kpis.row("kpi_delivery"),
        "previous_delivery": asking.previous("kpi_delivery"),
        "delivery_by_country": first_rows(kpis, "kpi_delivery_by_country", "shipments DESC, country", asked.limit),
        "delivery_days": all_rows(kpis, "kpi_delivery_days", "delivery_days"),
        "overdue_now": overdue[0]["total"] if overdue else 0,
        "overdue_shipments": overdue,
        "turnover": kpis.row("kpi_inventory_turnover"),
        "seasonality": all_rows(kpis, "kpi_seasonality", "season, position"),
    }


def inventory(asking: Asking, asked: Limited) -> Figures:
    kpis = asking.kpis.holding("chosen_period", "kpi_stock_cover")
    return {
        "summary": kpis.row("kpi_stock_summary"),
        "warehouses": all_rows(kpis, "kpi_warehouses", "warehouse_code"),
        **{
            status: first_rows(kpis, f"kpi_stock_cover WHERE status = '{status}'", f"{order}, product_id", asked.limit)
            for status, order in STOCK_LISTS.items()
        },
    }


def customers(asking: Asking, asked: Limited) -> Figures:
    def of_each_customer() -> Figures:
        kpis = asking.kpis.holding("customer_totals")
        return {
            "summary": kpis.row("kpi_customer_summary"),
            "segments": all_rows(kpis, "kpi_rfm_segments", "net_revenue DESC, segment"),
            "cities": first_rows(kpis, "kpi_customer_cities", "customers DESC, country, city", asked.limit),
        }

    def over_time() -> Figures:
        kpis = asking.kpis.holding("customer_months")
        return {
            "new_and_returning": all_rows(kpis, "kpi_new_and_returning", "month"),
            "cohorts": all_rows(kpis, "kpi_cohorts", "cohort, months_later"),
            "previous": asking.previous("kpi_customer_summary"),
        }

    by_lift = "lift DESC, orders DESC, product_id, with_product_id"
    # Side by side, since planning a query and handing over its rows each keep only one core busy.
    with ThreadPoolExecutor() as pool:
        parts = pool.submit(of_each_customer), pool.submit(over_time)
        pairs = first_rows(asking.kpis, "kpi_basket_pairs", by_lift, asked.limit)
    return {**parts[0].result(), **parts[1].result(), "basket_pairs": pairs}
