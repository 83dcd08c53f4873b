-- One row per chosen day, with the same day of last year. The flags say whether its week, and all the days, have one.
SELECT
    d.date_key, w.week_key,
    y.date_key AS last_year_key,
    w.has_last_year AS week_has_last_year,
    bool_and(w.has_last_year) OVER () AS span_has_last_year,
    b.date_key IS NOT NULL AS has_budget
FROM chosen_days AS d
JOIN fiscal_weeks AS w ON w.fiscal_year = d.fiscal_year AND w.fiscal_week = d.fiscal_week
LEFT JOIN dim_date AS y ON y.date = CAST(d.date - INTERVAL 364 DAY AS DATE)
LEFT JOIN (SELECT DISTINCT date_key FROM chosen_budget) AS b ON b.date_key = d.date_key
