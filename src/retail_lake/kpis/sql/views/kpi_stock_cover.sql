-- One row per stocked product: how long its stock will last, and how fast it turns.
SELECT
    product_id, name, category, on_hand, stock_value, sold_in_30_days,
    ratio(greatest(on_hand, 0) * days, sold_in_30_days) AS days_of_cover,
    CASE
        WHEN is_deleted THEN 'deleted'
        WHEN on_hand <= 0 THEN 'out_of_stock'
        WHEN on_hand * days < sold_in_30_days * 14 THEN 'running_out'
        WHEN sold_in_30_days = 0 OR on_hand * days > sold_in_30_days * 90 THEN 'slow_moving'
        ELSE 'healthy'
    END AS status,
    cost_of_goods_sold, average_stock_value,
    CASE WHEN average_stock_value > 0 THEN ratio(cost_of_goods_sold, average_stock_value) END AS turnover
FROM product_stock
CROSS JOIN (SELECT CAST(count(*) AS INT) AS days FROM selling_days) AS lately
ORDER BY product_id
