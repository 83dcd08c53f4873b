"""A real year's demand, replayed against the order list and against simpler ways to order.

    python benchmarks/ordering.py LANDING FOLDER

LANDING has the Online Retail data set in `web/`. FOLDER gets its lake. docs/trading.md has the method.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa

import retail_lake
from retail_lake import Settings
from retail_lake.kpis.catalogue import Shape
from retail_lake.kpis.runner import Kpis
from retail_lake.lakehouse.readers.duckdb_reader import DuckDBReader

LEAD_DAYS, LAUNCH_DAYS, WARM_UP_DAYS, DAYS_LISTED = 7, 14, 35, 31
SUNDAY = 6
# An order that is cancelled on the day is no demand.
DEMAND = """
    SELECT product_key, CAST(sold_at AS DATE) AS day, CAST(sum(quantity) AS BIGINT) AS units,
        CAST(sum(reporting_amount) AS DOUBLE) AS worth
    FROM fact_sales WHERE is_product GROUP BY ALL HAVING sum(quantity) > 0"""


@dataclass
class Shop:
    """The arrays are by product and day."""

    days: list[date]
    keys: np.ndarray
    demand: np.ndarray
    sold: np.ndarray
    closing: np.ndarray
    arriving: np.ndarray


Policy = Callable[[Shop, int], np.ndarray]


def what_sold(shop: Shop, today: int) -> np.ndarray:
    return shop.sold[:, max(today - 6, 0) : today + 1].sum(axis=1)


def what_was_asked_for(shop: Shop, today: int) -> np.ndarray:
    return shop.demand[:, max(today - 6, 0) : today + 1].sum(axis=1)


def order_list(settings: Settings, service_level: float) -> Policy:
    """The product's own view, over the sales that the replay could serve and its own stock lists."""
    kept = ("dim_date", "dim_product", "fact_inventory", "fact_shipments")
    tables = {f"gold/{name}": retail_lake.sql(settings, f"FROM {name}") for name in kept}
    ordering = {"lead_time_days": LEAD_DAYS, "service_level": service_level}
    settings = retail_lake.load_settings(ordering=ordering)

    def policy(shop: Shop, today: int) -> np.ndarray:
        lately = np.arange(max(today - DAYS_LISTED, 0), today + 1)
        days = np.array(shop.days, "M8[D]")
        day_keys = np.array([int(f"{day:%Y%m%d}") for day in shop.days])

        def rows(values: np.ndarray, name: str, is_kept: np.ndarray, **same: object) -> pa.Table:
            product, day = np.nonzero(is_kept[:, lately])
            day = lately[day]
            columns = {"product_key": shop.keys[product], "date_key": day_keys[day], name: values[product, day]}
            columns |= {"sold_at": days[day], "on_order": shop.arriving[:, today + 1 :].sum(axis=1)[product]}
            return pa.table(columns | {name: pa.repeat(value, len(day)) for name, value in same.items()})

        of_a_sale = {"store": "Online", "is_return": False, "is_product": True, "unit_cost": 1, "fx_rate": 1}
        replayed = {
            "gold/fact_sales": rows(shop.sold, "quantity", shop.sold > 0, feed="web", **of_a_sale),
            "gold/fact_stock": rows(shop.closing, "on_hand", shop.closing > 0, feed="stock", location="Online"),
        }
        shape = Shape(tables=frozenset({*tables, *replayed}))
        reader = DuckDBReader.of_copies((tables | replayed).items())
        kpis = Kpis(reader, settings, shape).holding("data_span", "selling_days")
        found = kpis.query(
            "SELECT p.product_key, CAST(o.order_quantity AS BIGINT) FROM kpi_order_list AS o "
            "JOIN dim_product AS p ON p.product_id = o.product_id WHERE o.order_quantity > 0"
        )
        orders = np.zeros(len(shop.keys), np.int64)
        orders[np.searchsorted(shop.keys, found[0].to_numpy())] = found[1].to_numpy()
        return orders

    return policy


def replay(days: list[date], keys: np.ndarray, demand: np.ndarray, policy: Policy) -> Shop:
    """Demand that finds no stock is lost. A new product arrives with what its first two weeks will ask for."""
    arriving = np.zeros((len(keys), len(days) + LEAD_DAYS + 1), np.int64)
    shop = Shop(days, keys, demand, np.zeros_like(demand), np.zeros_like(demand), arriving)
    first = (demand > 0).argmax(axis=1)
    launch = np.array([row[day : day + LAUNCH_DAYS].sum() for row, day in zip(demand, first, strict=True)])
    stock = np.zeros(len(keys), np.int64)
    for today, day in enumerate(days):
        stock = stock + arriving[:, today] + launch * (first == today)
        shop.sold[:, today] = np.minimum(stock, demand[:, today])
        shop.closing[:, today] = stock = stock - shop.sold[:, today]
        if day.weekday() == SUNDAY:
            arriving[:, today + LEAD_DAYS + 1] += policy(shop, today)
    return shop


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("landing", type=Path)
    parser.add_argument("folder", type=Path)
    asked = parser.parse_args()
    settings = retail_lake.load_settings(landing=asked.landing, lake=asked.folder, engine="sail")
    retail_lake.run(settings)
    found = retail_lake.sql(settings, DEMAND)
    keys, product = np.unique(found["product_key"].to_numpy(), return_inverse=True)
    sold_on = found["day"].to_numpy()
    day = (sold_on - sold_on.min()).astype(int)
    days = [sold_on.min().item() + timedelta(number) for number in range(day.max() + 1)]
    demand = np.zeros((len(keys), len(days)), np.int64)
    demand[product, day] = found["units"].to_numpy()
    price = np.bincount(product, found["worth"].to_numpy()) / demand.sum(axis=1)
    # From a product's first day of demand to its last.
    is_on_sale = (demand.cumsum(axis=1) > 0) & (demand[:, ::-1].cumsum(axis=1)[:, ::-1] > 0)
    policies = {
        "What sold last week": what_sold,
        "What was asked for last week": what_was_asked_for,
        **{f"The order list at {level:.0%}": order_list(settings, level) for level in (0.5, 0.95)},
    }
    scored = np.s_[:, WARM_UP_DAYS:]
    print(f"{len(keys):,} products, {is_on_sale[scored].sum():,} product-days on sale")
    print(f"{'':<30}{'days out':>10}{'share':>8}{'units served':>14}{'mean units held':>17}{'at selling price':>18}")
    for name, policy in policies.items():
        shop = replay(days, keys, demand, policy)
        out, held = ((shop.closing == 0) & is_on_sale)[scored].sum(), shop.closing[scored].mean(axis=1)
        served = shop.sold[scored].sum() / demand[scored].sum()
        share = out / is_on_sale[scored].sum()
        print(f"{name:<30}{out:>10,}{share:>8.1%}{served:>14.1%}{held.sum():>17,.0f}{held @ price:>18,.0f}")


if __name__ == "__main__":
    main()
