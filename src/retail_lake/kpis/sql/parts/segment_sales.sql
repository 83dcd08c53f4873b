-- The sales lines of the chosen channel, store and country, on any day.
SELECT
    feed, invoice_id, $sales_order AS order_key, channel, store, city, country, sold_at, date_key, person_key, product_key, is_return,
    is_product, quantity, reporting_amount, reporting_cost
FROM fact_sales
WHERE ($channel IS NULL OR channel = $channel)
    AND ($store IS NULL OR store = $store)
    AND ($country IS NULL OR country = $country)
