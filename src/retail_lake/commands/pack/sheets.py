"""The pack's sheets, in order."""

import io

from xlsxwriter import Workbook

from retail_lake.commands.pack.cells import CHANGE, COUNT, DAY, MONEY, RATE, SHARE, TEXT, UNITS, Column, Sheet
from retail_lake.commands.pack.figures import Pack
from retail_lake.commands.pack.summary import FIGURES, summary

_TO_DATE = tuple(
    Column(f"{title}: {figure.title.lower()}", f"{span}_{figure.field}", figure.shown_as, 15)
    for span, title in (("month", "Month to date"), ("year", "Year to date"))
    for figure in FIGURES
    if figure.field in ("net_revenue", "growth_rate", "budget_rate")
)
_PRODUCT = (Column("Product", "name", TEXT, 42), Column("Code", "product_id"), Column("Category", "category", TEXT, 22))
STORES = (
    *(Column("Store", "name", TEXT, 24), Column("Id", "id", TEXT, 10), Column("Region", "within", TEXT, 20)),
    *(*FIGURES[1:], *_TO_DATE, Column("Left out of like for like", "left_out", TEXT, 34)),
)
CATEGORIES = (Column("Category", "name", TEXT, 30), *FIGURES[1:], *_TO_DATE)
PRODUCTS = (
    *_PRODUCT,
    Column("Net revenue", "net_revenue", MONEY),
    Column("Last year", "last_year", MONEY),
    Column("Change", "change", CHANGE),
    Column("Margin", "margin", MONEY),
    Column("Margin %", "gross_margin", SHARE),
    Column("Units", "units", UNITS, 9),
    Column("ABC class", "abc_class", TEXT, 9),
    Column("Sell-through", "sell_through_rate", SHARE),
    Column("Discount rate", "discount_rate", SHARE),
    Column("Return rate", "return_rate", SHARE),
)
ORDER_LIST = (
    *(*_PRODUCT, Column("Location", "location", TEXT, 19)),
    Column("Order", "order_quantity", UNITS, 9),
    Column("Order value", "order_value", MONEY),
    Column("Unit cost", "unit_cost", MONEY, 10),
    Column("Demand from", "demand_from", TEXT, 21),
    *(
        Column(title, field, shown_as, 11)
        for title, field, shown_as in (
            ("Units sold", "units_sold", UNITS),
            ("Days in stock", "in_stock_days", COUNT),
            ("Units a day", "daily_rate", RATE),
            ("Daily spread", "daily_spread", RATE),
            ("Lead time, days", "lead_time_days", UNITS),
            ("Days to next order", "review_days", COUNT),
            ("Expected demand", "expected_demand", RATE),
            ("Service level", "service_level", SHARE),
            ("Safety factor", "safety_factor", RATE),
            ("Safety stock", "safety_stock", RATE),
            ("On hand", "on_hand", UNITS),
            ("Listed on", "listed_on", DAY),
            ("Sold since", "sold_since", UNITS),
            ("On order", "on_order", UNITS),
            ("Available", "available", UNITS),
            ("Pack size", "pack_size", UNITS),
        )
    ),
)
DEAD_STOCK = (
    *_PRODUCT,
    Column("Last sold", "last_sold_on", DAY),
    Column("On hand", "on_hand", UNITS),
    Column("Unit cost", "unit_cost", MONEY),
    Column("Stock value", "stock_value", MONEY),
)
DATA = (
    *(Column("What", "what", TEXT, 34), Column("Detail", "detail", TEXT, 70)),
    *(Column("Rows", "rows", COUNT, 10), Column("What to do", "remedy", TEXT, 70)),
)


def workbook(pack: Pack) -> bytes:
    week, content = pack.week, io.BytesIO()
    scope = f"Money is in {pack.currency}." + f" Only {pack.chosen}." * bool(pack.chosen)
    days = f"{week.first_day.day} {week.first_day:%b %Y} to {week.last_day.day} {week.last_day:%b %Y}. {scope}"
    formula = "Order is expected demand plus safety stock, less what is available, in whole packs."
    sheets = {
        "Stores": (days, STORES, pack.stores),
        "Categories": (days, CATEGORIES, pack.categories),
        "Products": (days, PRODUCTS, pack.products),
        "Order list": (f"As of the latest data. {formula} {scope}", ORDER_LIST, pack.order_list),
        "Dead stock": (f"As of the latest data: stock with no sale for 90 days. {scope}", DEAD_STOCK, pack.dead_stock),
    }
    with Workbook(content, {"in_memory": True}) as book:
        summary(book, pack, days)
        for name, (note, columns, rows) in sheets.items():
            sheet = Sheet(book, name)
            sheet.title(name, pack.empty.get(name) or note)
            sheet.whole_table(columns, rows)
        sheet = Sheet(book, "Data")
        sheet.title("Data", "What is missing or rejected." if pack.gaps else "Nothing is missing or rejected.")
        sheet.whole_table(DATA, pack.gaps, text_wrap=True)
    return content.getvalue()
