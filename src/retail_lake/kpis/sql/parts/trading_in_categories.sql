-- trading_lines, each with its category as `id`.
SELECT l.*, coalesce(p.category, l.budget_category) AS id
FROM trading_lines AS l
LEFT JOIN dim_product AS p ON p.product_key = l.product_key
