-- One row. An order is a feed's invoice, within its scope, with a sale line.
SELECT count(*) AS orders
FROM (SELECT DISTINCT order_key FROM chosen_sales WHERE NOT is_return) AS invoices
