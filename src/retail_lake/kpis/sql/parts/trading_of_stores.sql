-- One row per store, over the chosen days.
SELECT
    coalesce(s.store, nullif(t.store_id, 'UNKNOWN'), 'Unknown') AS id,
    coalesce(s.name, nullif(t.store_id, 'UNKNOWN'), 'Unknown') AS name,
    coalesce(s.region, 'Unknown') AS within,
    t.*
FROM trading_by_store AS t
LEFT JOIN store_spans AS s ON s.store_id = t.store_id
