-- One row: the data's first day and its last, which is "today". A lake with no sales goes by its other facts.
WITH facts AS (
    SELECT 1 AS trust, min(date_key) AS first_key, max(date_key) AS last_key FROM fact_sales
    UNION ALL SELECT 2, min(date_key), max(date_key) FROM fact_inventory
    UNION ALL SELECT 2, min(date_key), max(date_key) FROM fact_shipments
    UNION ALL SELECT 2, min(date_key), max(date_key) FROM stock_lists
),
ends AS (
    SELECT
        coalesce(min(CASE WHEN trust = 1 THEN first_key END), min(first_key)) AS first_key,
        coalesce(max(CASE WHEN trust = 1 THEN last_key END), max(last_key)) AS last_key
    FROM facts
)
SELECT min(d.date) AS first_day, max(d.date) AS today
FROM dim_date AS d
JOIN ends AS e ON d.date_key BETWEEN e.first_key AND e.last_key
