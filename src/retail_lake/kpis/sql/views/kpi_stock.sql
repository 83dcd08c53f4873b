-- One row per product and warehouse. Negative stock is shown: it means that a movement is missing.
SELECT c.product_id, c.name, m.warehouse_code, m.on_hand, c.unit_cost, round(m.on_hand * c.unit_cost, 4) AS stock_value
FROM (
    SELECT product_key, warehouse_code, CAST(sum(quantity_change) AS DECIMAL(18, 4)) AS on_hand
    FROM stock_movements
    GROUP BY product_key, warehouse_code
) AS m
JOIN closing_costs AS c ON c.product_key = m.product_key
ORDER BY c.product_id, m.warehouse_code
