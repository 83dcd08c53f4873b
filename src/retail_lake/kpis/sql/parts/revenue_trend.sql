-- One row per day, week or month of the chosen period, empty ones too, beside the same days a year before.
-- Days and weeks go back 52 weeks, to keep the weekday; months go back a calendar year.
WITH days AS (
    SELECT
        date_key,
        date,
        CASE $period
            WHEN 'month' THEN CAST(date_trunc('month', date) AS DATE)
            WHEN 'week' THEN CAST(date_trunc('week', date) AS DATE)
            ELSE date
        END AS period_start
    FROM chosen_days
),
daily AS (
    SELECT
        date_key,
        sum(reporting_amount) AS net_revenue,
        sum(CASE WHEN is_return THEN 0 ELSE reporting_amount END) AS gross_sales
    FROM segment_sales
    GROUP BY date_key
),
year_on AS (
    SELECT
        CAST(CASE $period WHEN 'month' THEN d.date + INTERVAL 1 YEAR ELSE d.date + INTERVAL 364 DAY END AS DATE) AS date,
        sum(coalesce(t.net_revenue, 0)) AS net_revenue
    FROM dim_date AS d
    JOIN data_span AS s ON d.date BETWEEN s.first_day AND s.today
    LEFT JOIN daily AS t ON t.date_key = d.date_key
    GROUP BY 1
),
ordered AS (
    SELECT period_start, count(*) AS orders
    FROM (
        SELECT DISTINCT d.period_start, s.order_key
        FROM chosen_sales AS s
        JOIN days AS d ON d.date_key = s.date_key
        WHERE NOT s.is_return
    ) AS invoices
    GROUP BY period_start
),
periods AS (
    SELECT
        d.period_start,
        count(*) AS days,
        sum(coalesce(t.net_revenue, 0)) AS net_revenue,
        sum(coalesce(t.gross_sales, 0)) AS gross_sales,
        -- Blank unless the data reaches back to the first of those days.
        CASE WHEN min(y.date) = min(d.date) THEN sum(y.net_revenue) END AS year_before
    FROM days AS d
    LEFT JOIN daily AS t ON t.date_key = d.date_key
    LEFT JOIN year_on AS y ON y.date = d.date
    GROUP BY d.period_start
)
SELECT
    p.period_start,
    p.days,
    p.net_revenue,
    p.gross_sales,
    p.gross_sales - p.net_revenue AS returns,
    coalesce(o.orders, 0) AS orders,
    p.year_before,
    p.net_revenue - lag(p.net_revenue) OVER (ORDER BY p.period_start) AS change
FROM periods AS p
LEFT JOIN ordered AS o ON o.period_start = p.period_start
ORDER BY p.period_start
