-- One row per fiscal week with a last year: the change in net revenue, in five parts that add up to it exactly.
WITH by_product AS (
    SELECT
        week_key, standing,
        standing = 'like_for_like' AND is_product AS is_compared,
        coalesce(sum(net_revenue), 0) AS revenue,
        coalesce(sum(last_year), 0) AS revenue_before,
        coalesce(sum(units), 0) AS units,
        coalesce(sum(last_years_units), 0) AS units_before
    FROM trading_lines
    WHERE week_has_last_year AND budget IS NULL
    GROUP BY week_key, standing, is_product, product_key
),
by_week AS (
    SELECT
        week_key,
        CAST(sum(revenue_before) AS DECIMAL(28, 4)) AS last_year,
        CAST(sum(CASE WHEN standing = 'new' THEN revenue - revenue_before ELSE 0 END) AS DECIMAL(28, 4)) AS new_stores,
        CAST(sum(CASE WHEN standing = 'closed' THEN revenue - revenue_before ELSE 0 END) AS DECIMAL(28, 4)) AS closed_stores,
        -- This year's units of each product that sold in both, at the change in its mean price.
        CAST(coalesce(sum(CASE WHEN is_compared AND units > 0 AND units_before > 0
            THEN CAST(round(revenue - units * ratio(revenue_before, units_before), 2) AS DECIMAL(22, 2)) END), 0) AS DECIMAL(28, 4)) AS price,
        sum(CASE WHEN is_compared THEN units - units_before END) AS more_units,
        sum(CASE WHEN is_compared THEN units_before END) AS units_before,
        sum(CASE WHEN is_compared THEN revenue_before END) AS compared_before,
        CAST(sum(revenue) AS DECIMAL(28, 4)) AS net_revenue
    FROM by_product
    GROUP BY week_key
),
with_volume AS (
    -- The change in all units, at last year's mean price of a unit.
    SELECT *, CAST(CASE WHEN units_before > 0 THEN round(more_units * ratio(compared_before, units_before), 2) ELSE 0 END AS DECIMAL(22, 2)) AS volume
    FROM by_week
)
SELECT
    w.fiscal_year, w.fiscal_week, w.first_day, v.last_year, v.new_stores, v.closed_stores, v.price,
    CAST(v.volume AS DECIMAL(28, 4)) AS volume,
    CAST(v.net_revenue - v.last_year - v.new_stores - v.closed_stores - v.price - v.volume AS DECIMAL(28, 4)) AS mix,
    v.net_revenue
FROM with_volume AS v
JOIN fiscal_weeks AS w ON w.week_key = v.week_key
ORDER BY w.fiscal_year, w.fiscal_week
