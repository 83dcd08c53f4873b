-- Stands in for store_names in a lake with no list of stores.
SELECT CAST(NULL AS VARCHAR) AS store_id, CAST(NULL AS VARCHAR) AS name
WHERE false
