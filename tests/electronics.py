"""The chain's five files with a budget, and one of its weeks counted from the files alone."""

import csv
import tarfile
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from functools import cache

from tests.frames import D
from tests.shop import Shop

# Three stores opened on the first day of this week a year before, and one has opened since.
WEEK, FIRST_DAY = "2019-W18", date(2019, 6, 2)
FEEDS = {
    "products": {
        "paths": ["Products.csv"],
        "columns": {
            "StockCode": "Product_Key",
            "Name": "Product_Name",
            "Cost": "Unit_cost_USD",
            "Price": "Unit_Price_USD",
        },
    },
    "pos": {
        "paths": ["Sales.csv"],
        "price_from_catalogue": True,
        "columns": {"BillNo": "Order_Number", "ItemCode": "Product_Key", "Qty": "Quantity", "BillDate": "Order_Date"}
        | {"LineID": "Line Item", "StoreID": "Store_Key"},
    },
    "stores": {
        "paths": ["Stores.csv"],
        "columns": {"StoreID": "Store_Key", "Region": "State", "OpenedOn": "Open_date"},
    },
    "budget": {},
}


def _rows(shop, name):
    with (shop.landing / name).open(encoding="utf-8-sig") as file:
        return [*csv.DictReader(file)]


@cache
def electronics(real_data, session_folder):
    """Each store's budget for June is 30 times its number, and one more, in hundreds."""
    shop = Shop(session_folder / "electronics", currency="USD", feeds=FEEDS)
    with tarfile.open(real_data / "electronics_chain.tar.xz") as archive:
        for name in ("Sales.csv", "Products.csv", "Stores.csv"):
            (shop.landing / name).write_bytes(archive.extractfile(f"electronics_chain/{name}").read())
    stores = [int(store["Store_Key"]) for store in _rows(shop, "Stores.csv")]
    shop.land("budget/1.csv", *(f"{store},{3000 * (store + 1)}" for store in stores), header="StoreID,Jun-19")
    shop.run()
    return shop


def _day(text):
    return datetime.fromisoformat(text).date()


def _money(text):
    return D(text.strip().lstrip("$").replace(",", ""))


def counted(shop):
    """The week's figures by store, and why it moved."""
    products = {row["Product_Key"]: row for row in _rows(shop, "Products.csv")}
    opened = {row["Store_Key"]: _day(row["Open_date"]) for row in _rows(shop, "Stores.csv")}
    stores = {store: Counter(budget=700 * (int(store) + 1)) for store in opened}
    orders, compared, new = defaultdict(set), Counter(), 0
    for sale in _rows(shop, "Sales.csv"):
        store, units, product = sale["Store_Key"], int(sale["Quantity"]), products[sale["Product_Key"]]
        worth, day = units * _money(product["Unit_Price_USD"]), (_day(sale["Order_Date"]) - FIRST_DAY).days
        sign = 1 if 0 <= day < 7 else -1 if -364 <= day < -357 else 0
        if sign > 0:
            stores[store].update(
                net_revenue=worth, units=units, margin=worth - units * _money(product["Unit_cost_USD"])
            )
            orders[store].add(sale["Order_Number"])
            stores[store]["orders"] = len(orders[store])
        elif sign:
            stores[store].update(last_year=worth)
        if opened[store] > FIRST_DAY - timedelta(364):
            new += sign * worth
        elif sign:
            stores[store].update({"like_for_like" if sign > 0 else "like_for_like_last_year": worth})
            compared.update({("units", sign): units, ("worth", sign): worth})
    volume = round((compared["units", 1] - compared["units", -1]) * compared["worth", -1] / compared["units", -1], 2)
    # The catalogue has one price for each product.
    mix = compared["worth", 1] - compared["worth", -1] - volume
    return stores, {"new_stores": new, "closed_stores": 0, "price": 0, "volume": volume, "mix": mix}
