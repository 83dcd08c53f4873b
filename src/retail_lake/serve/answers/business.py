"""Sales, operations and customers."""

from concurrent.futures import ThreadPoolExecutor

from retail_lake.serve.answers.asking import Asking, Figures, FirstRows, all_rows, first_rows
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
    any_day = asking.kpis.between(None, None)
    overdue = first_rows(any_day, "kpi_overdue_shipments", "shipped_at, invoice_id, shipment_id", asked.limit)
    kept = {row["country"]: row for row in kpis.rows("SELECT * FROM kpi_promises_kept")}
    countries = first_rows(kpis, "kpi_delivery_by_country", "shipments DESC, country", asked.limit)
    before = asking.previous("kpi_delivery")
    slowest_first = "days_taken DESC, shipped_at, invoice_id, shipment_id"
    return {
        "delivery": kpis.row("kpi_delivery") | kept.get(None, {}),
        "previous_delivery": before and before | (asking.previous("all_promises_kept") or {}),
        "delivery_by_country": FirstRows(row | kept[row["country"]] for row in countries),
        "delivery_days": all_rows(kpis, "kpi_delivery_days", "delivery_days"),
        "overdue_now": overdue.total,
        "overdue_shipments": overdue,
        "late_shipments": first_rows(kpis, "kpi_late_shipments", slowest_first, asked.limit),
        "turnover": kpis.row("kpi_inventory_turnover"),
        "seasonality": all_rows(kpis, "kpi_seasonality", "season, position"),
    }


def inventory(asking: Asking, asked: Limited) -> Figures:
    kpis = asking.kpis.holding("chosen_period", "selling_days", "sold_lately", "kpi_stock_cover")
    [days] = kpis.rows("SELECT min(date) AS first_day, max(date) AS last_day FROM selling_days")
    return {
        "selling_days": days if days["last_day"] else None,
        "never_stocked": first_rows(kpis, "kpi_never_stocked", "sold_in_30_days DESC, product_id", asked.limit),
        "summary": kpis.row("kpi_stock_summary"),
        "warehouses": all_rows(kpis, "kpi_warehouses", "warehouse_code"),
        **{
            status: first_rows(kpis, f"kpi_stock_cover WHERE status = '{status}'", f"{order}, product_id", asked.limit)
            for status, order in STOCK_LISTS.items()
        },
    }


def customers(asking: Asking, asked: Limited) -> Figures:
    def of_each_customer() -> Figures:
        kpis = asking.kpis.holding("customer_totals", "whole_customers")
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

    by_lift = "sure_lift DESC, orders DESC, lift DESC, product_id, with_product_id"
    # Side by side, since planning a query and handing over its rows each keep only one core busy.
    with ThreadPoolExecutor() as pool:
        parts = pool.submit(of_each_customer), pool.submit(over_time)
        pairs = first_rows(asking.kpis, "basket_pairs", by_lift, asked.limit)
    return {**parts[0].result(), **parts[1].result(), "basket_pairs": pairs}
