-- The lines of stock lists.
SELECT feed, product_key, location, date_key, on_hand
FROM fact_stock
