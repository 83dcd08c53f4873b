-- trading_lines, each with its region as `id`.
SELECT l.*, coalesce(s.region, 'Unknown') AS id
FROM trading_lines AS l
LEFT JOIN store_spans AS s ON s.store_id = l.store_id
