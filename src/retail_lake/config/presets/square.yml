# Square's item sales detail: a line for each item sold or refunded, with the line's totals and no unit price.
kind: pos
invoice_scope: feed  # Locations do not share a Transaction ID, and one may refund what another sold.
zero_price: keep
negative_price: discount

columns:
  BillNo: Transaction ID
  ProductName: Item
  LineAmount: Net Sales  # After discounts, and without tax.
  LineDiscount: Discounts
  LineTax: Tax
  StoreID: Location
  LoyaltyID: Customer ID

derive:
  BillDate: concat("Date", ' ', "Time")
  ItemCode: coalesce(SKU, concat(Item, ' ', nullif("Price Point Name", 'Regular')))
  # A refund of an amount, not of an item, may have no quantity or a positive one.
  Qty: if(lower("Event Type") = 'refund' OR "Net Sales" < 0, -coalesce(nullif(abs(Qty), 0), 1), Qty)

exclude:
  - Item LIKE '%(Voided)' OR lower("Event Type") LIKE 'void%'
  - lower("Itemization Type") LIKE 'gift card%'  # Square leaves these out of its own net sales.

optional_columns: [SKU, Price Point Name, Event Type, Itemization Type]
personal_columns: [Customer Name, Customer Reference ID, Employee, Notes, Fulfillment Note, PAN Suffix]
