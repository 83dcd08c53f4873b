-- One row per location with stock: since when the lake knows it, the day of its last list, and whether it is a store.
SELECT
    m.location, m.first_key, l.listed_key,
    CASE WHEN m.location <> 'Unknown' THEN s.store_id END AS store_id
FROM (SELECT warehouse_code AS location, min(date_key) AS first_key FROM stock_movements GROUP BY warehouse_code) AS m
LEFT JOIN (SELECT location, max(date_key) AS listed_key FROM stock_lists WHERE date_key <= $last_key GROUP BY location) AS l ON l.location = m.location
LEFT JOIN store_spans AS s ON s.store_id = upper(m.location)
