-- The stores' days that make the chosen figures too low.
SELECT g.*
FROM pipeline_store_days AS g
WHERE status IN ('missing', 'low')
    AND year(date) * 10000 + month(date) * 100 + day(date) BETWEEN $first_key AND $last_key
    AND ($channel IS NULL OR channel = $channel)
    AND ($store IS NULL OR store = $store)
    AND ($region IS NULL OR upper(store) IN (SELECT store_id FROM store_spans WHERE region = $region))
    AND ($country IS NULL OR store IN (SELECT store FROM fact_sales WHERE country = $country))
