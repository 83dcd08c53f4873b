-- Each closed month: its own net revenue as it was signed, and by how much that has moved since.
WITH signed AS (
    SELECT month, sum(after) AS signed FROM signed_entries WHERE booked_in = month GROUP BY month
),
booked AS (
    SELECT booked_in AS month, sum(after - before) AS booked FROM signed_entries GROUP BY booked_in
),
latest AS (
    SELECT strftime(sold_at, '%Y-%m') AS month, sum(reporting_amount) AS latest
    FROM fact_sales CROSS JOIN first_open_month
    WHERE strftime(sold_at, '%Y-%m') < first_open
    GROUP BY 1
)
-- A late line may be older than the first month that was signed, and that month is closed too.
SELECT month, run_id, closed_at, coalesce(signed, 0) AS net_revenue, coalesce(booked, 0) AS booked,
    coalesce(latest, 0) - coalesce(signed, 0) AS moved
FROM closed_months FULL JOIN latest USING (month) LEFT JOIN signed USING (month) LEFT JOIN booked USING (month)
