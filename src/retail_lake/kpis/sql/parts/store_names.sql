-- One row per store that a list names.
SELECT store_id, name, region, opened_on, closed_on
FROM dim_store
WHERE is_listed
