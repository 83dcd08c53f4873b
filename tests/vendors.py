"""Made-up exports, in the vendors' layouts."""

import csv

SHOPIFY = (
    "Name,Email,Financial Status,Paid at,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,Discount Code,"
    "Discount Amount,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Billing Name,"
    "Billing Street,Billing City,Billing Country,Billing Phone,Shipping Name,Shipping City,Shipping Country,Notes,"
    "Cancelled at,Payment Method,Refunded Amount,Lineitem discount"
)
SQUARE = (
    "Date,Time,Time Zone,Category,Item,Qty,Price Point Name,SKU,Modifiers Applied,Gross Sales,Discounts,Net Sales,Tax,"
    "Transaction ID,Payment ID,Event Type,Location,Customer ID,Customer Name"
)
PERSONAL = {
    **dict.fromkeys(("Billing Name", "Shipping Name"), "Secret Name"),
    "Billing Street": "1 Secret Street",
    "Billing Phone": "+44 7700 900123",
    "Notes": "Ring the secret\nbell",
}


def order(name, day, items, subtotal, *, email="secret@example.com", status="paid", **fields):
    """Items are SKU, quantity, price and the line's own discount, and perhaps a name.

    The order's fields are on the first line only.
    """
    always = {"Name": name, "Email": email, "Created at": f"{day} 10:00:00 +0000"}
    first = {"Financial Status": status, "Currency": "GBP", "Subtotal": subtotal, **PERSONAL}
    first |= {"Shipping City": "York", "Shipping Country": "GB", "Shipping": "0.00", "Refunded Amount": "0.00"}
    first |= {key.replace("_", " "): value for key, value in fields.items()}
    keys = ("Lineitem sku", "Lineitem quantity", "Lineitem price", "Lineitem discount", "Lineitem name")
    lines = [{**always, "Lineitem name": f"Item {item[0]}", **dict(zip(keys, item, strict=False))} for item in items]
    return [lines[0] | first, *lines[1:]]


def land_shopify(shop, name, *orders):
    (shop.landing / name).parent.mkdir(exist_ok=True)
    with (shop.landing / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, SHOPIFY.split(","))
        writer.writeheader()
        writer.writerows(line for lines in orders for line in lines)


def till_line(at, sale, item, sku, quantity, discount, net, tax, event="Payment", location="High Street"):
    day, time = at.split()
    return (
        f"{day},{time},London,Cafe,{item},{quantity},Regular,{sku},,,{discount},{net},{tax},{sale},P{sale},{event},"
        f"{location},C1,Secret Name"
    )
