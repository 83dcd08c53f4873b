-- The signed movements up to the last chosen day. Stock is a running sum, so the first chosen day cuts nothing off.
-- A stock list is all that its location holds until the next, and stands in for any log of that location.
WITH lists AS (
    SELECT feed, location, date_key, lead(date_key) OVER (PARTITION BY feed, location ORDER BY date_key) AS next_key
    FROM (SELECT DISTINCT feed, location, date_key FROM stock_lists) AS days
)
SELECT m.product_key, m.warehouse_code, m.date_key, m.quantity_change
FROM fact_inventory AS m
LEFT JOIN (SELECT DISTINCT location FROM stock_lists) AS listed ON listed.location = m.warehouse_code
WHERE m.date_key <= $last_key AND listed.location IS NULL
UNION ALL
SELECT product_key, location, date_key, on_hand FROM stock_lists WHERE date_key <= $last_key
UNION ALL
SELECT s.product_key, s.location, l.next_key, -s.on_hand
FROM stock_lists AS s
JOIN lists AS l ON l.feed = s.feed AND l.location = s.location AND l.date_key = s.date_key
WHERE l.next_key <= $last_key
