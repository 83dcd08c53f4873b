-- The shipments that left on a chosen day for the chosen country. The other filters go by the order's lines.
WITH matching_orders AS (
    SELECT DISTINCT $sales_order AS matching_key
    FROM fact_sales
    WHERE NOT is_return
        AND NOT ($channel IS NULL AND $store IS NULL AND $region IS NULL AND $category IS NULL)
        AND ($channel IS NULL OR channel = $channel)
        AND ($store IS NULL OR store = $store)
        AND ($region IS NULL OR upper(store) IN (SELECT store_id FROM store_spans WHERE region = $region))
        AND ($category IS NULL OR product_key IN (SELECT product_key FROM dim_product WHERE category = $category))
),
-- Carriers may report later than the shops do.
as_of AS (
    SELECT greatest(max(s.today), CAST(max(c.last_news) AS DATE)) AS today
    FROM data_span AS s
    CROSS JOIN (SELECT max(greatest(shipped_at, delivered_at)) AS last_news FROM fact_shipments) AS c
)
SELECT
    s.invoice_id, s.shipment_id, s.shipped_at, s.city, s.country, s.delivery_days,
    CASE WHEN s.delivered_at IS NULL THEN date_diff('day', CAST(s.shipped_at AS DATE), t.today) END AS days_open
FROM fact_shipments AS s
LEFT JOIN matching_orders AS o ON o.matching_key = $parcels_order
CROSS JOIN as_of AS t
WHERE s.date_key BETWEEN $first_key AND $last_key
    AND ($country IS NULL OR s.country = $country)
    AND (($channel IS NULL AND $store IS NULL AND $region IS NULL AND $category IS NULL) OR o.matching_key IS NOT NULL)
