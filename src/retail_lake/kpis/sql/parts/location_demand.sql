-- The units that each location gave out of each product, on each day that a rate of sale is taken over.
-- A store's are its sales, and a warehouse's its OUTWARD movements. Where no warehouse has those for a product, the
-- ones that stock it share equally the sales of the stores that hold no stock of their own.
WITH sold AS (
    SELECT s.product_key, l.location, s.date_key, sum(s.quantity) AS units
    FROM fact_sales AS s
    JOIN selling_days AS d ON d.date_key = s.date_key
    LEFT JOIN stock_locations AS l ON l.store_id = upper(s.store)
    WHERE s.is_product AND NOT s.is_return
    GROUP BY s.product_key, l.location, s.date_key
),
sent AS (
    SELECT m.product_key, l.location, m.date_key, -sum(m.quantity_change) AS units
    FROM fact_inventory AS m
    JOIN selling_days AS d ON d.date_key = m.date_key
    JOIN stock_locations AS l ON l.location = m.warehouse_code
    WHERE m.movement_type = 'OUTWARD' AND l.store_id IS NULL
    GROUP BY m.product_key, l.location, m.date_key
),
sharing AS (
    SELECT h.product_key, h.location, count(*) OVER (PARTITION BY h.product_key) AS among
    FROM (SELECT DISTINCT product_key, warehouse_code AS location FROM stock_movements) AS h
    JOIN stock_locations AS l ON l.location = h.location
    LEFT JOIN (SELECT DISTINCT product_key FROM sent) AS o ON o.product_key = h.product_key
    WHERE l.store_id IS NULL AND o.product_key IS NULL
)
SELECT product_key, location, date_key, CAST(units AS DECIMAL(18, 4)) AS units, 'its sales' AS demand_from FROM sold WHERE location IS NOT NULL
UNION ALL
SELECT product_key, location, date_key, CAST(units AS DECIMAL(18, 4)), 'outward movements' FROM sent
UNION ALL
SELECT s.product_key, h.location, s.date_key, CAST(money_per(s.units, h.among) AS DECIMAL(18, 4)), CASE WHEN h.among > 1 THEN 'a share of sales' ELSE 'sales' END
FROM sold AS s
JOIN sharing AS h ON h.product_key = s.product_key
WHERE s.location IS NULL
