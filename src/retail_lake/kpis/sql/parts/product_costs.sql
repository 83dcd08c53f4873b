-- One row per product: the cost on its latest sale that has one of its own, in the reporting currency.
WITH latest AS (
    SELECT product_key, max(sold_at) AS sold_at
    FROM fact_sales
    WHERE unit_cost IS NOT NULL AND NOT is_return
    GROUP BY product_key
),
last_costs AS (
    SELECT s.product_key, max(round(s.unit_cost * s.fx_rate, 4)) AS unit_cost
    FROM fact_sales AS s
    JOIN latest AS l ON l.product_key = s.product_key AND l.sold_at = s.sold_at
    WHERE NOT s.is_return
    GROUP BY s.product_key
)
SELECT p.product_key, p.product_id, p.name, p.category, CAST(c.unit_cost AS DECIMAL(19, 4)) AS unit_cost
FROM dim_product AS p
LEFT JOIN last_costs AS c ON c.product_key = p.product_key
