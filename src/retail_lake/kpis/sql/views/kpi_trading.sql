-- One row per fiscal week and store, against last year and budget. A part week is compared with the same days.
SELECT
    w.fiscal_year, w.fiscal_week, w.first_day, w.last_known_day AS last_day,
    coalesce(s.region, 'Unknown') AS region,
    coalesce(s.store, nullif(t.store_id, 'UNKNOWN'), 'Unknown') AS store,
    coalesce(s.name, nullif(t.store_id, 'UNKNOWN'), 'Unknown') AS name,
    t.standing,
    t.net_revenue, t.last_year, t.growth_rate, t.like_for_like, t.like_for_like_last_year, t.like_for_like_rate,
    t.budget, t.budget_rate, t.margin, t.gross_margin, t.orders, t.units
FROM trading_by_week_and_store AS t
JOIN fiscal_weeks AS w ON w.week_key = t.week_key
LEFT JOIN store_spans AS s ON s.store_id = t.store_id
ORDER BY w.fiscal_year, w.fiscal_week, store
