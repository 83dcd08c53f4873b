# The columns that users' views are checked against, with the types that `sql` gives them.
gold/dim_customer: {
  customer_key: BIGINT, person_key: BIGINT, source: VARCHAR, customer_id: VARCHAR, city: VARCHAR, country: VARCHAR,
  valid_from: TIMESTAMP, valid_to: TIMESTAMP, is_current: BOOLEAN,
}
gold/dim_date: {
  date_key: INTEGER, date: DATE, year: INTEGER, quarter: INTEGER, month: INTEGER, month_name: VARCHAR, day: INTEGER,
  day_of_week: INTEGER, day_name: VARCHAR, is_weekend: BOOLEAN, iso_year: INTEGER, iso_week: INTEGER,
  fiscal_year: INTEGER, fiscal_quarter: INTEGER, fiscal_month: INTEGER, fiscal_week: INTEGER,
}
gold/dim_product: {
  product_key: BIGINT, product_id: VARCHAR, name: VARCHAR, category: VARCHAR, unit_cost: "DECIMAL(18,4)",
  is_deleted: BOOLEAN,
}
gold/fact_inventory: {
  feed: VARCHAR, log_id: VARCHAR, moved_at: TIMESTAMP, date_key: INTEGER, product_key: BIGINT, warehouse_code: VARCHAR,
  movement_type: VARCHAR, quantity_change: "DECIMAL(18,4)", counted: "DECIMAL(18,4)", supplier: VARCHAR,
}
gold/fact_sales: {
  sales_key: VARCHAR, feed: VARCHAR, channel: VARCHAR, store: VARCHAR, invoice_id: VARCHAR, order_id: VARCHAR,
  line_id: VARCHAR, sold_at: TIMESTAMP, date_key: INTEGER, customer_key: BIGINT, person_key: BIGINT,
  product_key: BIGINT, is_return: BOOLEAN, is_order_refund: BOOLEAN, is_product: BOOLEAN, quantity: "DECIMAL(18,4)",
  amount: "DECIMAL(18,4)", discount: "DECIMAL(18,4)", tax: "DECIMAL(18,4)", unit_price: "DECIMAL(18,4)",
  unit_cost: "DECIMAL(18,4)", tax_rate: "DECIMAL(18,4)", currency: VARCHAR, fx_rate: "DECIMAL(19,10)",
  reporting_amount: "DECIMAL(18,4)", reporting_cost: "DECIMAL(18,4)", city: VARCHAR, country: VARCHAR,
  pay_mode: VARCHAR, cashier_id: VARCHAR, order_key: VARCHAR,
}
gold/fact_shipments: {
  shipment_key: VARCHAR, feed: VARCHAR, shipment_id: VARCHAR, order_feed: VARCHAR, invoice_id: VARCHAR,
  customer_key: BIGINT, person_key: BIGINT, date_key: INTEGER, sold_at: TIMESTAMP, ordered_at: TIMESTAMP,
  shipped_at: TIMESTAMP, delivered_at: TIMESTAMP, delivery_days: INTEGER, city: VARCHAR, country: VARCHAR,
  order_key: VARCHAR,
}
ops/runs: {
  run_id: BIGINT, command: VARCHAR, status: VARCHAR, layer: VARCHAR, engine: VARCHAR, started_at: TIMESTAMP,
  finished_at: TIMESTAMP, through_load: BIGINT, error: VARCHAR, versions: VARCHAR, counts: VARCHAR, timings: VARCHAR,
  refused_files: VARCHAR, rules: VARCHAR,
}
silver/duplicates: {
  feed: VARCHAR, file: VARCHAR, line: BIGINT, reason: VARCHAR, detail: VARCHAR, group_id: VARCHAR,
  occurred_at: TIMESTAMP, amount: "DECIMAL(18,4)", landed_amount: "DECIMAL(18,4)", currency: VARCHAR,
  load_id: BIGINT, source_row: BIGINT,
}
silver/inventory: {
  log_id: VARCHAR, moved_at: TIMESTAMP, warehouse_code: VARCHAR, product_id: VARCHAR, item_name: VARCHAR,
  movement_type: VARCHAR, quantity_change: "DECIMAL(18,4)", counted: "DECIMAL(18,4)", batch: VARCHAR, supplier: VARCHAR,
  country: VARCHAR, weight_kg: "DECIMAL(18,4)", storage_temp_c: "DECIMAL(18,4)", bin_location: VARCHAR,
  _changed_day: BOOLEAN,
  bad_values: VARCHAR, feed: VARCHAR, file: VARCHAR, line: BIGINT, load_id: BIGINT, source_row: BIGINT,
}
silver/products: {
  product_id: VARCHAR, name: VARCHAR, category: VARCHAR, unit_cost: "DECIMAL(18,4)", is_deleted: BOOLEAN,
  bad_values: VARCHAR, feed: VARCHAR, file: VARCHAR, line: BIGINT, load_id: BIGINT, source_row: BIGINT,
}
silver/rejects: {
  feed: VARCHAR, file: VARCHAR, line: BIGINT, reasons: "VARCHAR[]", record: VARCHAR, group_id: VARCHAR,
  occurred_at: TIMESTAMP, amount: "DECIMAL(18,4)", landed_amount: "DECIMAL(18,4)", currency: VARCHAR, load_id: BIGINT,
  source_row: BIGINT,
}
silver/sales: {
  channel: VARCHAR, store: VARCHAR, invoice_id: VARCHAR, order_id: VARCHAR, line_id: VARCHAR, sold_at: TIMESTAMP,
  product_id: VARCHAR, description: VARCHAR, is_return: BOOLEAN, quantity: "DECIMAL(18,4)", unit_price: "DECIMAL(18,4)",
  discount: "DECIMAL(18,4)", amount: "DECIMAL(18,4)", unit_cost: "DECIMAL(18,4)", tax_rate: "DECIMAL(18,4)",
  currency: VARCHAR, fx_rate: "DECIMAL(19,10)", reporting_amount: "DECIMAL(18,4)", reporting_cost: "DECIMAL(18,4)",
  customer_source: VARCHAR, customer_id: VARCHAR, person_key: BIGINT, city: VARCHAR, country: VARCHAR,
  pay_mode: VARCHAR, cashier_id: VARCHAR, stock_level: "DECIMAL(18,4)", delivered_at: TIMESTAMP, is_product: BOOLEAN,
  is_order_refund: BOOLEAN, landed_amount: "DECIMAL(18,4)", prices_include_tax: BOOLEAN, tax: "DECIMAL(18,4)",
  order_discount: "DECIMAL(18,4)", order_tax: "DECIMAL(18,4)", order_refund: "DECIMAL(18,4)", line_seq: INTEGER,
  _scope: VARCHAR, _changed_day: BOOLEAN,
  bad_values: VARCHAR, feed: VARCHAR, file: VARCHAR, line: BIGINT, load_id: BIGINT, source_row: BIGINT,
}
silver/shipments: {
  shipment_id: VARCHAR, order_feed: VARCHAR, invoice_id: VARCHAR, ordered_at: TIMESTAMP, shipped_at: TIMESTAMP,
  delivered_at: TIMESTAMP, city: VARCHAR, country: VARCHAR, bad_values: VARCHAR, feed: VARCHAR, file: VARCHAR,
  line: BIGINT, load_id: BIGINT, source_row: BIGINT, _changed_day: BOOLEAN,
}
