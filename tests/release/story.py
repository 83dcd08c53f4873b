"""The files of the pinned lake, week by week. Each invoice is one case.

A file's time is later than that of every file before it, so one run over the whole folder takes them in the same order.
The file that grows is the exception.
The first three weeks are in `lake.tar.xz`, and changing them here has no effect until that is made again.
"""

import gzip
import os
import unicodedata
from datetime import UTC, datetime

import openpyxl

SETTINGS = """\
landing: landing
lake: lake
feeds:
  shop_de: {kind: web, currency: EUR, decimal: ",", date_order: dmy, timezone: Europe/Berlin}
  outlet: {kind: web, extra_columns: [order_key, DiscountRate]}
  shopify: {preset: shopify}
"""
WITHDRAWN = "web/mistake.csv"
GROWING = "Online_retail_data.csv"

WEB = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,CustomerID,Country,City"
TILL = "BillNo,LineID,StoreID,ItemCode,Qty,BillDate,Rate,LoyaltyID"
STOCK = "LogID,SKU_ID,MovementType,Quantity_Change,EventDate,WarehouseCode"
PARCELS = "invoice_id,ship_timestamp,delivery_timestamp,country"
OUTLET = f"{WEB},order_key,DiscountRate"
SHOPIFY = (
    "Name,Email,Financial Status,Currency,Subtotal,Shipping,Taxes,Total,Discount Amount,Created at,Lineitem quantity,"
    "Lineitem name,Lineitem price,Lineitem sku,Shipping City,Shipping Country,Refunded Amount,Lineitem discount"
)


class Week:
    def __init__(self, landing, number):
        self.landing = landing
        self._clock = datetime(2025, 3, 2 + 7 * number, tzinfo=UTC).timestamp()

    def land(self, name, *lines):
        """Adds the lines to the file, which need not exist."""
        content = "".join(f"{line}\n" for line in lines).encode()
        with self.path(name).open("ab") as file:
            file.write(gzip.compress(content, mtime=0) if name.endswith(".gz") else content)
        self.stamp(name)

    def path(self, name):
        (self.landing / name).parent.mkdir(parents=True, exist_ok=True)
        return self.landing / name

    def stamp(self, name):
        self._clock += 60
        os.utime(self.landing / name, (self._clock, self._clock))


def first_week(landing):
    week = Week(landing, 1)
    week.land("fx_rates.csv", "date,currency,rate", "2025-03-01,EUR,0.8")
    week.land("products/list.csv", "StockCode,Name,Category,Cost", "A,Jar,Kitchen,4", "B,Lid,Kitchen,1", "C,Kite,Toys,")
    week.land(
        GROWING,
        WEB,
        *["1001,A,2,2025-03-03 09:00,10,1,UK,York"] * 2,
        "1001,B,1,2025-03-03 09:00,2.50,1,UK,York",
        "1002,A,1,2025-03-04 10:00,10,2,France,Lyon",
        "1002,B,3,2025-03-04 10:00,2.50,2,France,Lyon",
        "1003,C,1,2025-03-05 11:00,,3,UK,Bath",
        "1004,C,-1,2025-03-05 11:00,15,3,UK,Bath",
        "1005,A,1",
    )
    week.land(
        "shop_de/week1.csv",
        WEB.replace(",", ";"),
        "1001;A;1;03.03.2025 09:00;12,50;1;DE;Bonn",
        "UNRATED;A;1;27.02.2025 09:00;10,00;1;DE;Bonn",
    )
    week.land(
        "pos/week1.csv",
        TILL,
        "1,1,Leeds,A,1,2025-03-03 12:00,10,70",
        "1,1,York,B,1,2025-03-03 12:00,20,71",
        "2,1,Leeds,C,2,2025-03-04 12:00,15,70",
        "3,1,Leeds,C,-1,2025-03-05 12:00,15,70",
    )
    week.land("inventory/week1.csv", STOCK, "L1,A,INWARD,50,2025-03-01,W1", "L2,A,OUTWARD,5,2025-03-04,W1")
    week.land("shipments/week1.csv", PARCELS, "1001,2025-03-04 08:00,,UK", "1002,2025-03-05,2025-03-09,France")


