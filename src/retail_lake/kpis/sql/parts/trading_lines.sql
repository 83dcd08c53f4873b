-- On each chosen day: its sales, last year's, and its budget. The measures of the other two are null.
WITH lines AS (
    SELECT
        d.week_key, d.week_has_last_year, d.span_has_last_year, d.has_budget, d.is_this_year,
        upper(s.store) AS store_id, s.product_key, CAST(NULL AS VARCHAR) AS budget_category,
        s.is_product, s.is_return, s.order_key, s.quantity, s.reporting_amount, s.reporting_cost, s.discount, s.fx_rate,
        CAST(NULL AS DECIMAL(18, 4)) AS budget
    FROM segment_sales AS s
    JOIN (
        SELECT *, date_key AS sold_on, true AS is_this_year FROM trading_days
        UNION ALL SELECT *, last_year_key, false FROM trading_days WHERE week_has_last_year
    ) AS d ON d.sold_on = s.date_key
    -- This only spares the files of other days: 364 days before is never earlier than the same date a year before.
    WHERE s.date_key BETWEEN $first_key - 10000 AND $last_key
    UNION ALL
    SELECT
        d.week_key, d.week_has_last_year, d.span_has_last_year, true, NULL,
        b.store_id, NULL, coalesce(c.category, b.category),
        NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
        b.budget
    FROM chosen_budget AS b
    JOIN trading_days AS d ON d.date_key = b.date_key
    LEFT JOIN (SELECT min(category) AS category FROM dim_product GROUP BY upper(category)) AS c ON upper(c.category) = b.category
)
SELECT
    l.week_key, l.week_has_last_year, l.span_has_last_year, l.has_budget, l.store_id, l.product_key, l.budget_category,
    l.is_product, l.is_return, l.budget, w.standing, w.was_open,
    CASE WHEN l.is_this_year THEN l.reporting_amount END AS net_revenue,
    CASE WHEN l.is_this_year THEN l.reporting_cost END AS cost,
    CASE WHEN l.is_this_year AND l.is_product THEN l.quantity END AS units,
    CASE WHEN l.is_this_year AND NOT l.is_return THEN l.order_key END AS order_key,
    CASE WHEN l.is_this_year AND NOT l.is_return AND l.discount <> 0 THEN round(l.discount * l.fx_rate, 4) END AS discount,
    CASE WHEN NOT l.is_this_year THEN l.reporting_amount END AS last_year,
    CASE WHEN NOT l.is_this_year AND l.is_product THEN l.quantity END AS last_years_units
FROM lines AS l
LEFT JOIN store_weeks AS w ON w.week_key = l.week_key AND w.store_id = l.store_id
