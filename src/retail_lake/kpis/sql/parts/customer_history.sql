-- One row per order of a known customer, and per invoice and day of their returns, over the whole history.
-- An order counts on its first day. Of orders at one instant, that of the least feed and invoice is the first.
-- With a category chosen, that history has only its lines.
SELECT
    person_key, date_key, channel, store, country, net_revenue,
    NOT is_return AS is_order,
    NOT is_return AND row_number() OVER (PARTITION BY person_key ORDER BY is_return, sold_at, feed, invoice_id, store) = 1 AS is_first
FROM (
    SELECT
        person_key, feed, channel, invoice_id, is_return,
        min(sold_at) AS sold_at,
        min(date_key) AS date_key,
        min(store) AS store,
        min(country) AS country,
        sum(reporting_amount) AS net_revenue
    FROM fact_sales
    WHERE person_key <> 0
        AND ($category IS NULL OR product_key IN (SELECT product_key FROM dim_product WHERE category = $category))
    GROUP BY person_key, feed, channel, invoice_id, $sales_order, is_return, IF(is_return, date_key, 0)
) AS invoices
