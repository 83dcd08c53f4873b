-- One row per product with stock and no sale anywhere for 90 days. One first stocked in those days is left out.
WITH held AS (
    SELECT product_key, CAST(sum(quantity_change) AS DECIMAL(18, 4)) AS on_hand, min(date_key) AS first_key, min(min(date_key)) OVER () AS records_start
    FROM chosen_stock
    GROUP BY product_key
),
ends AS (
    SELECT CAST(max(date) - INTERVAL 89 DAY AS DATE) AS quiet_since FROM selling_days
)
SELECT c.product_id, c.name, c.category, CAST(s.last_sale AS DATE) AS last_sold_on, h.on_hand, c.unit_cost, round(h.on_hand * c.unit_cost, 4) AS stock_value
FROM held AS h
JOIN closing_costs AS c ON c.product_key = h.product_key
JOIN dim_date AS stocked ON stocked.date_key = h.first_key
LEFT JOIN (
    SELECT product_key, max(sold_at) AS last_sale FROM fact_sales WHERE NOT is_return AND date_key <= $last_key GROUP BY product_key
) AS s ON s.product_key = h.product_key
CROSS JOIN ends AS e
CROSS JOIN data_span AS d
WHERE h.on_hand > 0 AND d.first_day <= e.quiet_since
    AND (s.last_sale IS NULL OR CAST(s.last_sale AS DATE) < e.quiet_since)
    AND (stocked.date <= e.quiet_since OR h.first_key = h.records_start OR s.last_sale IS NOT NULL)
ORDER BY stock_value DESC NULLS LAST, c.product_id
