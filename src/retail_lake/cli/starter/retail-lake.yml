# Retail Lake's settings. Relative paths start from this file. A commented line shows the default.

landing: data/landing    # where exports arrive: a folder for each feed
lake: data/lake          # where the tables are kept: a folder or a URI
currency: GBP            # what reports are in, and every feed's default
tables: tables           # a folder of your own tables, as Python functions

# engine: spark          # or sail, which needs no Java
# partition_by: none     # or month, day: for lakes of a terabyte and more
# catalog: null          # a catalog's name puts the tables there, and leaves only working files under `lake`
# liquid_clustering: false    # in a catalog, clusters the facts by day
# fx_rates: null         # a file of date,currency,rate; by default fx_rates.csv in landing, if it is there
# views: null            # a folder in which each .sql file becomes a view
# checks: null           # a folder in which each .sql file gives rows that should not be there
# notify: null           # as in {url_env: LAKE_NOTIFY}, the variable that holds Apprise URLs
# max_reject_share: 0.25 # a run that rejects more of a feed's new rows exits with status 3
# delivery_promise_days: 2
# calendar: {pattern: 4-5-4, year_ends: january, week_starts: sunday}
# ordering: {lead_time_days: 7, pack_size: 1, review_days: 7, service_level: 0.95}

# web, pos, inventory, shipments and products are there without being named.
feeds:
  web:
    # paths: ["web/**/*", "Online_retail_data.csv"]
    # columns: {}               # our name, then your header: {InvoiceNo: "Order number"}
    # derive: {}                # our name, then an expression: {UnitPrice: Total / Units}
    # order_columns: []         # those that only an invoice's first line has
    # exclude: null             # a condition for voided or test orders, as in Status = 'void'
    # prices_include_tax: false # true takes the tax out of revenue
    # non_product_codes: []     # postage and fees: revenue, but not products
    # extra_columns: []         # other columns to keep, or all
    # encoding: utf-8           # Excel on Windows often saves cp1252
    # date_order: null          # dmy or mdy; needed for dates such as 01/02/2026
    # date_format: null         # epoch, excel, or a pattern such as d MMM yyyy
    # decimal: null             # "." or ","; needed for numbers such as 1,234
    # timezone: UTC             # where times that carry an offset are moved to
    # identical_lines: collapse # or keep, which is the default for pos
    # negative_quantity: reject # or return, which is the default for pos
    # invoice_scope: feed       # or store (the default for pos) or store_day: where invoice numbers are unique
    # redelivery: line          # or invoice, period: a later file replaces whole invoices, or whole days
    # zero_price: reject        # or keep, for gifts
    # negative_price: reject    # or discount, for coupons
    # anonymous_customers: []   # ids that mean nobody, as in ["0"]
    # checks: {}                # your own, as in {too_dear: {when: unit_price > 500}}
    # watch_stores: false       # true makes a store's missing day an alarm
    # expect_every: null        # such as 6h or 1d: a longer silence gives exit status 3

  # A second shop, in landing/shop_de/:
  # shop_de: {kind: web, currency: EUR}

  # Lists of stores, customers and stock, and any other table. `retail-lake inspect FOLDER` suggests these, with joins.
  # stores: {}
  # customers: {customer_namespace: web}
  # stock: {}
  # budget: {}                # Period, Amount, and perhaps StoreID and Category
  # footfall: {kind: table, key: [Store, Day], types: {Day: date, Visitors: number}}

  # A vendor's export. `retail-lake inspect FILE` suggests the settings for any other.
  # shopify: {preset: shopify, timezone: Europe/London}
  # square: {preset: square}
