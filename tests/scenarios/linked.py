"""A retailer whose lines, orders, catalogue, stores, customers and stock are tables of their own, drawn from a seed."""

import random
from decimal import ROUND_HALF_UP, Decimal

from tests.shop import Shop

FEEDS = {
    "web": {
        "join": {"orders": {"using": "orderID"}, "tills": {"using": "orders.till", "optional": True}},
        "columns": {
            **{"InvoiceNo": "orders.number", "InvoiceDate": "orders.placed", "CustomerID": "orders.buyer"},
            **{"StoreID": "tills.store", "City": "orders.town"},
        },
        "exclude": "orders.state = 'void'",
        "price_from_catalogue": True,
    },
    "orders": {"kind": "table", "key": "orderID"},
    "tills": {"kind": "table", "key": "till", "types": {"till": "number"}},
    "products": {"currency": "USD", "extra_columns": ["Colour"]},
    "stores": {},
    "customers": {"customer_namespace": "web", "extra_columns": ["Segment"]},
    "stock": {},
}
# By feed: its header, and how many of its first fields are the key.
FILES = {
    "web": ("orderID,LineID,StockCode,Quantity,UnitPrice,Cost_Price", 2),
    "orders": ("orderID,number,placed,buyer,town,till,state", 1),
    "tills": ("till,store", 1),
    "products": ("StockCode,ValidFrom,Cost,Price,Colour", 2),
    "stores": ("StoreID,City,Channel", 1),
    "customers": ("CustomerID,ValidFrom,City,Segment", 2),
    "stock": ("Date,Location,StockCode,OnHand", 3),
    "shipments": ("invoice_id,ship_timestamp", 1),
}
TABLES = ("orders", "tills", "stores", "customers", "stock", "dim_store", "dim_product_history", "fact_stock")
DAYS = ["2025-12-30", "2026-01-15", "2026-02-10", "2026-03-05"]
TOWNS, ORDERS = ["Leeds", "York", "Hull"], range(1, 9)


class Retailer:
    def __init__(self, root, seed, **options):
        self.shop, self.random = Shop(root, feeds=FEEDS, **options), random.Random(seed)
        self.files, self.count, self.rates = {}, 0, {"2025-01-01": "0.8"}
        self._write_rates(self.shop)

    def _write_rates(self, shop):
        shop.rates(*(f"{day},USD,{rate}" for day, rate in self.rates.items()))

    def _row(self, feed):
        pick, number = self.random.choice, self.random.randint
        order, day, product, store, buyer = pick(ORDERS), pick(DAYS), pick("ABC"), pick(["S1", "S2"]), pick("XYZ")
        # A correction that is rejected replaces nothing, so a line keeps its product, and has a price always or never.
        line = number(1, 2)
        price = number(5, 9) if (order + line) % 3 == 0 else ""
        return {
            "web": (order, line, "ABC"[order * line % 3], number(1, 5), price, price and pick(["", 1])),
            "orders": (
                order,
                f"N{order}{pick('AAB')}",
                day,
                buyer,
                pick(TOWNS),
                number(1, 3),
                pick([*["paid"] * 5, "void"]),
            ),
            "tills": (f"{number(1, 3)}.0", store),
            "products": (product, pick(["", "", *DAYS]), number(1, 4), number(10, 20), pick(["Red", "Blue"])),
            "stores": (store, pick(TOWNS), pick(["Online", "Shop"])),
            "customers": (pick("XY"), pick(["", *DAYS]), pick(TOWNS), pick(["Gold", "Plain"])),
            "stock": (day, store, product, number(0, 9)),
            "shipments": (f"N{order}A", "2026-03-20"),
        }[feed]

    def deliver(self, feed, rows):
        """Intake knows a file that it has seen by its content, so each has a column to tell it by."""
        header, width = FILES[feed]
        found = {row[:width]: row for row in (tuple(map(str, self._row(feed))) for _ in range(rows))}
        self.count += 1
        self.files[name := f"{feed}/{self.count:03}.csv"] = found
        self.shop.land(name, *(",".join([*row, str(self.count)]) for row in found.values()), header=f"{header},batch")
        return name

    def change(self):
        """Some feeds deliver new and corrected rows, and now and then a rate is set for a past day."""
        for feed in dict.fromkeys(self.random.choices([*FILES, "orders", "products"], k=3)):
            self.deliver(feed, self.random.randint(1, 5))
        if self.random.random() < 0.25:
            self.rates[self.random.choice(DAYS)] = self.random.choice(["0.75", "0.9"])
            self._write_rates(self.shop)

    def truth(self, feed):
        return {
            key: row for name, rows in self.files.items() if name.startswith(f"{feed}/") for key, row in rows.items()
        }

    def clean(self, root):
        """A lake that gets only the rows that count in the end, in one run."""
        shop = Shop(root, feeds=FEEDS)
        self._write_rates(shop)
        for feed, (header, _) in FILES.items():
            shop.land(f"{feed}/all.csv", *map(",".join, self.truth(feed).values()), header=header)
        shop.run()
        return shop

    def money(self):
        """Revenue and cost in pounds, counted without the product."""
        orders, catalogue = self.truth("orders"), sorted(self.truth("products").values())
        revenue = cost = Decimal(0)
        for order, _, product, quantity, price, own_cost in self.truth("web").values():
            if not (found := orders.get((order,))) or found[-1] == "void":
                continue
            day = found[2]
            rate = Decimal(self.rates[max(since for since in self.rates if since <= day)])
            entry = next((row for row in reversed(catalogue) if row[0] == product and row[1] <= day), None)
            if price or entry:
                revenue += int(quantity) * (Decimal(price) if price else Decimal(entry[3]) * rate)
                cost += int(quantity) * (Decimal(own_cost) if own_cost else Decimal(entry[2]) * rate if entry else 0)
        return tuple(total.quantize(Decimal("0.0001"), ROUND_HALF_UP) for total in (revenue, cost))
