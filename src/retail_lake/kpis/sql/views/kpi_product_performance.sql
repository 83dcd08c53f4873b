-- One row per product that sold, then or a year before. `last_year` needs days that all have one.
SELECT
    p.product_id, p.name, p.category, t.net_revenue, t.last_year, t.change, t.margin, t.gross_margin, t.units,
    -- By the share of the revenue that the products above it make up.
    CASE
        WHEN t.net_revenue <= 0 THEN 'C'
        WHEN (sum(t.net_revenue) OVER best_first) - t.net_revenue < 0.8 * sum(greatest(t.net_revenue, 0)) OVER () THEN 'A'
        WHEN (sum(t.net_revenue) OVER best_first) - t.net_revenue < 0.95 * sum(greatest(t.net_revenue, 0)) OVER () THEN 'B'
        ELSE 'C'
    END AS abc_class,
    CASE WHEN h.on_hand IS NOT NULL AND t.units >= 0 THEN ratio(t.units, t.units + greatest(h.on_hand, 0)) END AS sell_through_rate,
    ratio(t.discounts, t.gross_sales + t.discounts) AS discount_rate,
    ratio(t.gross_sales - t.net_revenue, t.gross_sales) AS return_rate
FROM trading_by_product_proper AS t
JOIN dim_product AS p ON p.product_key = t.product_key
LEFT JOIN (
    SELECT product_key, sum(quantity_change) AS on_hand FROM chosen_stock WHERE $channel IS NULL AND $country IS NULL GROUP BY product_key
) AS h ON h.product_key = t.product_key
WINDOW best_first AS (ORDER BY t.net_revenue DESC, p.product_id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)
ORDER BY t.net_revenue DESC, p.product_id
