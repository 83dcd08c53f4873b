-- The trading figures of each $group of $lines. catalogue.py fills those in, once for each level.
SELECT
    *,
    net_revenue - last_year AS change,
    ratio(net_revenue - last_year, abs(last_year)) AS growth_rate,
    ratio(like_for_like - like_for_like_last_year, abs(like_for_like_last_year)) AS like_for_like_rate,
    CASE WHEN is_all_budgeted THEN ratio(net_revenue - budget, abs(budget)) END AS budget_rate
FROM (
    SELECT
        $group,
        coalesce(sum(net_revenue), 0) AS net_revenue,
        CASE WHEN bool_and($has_last_year) THEN coalesce(sum(last_year), CASE WHEN bool_or(was_open) THEN 0 END) END AS last_year,
        sum(CASE WHEN standing = 'like_for_like' THEN coalesce(net_revenue, 0) END) AS like_for_like,
        sum(CASE WHEN standing = 'like_for_like' THEN coalesce(last_year, 0) END) AS like_for_like_last_year,
        sum(budget) AS budget,
        bool_and(has_budget OR net_revenue IS NULL) AS is_all_budgeted,
        sum(net_revenue - cost) AS margin,
        ratio(sum(net_revenue - cost), sum(CASE WHEN cost IS NOT NULL THEN net_revenue END)) AS gross_margin,
        $orders AS orders,
        coalesce(sum(units), 0) AS units,
        sum(CASE WHEN NOT is_return THEN net_revenue END) AS gross_sales,
        coalesce(sum(discount), 0) AS discounts
    FROM $lines AS lines
    GROUP BY $group
) AS sums
