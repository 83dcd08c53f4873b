-- One row per chosen week, those with no sales too.
SELECT w.fiscal_year, w.fiscal_week, w.first_day, coalesce(t.net_revenue, 0) AS net_revenue, t.last_year, t.budget
FROM fiscal_weeks AS w
JOIN (SELECT DISTINCT week_key FROM trading_days) AS d ON d.week_key = w.week_key
LEFT JOIN trading_by_week AS t ON t.week_key = w.week_key
