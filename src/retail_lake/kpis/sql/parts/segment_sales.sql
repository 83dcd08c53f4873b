-- The sales lines of the chosen channel, region, store, country and category, on any day.
SELECT
    feed, invoice_id, $sales_order AS order_key, channel, store, city, country, sold_at, date_key, person_key, product_key, is_return,
    is_product, quantity, reporting_amount, reporting_cost, discount, fx_rate
FROM fact_sales
WHERE ($channel IS NULL OR channel = $channel)
    AND ($store IS NULL OR store = $store)
    AND ($country IS NULL OR country = $country)
    AND ($region IS NULL OR upper(store) IN (SELECT store_id FROM store_spans WHERE region = $region))
    AND ($category IS NULL OR product_key IN (SELECT product_key FROM dim_product WHERE category = $category))
