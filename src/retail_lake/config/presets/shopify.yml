# Shopify's orders export: a line for each item, with the order's own fields on its first line only.
kind: web
identical_lines: keep
redelivery: invoice  # An export always has the whole order, so an item that was edited out goes.
zero_price: keep
negative_price: discount

columns:
  InvoiceNo: Name
  InvoiceDate: Created at
  Description: Lineitem name
  Quantity: Lineitem quantity
  UnitPrice: Lineitem price
  LineDiscount: Lineitem discount
  CustomerID: Email
  OrderTax: Taxes
  OrderRefund: Refunded Amount

derive:
  StockCode: coalesce("Lineitem sku", "Lineitem name")
  Country: coalesce("Shipping Country", "Billing Country")
  City: if("Shipping Country" IS NULL AND "Shipping City" IS NULL, "Billing City", "Shipping City")
  # Subtotal is the goods after every discount, without a tip. Discount Amount also counts the lines' own, and any on shipping.
  OrderDiscount: >-
    greatest(
      coalesce(
        sum(if("Lineitem sku" IS NULL AND lower("Lineitem name") = 'tip', 0, "Lineitem quantity" * "Lineitem price")) - Subtotal,
        "Discount Amount")
      - sum(coalesce("Lineitem discount", 0)),
      0)

# No column says so, but then Total has no room for the tax. It counts every line, a tip too, and Shipping is before its discount.
prices_include_tax: >-
  (Total - coalesce(Shipping, 0) - coalesce(sum("Lineitem quantity" * "Lineitem price") - "Discount Amount", Subtotal)) * 2 < Taxes

exclude:
  - lower("Financial Status") IN ('voided', 'expired')
  # In Shopify's reports a cancelled order comes to nothing. One that was refunded does so by its refund.
  - >-
    "Cancelled at" RLIKE '[1-9]' AND lower("Financial Status") != 'refunded'
  - >-
    "Lineitem sku" IS NULL AND lower("Lineitem name") = 'tip'
  - lower("Payment Method") LIKE '%bogus gateway%'

order_columns: [
  InvoiceDate, CustomerID, Currency, Financial Status, Cancelled at, Payment Method, Subtotal, Shipping, Taxes, Total,
  Discount Amount, Shipping City, Shipping Country, Billing City, Billing Country,
]
optional_columns: [
  Lineitem sku, Lineitem discount, Cancelled at, Payment Method, Subtotal, Shipping, Taxes, Total, Discount Amount,
  Shipping City, Shipping Country, Billing City, Billing Country,
]
personal_columns: [
  Email, Phone, Notes, Note Attributes, Employee,
  Billing Name, Billing Street, Billing Address1, Billing Address2, Billing Company, Billing Zip, Billing Phone,
  Shipping Name, Shipping Street, Shipping Address1, Shipping Address2, Shipping Company, Shipping Zip, Shipping Phone,
]
