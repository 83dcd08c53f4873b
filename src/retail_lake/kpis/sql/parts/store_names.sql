-- One row per store that a list names.
SELECT store_id, name
FROM dim_store
WHERE is_listed
