-- One row per week of the retail calendar. Where a week spans two months, it has the first.
SELECT
    fiscal_year,
    min(fiscal_quarter) AS fiscal_quarter,
    min(fiscal_month) AS fiscal_month,
    fiscal_week,
    min(date) AS first_day,
    count(*) AS days,
    sum(net_revenue) AS net_revenue
FROM daily_revenue
GROUP BY fiscal_year, fiscal_week
ORDER BY fiscal_year, fiscal_week
