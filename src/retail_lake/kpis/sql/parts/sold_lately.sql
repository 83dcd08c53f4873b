-- One row per product that sold on those days, through any channel, store and country.
SELECT s.product_key, sum(s.quantity) AS units, bool_or(s.is_product) AS is_product
FROM fact_sales AS s
JOIN selling_days AS d ON d.date_key = s.date_key
WHERE NOT s.is_return
GROUP BY s.product_key
