-- The budget that passes the filters, on any day. It has no channel and no country.
SELECT date_key, upper(store) AS store_id, category, budget
FROM budget_days
WHERE $channel IS NULL AND $country IS NULL
    AND ($store IS NULL OR upper(store) = upper($store))
    AND ($region IS NULL OR upper(store) IN (SELECT store_id FROM store_spans WHERE region = $region))
    AND ($category IS NULL OR upper(category) = upper($category))
