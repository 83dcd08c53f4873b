"""A small chain through the 53-week year 2023. Its last day is Tuesday 13 February 2024, in week 2 of 2024.

OLD trades throughout. NEW opens on Wednesday 7 June 2023, and GONE closes on Wednesday 9 August 2023.
STALL is in no list.
"""

from datetime import date, timedelta
from functools import cache

from tests.shop import Shop

FIRST_DAY, TODAY = date(2022, 1, 30), date(2024, 2, 13)
OPENS, CLOSES = date(2023, 6, 7), date(2023, 8, 9)
RICH_TEXT, FORMULA = "<r><t>Tea</t></r>", "=1+1"


def days(first=FIRST_DAY, last=TODAY):
    return [first + timedelta(number) for number in range((last - first).days + 1)]


def takings(day):
    """OLD's for tea, which tell the days apart."""
    return (day - FIRST_DAY).days + 100


def _sales():
    for day in days():
        yield "OLD", day, "TEA", 1, takings(day)
    for store, first, last in (("NEW", OPENS, TODAY), ("GONE", FIRST_DAY, CLOSES)):
        yield from ((store, day, "TEA", 2, 5) for day in days(first, last))
    yield from (("STALL", day, "TEA", 1, 3) for day in days(date(2022, 9, 6), date(2023, 10, 4)))
    yield from (("OLD", date(2022, 3, 1), "POT", 4, 10), ("OLD", date(2023, 2, 28), "POT", 2, 12))
    yield from (("OLD", date(2023, 2, 28), "MUG", 5, 2), ("OLD", date(2023, 3, 1), "MUG", -1, 2))
    # Cake sells 2 and 4 by turns, and is out of stock for ten days. Four more sell after the last list.
    in_stock = days(date(2024, 1, 15), date(2024, 1, 24)) + days(date(2024, 2, 4), TODAY)
    yield from (("OLD", day, "CAKE", 2 + 2 * (place % 2), 1) for place, day in enumerate(in_stock))


def _stock():
    for day, cake in ((date(2023, 11, 1), 99), (date(2024, 1, 25), 0), (date(2024, 2, 4), 50), (date(2024, 2, 12), 9)):
        yield f"{day},OLD,CAKE,{cake},6"
        yield from (f"{day},OLD,POT,7,", f"{day},OLD,TEA,500,", f"{day},OLD,MUG,0,", f"{day},GONE,TEA,0,")


@cache
def high_street(session_folder):
    shop = Shop(session_folder / "high_street", feeds={"stores": {}, "budget": {}, "stock": {}})
    lines = [
        f"{number},{product},{units},{day},{price},{store},{2 * (product == 'MUG' and units > 0)}"
        for number, (store, day, product, units, price) in enumerate(_sales())
    ]
    shop.land(
        "pos/1.csv",
        *lines,
        "X,TEA,1,2024-02-12,,OLD,0",
        header="BillNo,ItemCode,Qty,BillDate,Rate,StoreID,LineDiscount",
    )
    stores = (
        "OLD,Old Street,North,2010-01-01,",
        f"NEW,New Road,South,{OPENS},",
        f"GONE,Gone Lane,South,2010-01-01,{CLOSES}",
    )
    shop.land("stores/1.csv", *stores, header="StoreID,Name,Region,OpenedOn,ClosedOn")
    catalogue = f"TEA,{RICH_TEXT},Drinks,1,,", "POT,Pot,Ware,6,,", "MUG,Mug,Ware,,,", f"CAKE,{FORMULA},Food,0.5,9,12"
    shop.land("products/1.csv", *catalogue, header="StockCode,Name,Category,Cost,LeadTimeDays,PackSize")
    shop.land("budget/1.csv", "OLD,drinks,5000,7000", "OLD,Food,,70", header="StoreID,Category,2024-W01,2024-W02")
    shop.land("stock/1.csv", *_stock(), header="Date,Location,StockCode,OnHand,OnOrder")
    shop.run()
    return shop
