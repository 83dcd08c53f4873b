-- One row per product, over the chosen days.
SELECT p.product_id AS id, p.name, p.category AS within, t.*
FROM trading_by_product AS t
JOIN dim_product AS p ON p.product_key = t.product_key
