-- One row per store with sales and week with a last year. It is like for like if it traded the week whole in both years.
SELECT
    w.week_key, s.store_id,
    CASE
        WHEN s.closes < w.first_day THEN 'closed'
        WHEN s.opens > w.last_years_first_day THEN 'new'
        WHEN s.closes < w.last_known_day THEN 'closed'
        ELSE 'like_for_like'
    END AS standing,
    date_diff('day', s.opens, w.last_known_day) >= 364 AND (s.closes IS NULL OR s.closes >= w.last_years_first_day) AS was_open
FROM fiscal_weeks AS w
CROSS JOIN store_spans AS s
WHERE w.has_last_year AND s.has_sales
