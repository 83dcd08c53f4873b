-- The lines of stock lists.
SELECT feed, product_key, location, date_key, on_hand, on_order
FROM fact_stock