def second_week(landing):
    week = Week(landing, 2)
    week.land(GROWING, "1006,A,1,2025-03-10 09:00,10,1,UK,Hull", "C1001,A,1,2025-03-11 09:00,10,1,UK,Hull")
    week.land(
        "web/packed.csv.gz",
        WEB,
        "1002,A,1,2025-03-04 10:00,10,2,France,Lyon",
        "1002,B,3,2025-03-04 10:00,2,2,France,Lyon",
        "1007,C,1,2025-03-12 10:00,15,,UK,",
    )
    week.land(WITHDRAWN, WEB, "1006,A,1,2025-03-10 09:00,999,1,UK,Hull", "MISTAKE,A,1,2025-03-10 09:00,5,9,UK,Hull")
    week.land(
        "web/notation.csv",
        f"{WEB},LineDiscount",
        "PERCENT,A,1,2025-03-12 11:00,100,4,UK,York,10%",
        "EURO,A,1,2025-03-12 11:00,€10.00,4,UK,York,",
        *(unicodedata.normalize(form, f"{form},CAFÉ,1,2025-03-12,3,5,DE,München,") for form in ("NFC", "NFD")),
    )
    week.land(
        "web/rated.csv",
        f"{WEB},DiscountRate",
        "RATED,A,1,2025-03-13 09:00,100,6,UK,York,0.1",
        "RATED,B,1,2025-03-13 09:00,100,6,UK,York,0.2",
    )
    _workbook(week, "web/book.xlsx")
    week.land(
        "web/corrections.csv",
        WEB,
        "RATED,A,1,2025-03-13 09:00,50,6,UK,York",
        "BOOK2,A,1,2025-03-14 10:00,60,7,UK,York",
    )
    week.land(
        "outlet/week2.csv",
        OUTLET,
        "OWN1,A,1,2025-03-13,100,1,UK,York,K-1,0.5",
        "OWN1,B,1,2025-03-13,100,1,UK,York,K-2,staff",
    )
    week.land(
        "shopify/week2.csv",
        SHOPIFY,
        "#1,a@example.com,paid,GBP,45,5,9,59,5,2025-03-13 10:00:00 +0000,3,Jar,10,A,York,GB,0,0",
        "#1,a@example.com,,,,,,,,2025-03-13 10:00:00 +0000,1,Kite,20,C,,,,0",
        "#2,b@example.com,paid,GBP,93,15,7.44,100.44,15,2025-03-14 10:00:00 +0000,1,Kite,93,C,Bath,GB,0,0",
    )
    week.land("inventory/week2.csv", STOCK, "L3,A,COUNT,40,2025-03-12,W1", "L4,B,INWARD,-3,2025-03-12,W1")
    week.land("shipments/week2.csv", PARCELS, "1001,2025-03-04 08:00,2025-03-05 15:00,UK", "1006,2025-03-11,,UK")


def _workbook(week, name):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append([*WEB.split(","), "LineDiscount"])
    sheet.append(["BOOK1", "A", 1, datetime(2025, 3, 14, 9), 100, 7, "UK", "York", 0.1])
    sheet.append([None, "B", 1, None, 40, None, "UK", "York"])
    sheet.append(["BOOK2", "A", 1, datetime(2025, 3, 14, 10), 100, 7, "UK", "York"])
    sheet["I2"].number_format = "0%"
    for column in "ADF":
        sheet.merge_cells(f"{column}2:{column}3")
    book.save(week.path(name))
    week.stamp(name)


def third_week(landing):
    """The release was killed as it worked on these."""
    week = Week(landing, 3)
    week.land(GROWING, "1008,B,4,2025-03-17 09:00,2.50,2,France,Paris")
    week.land("web/mended.csv", WEB, "1003,C,1,2025-03-05 11:00,15,3,UK,Bath")
    week.land("pos/week3.csv", TILL, "4,1,York,A,1,2025-03-18 12:00,10,71", "2,1,Leeds,C,2,2025-03-04 12:00,14,70")
    week.land("inventory/week3.csv", STOCK, "L5,A,OUTWARD,2,2025-03-10,W1")
    week.land("shipments/week3.csv", PARCELS, "1008,2025-03-18,2025-03-20,France")


def fourth_week(landing):
    """The release never saw these."""
    week = Week(landing, 4)
    week.land("fx_rates.csv", "2025-02-01,EUR,0.9")
    week.land(GROWING, "1009,A,1,2025-03-24 09:00,10,1,UK,York")
    week.land("web/late.csv", WEB, "1007,C,2,2025-03-12 10:00,15,,UK,", "1010,A,1,2025-03-06 09:00,10,2,France,Nice")
    week.land("shop_de/week4.csv", WEB.replace(",", ";"), "1002;B;2;24.03.2025 09:00;5,00;1;DE;Bonn")
    week.land("pos/week4.csv", TILL, "4,1,Leeds,B,1,2025-03-25 12:00,7,70")
    week.land("outlet/week4.csv", OUTLET, "OWN2,A,1,2025-03-25,100,1,UK,York,K-1,0.25")
    week.land(
        "shopify/week4.csv",
        SHOPIFY,
        "#3,a@example.com,paid,GBP,10,0,2,12,0,2025-03-25 10:00:00 +0000,1,Jar,10,A,York,GB,0,0",
    )
    week.land("products/more.csv", "StockCode,Name,Category,Cost", "C,Box kite,Toys,6")
    week.land("inventory/week4.csv", STOCK, "L6,C,INWARD,9,2025-03-24,W2")
    week.land("shipments/week4.csv", PARCELS, "1006,2025-03-11,2025-03-24,UK")


def date_the_growing_file_by_its_start(landing):
    """Otherwise a new lake would take all of it last, after the files that correct its first lines."""
    started = (landing / "products/list.csv").stat().st_mtime + 60
    os.utime(landing / GROWING, (started, started))
