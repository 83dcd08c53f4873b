# What a catalog shows about the schemas, tables and columns. A table takes its comments when it is made or rebuilt.
schemas:
  bronze: Every row that landed, as the text that was written.
  silver: Typed rows, and those set aside as rejects or duplicates.
  gold: The star schema and the KPI views.
  ops: The log of runs, the pipeline's metrics and its files.

tables:
  bronze/*: One row per record that landed for this feed, each value as the text that was written.
  silver/sales: One row per accepted invoice line, of any web shop or till.
  silver/inventory: One row per accepted warehouse log entry.
  silver/shipments: One row per accepted parcel.
  silver/products: One row per accepted catalogue entry.
  silver/rejects: One row per record that failed a check, with all of its reasons.
  silver/duplicates: One row per record that was repeated, replaced or withdrawn, and so does not count.
  gold/fact_sales: One row per invoice line. Returns are negative, so the sum of reporting_amount is net revenue.
  gold/fact_inventory: One row per stock movement. The sum of quantity_change is the stock on hand.
  gold/fact_shipments: One row per parcel, delivered or not.
  gold/dim_customer: One row per version of a customer; buying from another place starts a version. Key 0 is Unknown.
  gold/dim_product: One row per product. Key 0 is Unknown.
  gold/dim_date: One row per day, for each whole year that the facts touch.
  ops/runs: One row per run that had work to do. The last published row names the table versions that belong together.

columns:
  bronze/*: As written in the file.
  _file: The file's path in landing.
  _delivery: Which content of that file.
  _line: The line in the file.
  _load_id: The intake that took the row.
  _row: The row's place among all of the feed's; a later one wins.
  _ingested_at: When intake took the row, in UTC.
  _separator: The file's field separator.
  _fault: Why the line could not be split into the header's fields.
  _raw: The text of such a line.

  feed: The feed's name in the settings.
  file: The file's path in landing.
  line: The line in the file.
  load_id: The intake that took the row.
  source_row: The row's _row in bronze.
  bad_values: The optional columns that could not be read, and are null.
  reasons: Every check that the row failed.
  record: The row as it was written.
  reason: Why the row does not count.
  detail: How a replaced row that had counted lost its place, or that a repeated row undid a correction.
  _scope: Where the invoice's number is unique; empty if that is the whole feed.
  _changed_day: Whether moving the time from its own offset to the feed's zone put it on another day.
  group_id: The row's invoice, or other id.
  occurred_at: The row's own time, if it could be read.

  sales_key: Identifies the line, and is the same after a rebuild.
  channel: web or pos.
  store: The store's id or city; Online for a web shop.
  invoice_id: The invoice, as written.
  order_id: The order, which a return shares with its sale.
  order_key: The order; count orders by this. Null on a return or a parcel that no single earlier order fits.
  _order_key: The order, in a lake where order_key is one of the user's own columns.
  line_id: The source's own id for the line.
  line_seq: Tells apart one delivery's lines for the same product, time and store.
  sold_at: The time of the sale, on the shop's clock. Read it in a UTC session.
  description: The product's name on the line.
  is_return: Whether goods or money went back.
  is_order_refund: Whether this is a refund on the whole order, which has no line of its own in the file.
  is_product: False for postage, fees and the like.
  quantity: Units; negative on a return.
  amount: After discount and without tax, in the row's currency; negative on a return.
  landed_amount: What the line was worth as it landed, before discounts.
  prices_include_tax: Whether the line's price was written with its tax.
  order_discount: The whole order's discount, if this line states it.
  order_tax: The whole order's tax, if this line states it.
  order_refund: The whole order's refund, if this line states it.
  discount: In the row's currency.
  tax: In the row's currency.
  unit_price: In the row's currency, before discount.
  unit_cost: What one unit cost the retailer; null if unknown.
  tax_rate: The line's rate of tax.
  currency: The row's three-letter currency code.
  fx_rate: The worth of one unit of the row's currency in the reporting currency, on the day.
  reporting_amount: The amount in the reporting currency. Sum this for revenue.
  reporting_cost: The line's cost in the reporting currency; null if unknown.
  city: The city of the sale or delivery.
  country: The country of the sale, delivery or movement.
  pay_mode: How the customer paid.
  cashier_id: Who rang up the sale.
  stock_level: The stock that the source reported with the sale.

  log_id: The warehouse's id for the movement.
  moved_at: The time of the movement, on the warehouse's clock.
  warehouse_code: The warehouse.
  item_name: The product's name in the log.
  movement_type: INWARD, OUTWARD, ADJUSTMENT or COUNT.
  quantity_change: Units added; negative for those taken away.
  counted: The units that a COUNT found.
  batch: The supplier's batch.
  supplier: Who supplied the goods.
  weight_kg: The weight in kilograms.
  storage_temp_c: The storage temperature in degrees Celsius.
  bin_location: The place in the warehouse.

  shipment_key: Identifies the parcel, and is the same after a rebuild.
  shipment_id: The carrier's id for the parcel.
  order_feed: The sales feed that has the invoice.
  ordered_at: The time of the order.
  shipped_at: When the parcel left.
  delivered_at: When it was delivered; null until then.
  delivery_days: Calendar days from shipping to delivery.
  gold/fact_shipments.date_key: The day of shipping in dim_date, as yyyymmdd.

  customer_key: The version of the customer in dim_customer; 0 is Unknown.
  person_key: The customer, whatever the version. Count customers by this.
  customer_source: The namespace of customer_id.
  source: The namespace of customer_id.
  customer_id: The source's id for the customer.
  gold/dim_customer.city: Where the customer bought from during this version.
  gold/dim_customer.country: Where the customer bought from during this version.
  valid_from: The first instant of this version.
  valid_to: The first instant of the next version; null while this is current.
  is_current: Whether this is the customer's latest version.

  product_key: The product in dim_product; 0 is Unknown.
  product_id: The product's code.
  name: The product's name.
  category: The product's category in the catalogue.
  is_deleted: Whether the product's row has left the database table that it came from.

  date_key: The day in dim_date, as yyyymmdd.
  month_key: The month, as yyyymm.
  date: The day.
  year: The calendar year.
  quarter: The calendar quarter, from 1 to 4.
  month: The calendar month, from 1 to 12.
  month_name: The month, in English.
  day: The day of the month.
  day_of_week: From 1, Monday, to 7, Sunday.
  day_name: The day of the week, in English.
  is_weekend: Whether it is a Saturday or a Sunday.
  iso_year: The year of the ISO 8601 week.
  iso_week: The ISO 8601 week.
  fiscal_year: The 4-5-4 year, which ends on the Saturday nearest 31 January of the next.
  fiscal_quarter: The quarter of the 4-5-4 year.
  fiscal_month: The month of the 4-5-4 year.
  fiscal_week: The week of the 4-5-4 year.

  ops/runs.run_id: Counts up from 1.
  ops/runs.command: What was asked for, such as run or rebuild.
  ops/runs.status: published, partial, failed or interrupted.
  ops/runs.layer: The last layer that the run set out to build.
  ops/runs.engine: spark or sail.
  ops/runs.started_at: In UTC.
  ops/runs.finished_at: In UTC.
  ops/runs.through_load: The last intake that the run covers.
  ops/runs.error: Why the run failed.
  ops/runs.versions: JSON. The version of each table that the run left.
  ops/runs.counts: JSON. By feed, what became of the run's rows.
  ops/runs.timings: JSON. Seconds by step.
  ops/runs.refused_files: JSON. The files that intake refused, and why.
  ops/runs.rules: JSON. The version of the rules, and any column of ours that goes by another name.
