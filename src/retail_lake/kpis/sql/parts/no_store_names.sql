-- Stands in for store_names in a lake with no list of stores.
SELECT CAST(NULL AS VARCHAR) AS store_id, CAST(NULL AS VARCHAR) AS name, CAST(NULL AS VARCHAR) AS region,
    CAST(NULL AS DATE) AS opened_on, CAST(NULL AS DATE) AS closed_on
WHERE false
