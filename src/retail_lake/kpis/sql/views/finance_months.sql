-- One row per month and feed, as finance books it. A closed month stays as it was signed, and what has moved it since
-- is an adjustment in the first open month, so `booked` adds up to gold.
WITH gold AS (
    SELECT strftime(sold_at, '%Y-%m') AS month, feed, sum(reporting_amount) AS worth FROM fact_sales GROUP BY 1, 2
),
signed AS (
    SELECT booked_in, month, feed, sum(after - before) AS worth FROM signed_entries GROUP BY 1, 2, 3
),
entries AS (
    SELECT booked_in, month, feed, worth FROM signed
    UNION ALL
    SELECT greatest(month, first_open), month, feed, worth FROM gold CROSS JOIN first_open_month
    UNION ALL
    SELECT first_open, month, feed, -worth FROM signed CROSS JOIN first_open_month
),
months AS (
    SELECT booked_in, feed,
        CAST(sum(CASE WHEN month = booked_in THEN worth ELSE 0 END) AS DECIMAL(28, 4)) AS net_revenue,
        CAST(sum(CASE WHEN month = booked_in THEN 0 ELSE worth END) AS DECIMAL(28, 4)) AS adjustments
    FROM entries
    GROUP BY booked_in, feed
)
SELECT booked_in AS month, feed, net_revenue, adjustments, net_revenue + adjustments AS booked,
    booked_in < first_open AS is_closed
FROM months CROSS JOIN first_open_month
WHERE net_revenue != 0 OR adjustments != 0
ORDER BY 1, 2
