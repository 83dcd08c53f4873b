-- One row per product that sold in the last 30 days, and that no log or stock list has. Best sellers first.
SELECT p.product_id, p.name, p.category, s.units AS sold_in_30_days
FROM sold_lately AS s
JOIN dim_product AS p ON p.product_key = s.product_key
LEFT JOIN (SELECT DISTINCT product_key FROM stock_movements) AS m ON m.product_key = s.product_key
WHERE s.is_product AND NOT p.is_deleted AND m.product_key IS NULL AND ($category IS NULL OR p.category = $category)
ORDER BY sold_in_30_days DESC, p.product_id
