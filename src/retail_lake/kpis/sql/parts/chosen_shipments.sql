-- The shipments that left on a chosen day for the chosen country. Channel and store are those of the order.
WITH matching_orders AS (
    SELECT DISTINCT $sales_order AS matching_key
    FROM fact_sales
    WHERE NOT is_return
        AND ($channel IS NOT NULL OR $store IS NOT NULL)
        AND ($channel IS NULL OR channel = $channel)
        AND ($store IS NULL OR store = $store)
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
    AND (($channel IS NULL AND $store IS NULL) OR o.matching_key IS NOT NULL)
