"""Each kind of feed's columns. Silver knows a column by its role, so the web shop and the tills share their rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

KindName = Literal[
    "web", "pos", "inventory", "shipments", "products", "stores", "customers", "stock", "budget", "table"
]
MOVEMENT_TYPES = ("INWARD", "OUTWARD", "ADJUSTMENT", "COUNT")
# What a report writes on a row that adds up others.
TOTAL_LABEL = "(?i)^(?:(?:grand|order|invoice|bill|day|daily) )?(?:sub[- ]?)?totals? ?:?$"
TOTAL_OF_A_GROUP = "(?i)(?:^| )(?:sub[- ]?)?totals?(?: |:|$)"


@dataclass(frozen=True)
class Kind:
    growing_file: str
    # By role, in the order of the usual export.
    columns: Mapping[str, str]
    # Of each tuple of roles, a file needs at least one.
    required: tuple[tuple[str, ...], ...]
    # The first of these roles that has a value names a row's group. For a table or a stock list, they all do.
    group_by: tuple[str, ...]
    other_spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # If a file may have periods across the top: the columns that their headings and their cells become.
    across: tuple[str, str] | None = None


# Few feeds have these, so a run plans work for them only where a feed does.
ORDER_AMOUNTS = {"order_discount": "OrderDiscount", "order_tax": "OrderTax", "order_refund": "OrderRefund"}
RARE = {"tax": "LineTax", **ORDER_AMOUNTS}
_ANY_SALE = {
    "line_id": "LineID",
    "currency": "Currency",
    "store": "StoreID",
    "discount": "LineDiscount",
    "discount_rate": "DiscountRate",
    "amount": "LineAmount",
    **RARE,
}
_REQUIRED_OF_A_SALE = (("invoice_id",), ("product_id",), ("quantity",), ("sold_at",), ("unit_price", "amount"))

# In bronze, flags a row that has left its database table. A catalogue has its own IsDeleted for that.
GONE = "IsGone"

# Every lake has a feed of each of these, under the kind's name.
KINDS: Mapping[KindName, Kind] = {
    "web": Kind(
        "Online_retail_data.csv",
        {
            "invoice_id": "InvoiceNo",
            "product_id": "StockCode",
            "description": "Description",
            "quantity": "Quantity",
            "sold_at": "InvoiceDate",
            "unit_price": "UnitPrice",
            "customer_id": "CustomerID",
            "country": "Country",
            "city": "City",
            "unit_cost": "Cost_Price",
            "stock_level": "Initial_Stock_Level",
            "delivered_at": "Delivery_Date",
            **_ANY_SALE,
        },
        _REQUIRED_OF_A_SALE,
        ("invoice_id",),
        {"InvoiceNo": ("Invoice",), "UnitPrice": ("Price",)},
    ),
    "pos": Kind(
        "pos_billing_data.csv",
        {
            "invoice_id": "BillNo",
            "product_id": "ItemCode",
            "description": "ProductName",
            "quantity": "Qty",
            "sold_at": "BillDate",
            "unit_price": "Rate",
            "customer_id": "LoyaltyID",
            "country": "Nation",
            "city": "StoreCity",
            "unit_cost": "BuyPrice",
            "stock_level": "StockAtHand",
            "pay_mode": "PayMode",
            "cashier_id": "CashierID",
            "tax_rate": "ShopTaxRate",
            **_ANY_SALE,
        },
        _REQUIRED_OF_A_SALE,
        ("invoice_id",),
    ),
    "inventory": Kind(
        "warehouse_inventory_data.csv",
        {
            "log_id": "LogID",
            "warehouse_code": "WarehouseCode",
            "product_id": "SKU_ID",
            "item_name": "Item_Name",
            "batch": "BatchNo",
            "movement_type": "MovementType",
            "quantity_change": "Quantity_Change",
            "moved_at": "EventDate",
            "supplier": "SupplierName",
            "country": "CountryOfOrigin",
            "weight_kg": "PackageWeight_kg",
            "storage_temp_c": "StorageTemp_C",
            "bin_location": "BinLocation",
        },
        (("log_id",), ("product_id",), ("movement_type",), ("quantity_change",), ("moved_at",)),
        ("log_id",),
    ),
    "shipments": Kind(
        "shipments_data.csv",
        {
            "invoice_id": "invoice_id",
            "ordered_at": "order_timestamp",
            "shipped_at": "ship_timestamp",
            "delivered_at": "delivery_timestamp",
            "city": "city",
            "country": "country",
            "shipment_id": "shipment_id",
        },
        (("invoice_id",), ("shipped_at",)),
        ("shipment_id", "invoice_id"),
    ),
    "products": Kind(
        "products.csv",
        {
            "product_id": "StockCode",
            "name": "Name",
            "category": "Category",
            "unit_cost": "Cost",
            "is_deleted": "IsDeleted",
            "unit_price": "Price",
            "brand": "Brand",
            "subcategory": "Subcategory",
            "valid_from": "ValidFrom",
            "lead_time_days": "LeadTimeDays",
            "pack_size": "PackSize",
        },
        (("product_id",),),
        ("product_id",),
    ),
}

# A lake has the tables of one of these only if its settings have such a feed. So it is with `table` too.
OPTIONAL_KINDS: Mapping[KindName, Kind] = {
    "stores": Kind(
        "",
        {
            "store_id": "StoreID",
            "name": "Name",
            "region": "Region",
            "city": "City",
            "country": "Country",
            "opened_on": "OpenedOn",
            "closed_on": "ClosedOn",
            "floor_area": "FloorArea",
            "channel": "Channel",
        },
        (("store_id",),),
        ("store_id",),
    ),
    "customers": Kind(
        "",
        {"customer_id": "CustomerID", "city": "City", "country": "Country", "valid_from": "ValidFrom"},
        (("customer_id",),),
        ("customer_id",),
    ),
    "stock": Kind(
        "",
        {
            "listed_on": "Date",
            "product_id": "StockCode",
            "location": "Location",
            "on_hand": "OnHand",
            "on_order": "OnOrder",
        },
        (("listed_on",), ("product_id",), ("on_hand",)),
        ("listed_on", "location", "product_id"),
    ),
    "budget": Kind(
        "",
        {"period": "Period", "budget": "Amount", "store": "StoreID", "category": "Category"},
        (("period",), ("budget",)),
        ("period",),
        across=("Period", "Amount"),
    ),
}
ALL_KINDS = {**KINDS, **OPTIONAL_KINDS}
SHOPS = ("web", "pos")

# Columns that were added after users could have had their own of that name, in files and in gold. Theirs come first.
ADDED_COLUMNS = ("DiscountRate", "Price", "Brand", "Subcategory", "ValidFrom", "LeadTimeDays", "PackSize")
ADDED_TO_DIM_PRODUCT = ("subcategory", "brand", "unit_price", "currency", "lead_time_days", "pack_size")
ADDED_TO_PRODUCTS = (*ADDED_TO_DIM_PRODUCT, "valid_from", "arrived_on")
# By column, the tables that gained it, each with the kinds of feed whose extra columns it has.
ADDED_TO_GOLD: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    "order_key": {"gold/fact_sales": ("web", "pos"), "gold/fact_shipments": ("shipments",)},
    "cost_source": {"gold/fact_sales": SHOPS},
    **{name: {"silver/products": ("products",)} for name in ADDED_TO_PRODUCTS},
    **{name: dict.fromkeys(("silver/products", "gold/dim_product"), ("products",)) for name in ADDED_TO_DIM_PRODUCT},
}

# The simulators keep their state in this file in landing, and write only files of these names.
SIMULATED_WORLD = ".simulator/world.npz"
SIMULATED_FILES = f"^(?:[a-z]+/simulated-[0-9]+[.]csv|{'|'.join(kind.growing_file for kind in KINDS.values())})$"
# A simulated chain has this file, and feeds of these kinds, which need no settings.
SIMULATED_STORES, OF_A_SIMULATED_CHAIN = "stores/simulated-00000001.csv", ("stores", "budget")
# The demo leaves this in a chain's lake, for commands that name only the lake.
SIMULATED_LAKE = "_simulated_chain"
