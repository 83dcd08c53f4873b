-- The orders and returns of known customers that pass every filter.
SELECT person_key, date_key, net_revenue, is_order, is_first
FROM customer_history
WHERE date_key BETWEEN $first_key AND $last_key
    AND ($channel IS NULL OR channel = $channel)
    AND ($store IS NULL OR store = $store)
    AND ($country IS NULL OR country = $country)
    AND ($region IS NULL OR upper(store) IN (SELECT store_id FROM store_spans WHERE region = $region))
