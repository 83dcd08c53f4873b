"""Each kind of feed's columns. Silver knows a column by its role, so the web shop and the tills share their rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

KindName = Literal["web", "pos", "inventory", "shipments", "products"]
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
    # The first of these roles that has a value names a row's group.
    group_by: tuple[str, ...]
    other_spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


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
        },
        (("product_id",),),
        ("product_id",),
    ),
}

# Columns that were added after users could have had their own of that name, in files and in gold. Theirs come first.
ADDED_COLUMNS = ("DiscountRate",)
ADDED_TO_GOLD = {"order_key": {"gold/fact_sales": ("web", "pos"), "gold/fact_shipments": ("shipments",)}}

# The simulators keep their state in this file in landing, and write only files of these names.
SIMULATED_WORLD = ".simulator/world.npz"
SIMULATED_FILES = f"^(?:[a-z]+/simulated-[0-9]+[.]csv|{'|'.join(kind.growing_file for kind in KINDS.values())})$"
