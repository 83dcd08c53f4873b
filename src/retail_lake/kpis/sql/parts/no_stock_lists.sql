-- Stands in for stock_lists in a lake that has none.
SELECT feed, product_key, warehouse_code AS location, date_key, quantity_change AS on_hand, quantity_change AS on_order
FROM fact_inventory
WHERE false
