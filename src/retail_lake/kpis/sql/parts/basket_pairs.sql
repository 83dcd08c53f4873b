-- One row per pair of products that share at least two orders, and one order in a thousand.
-- An order with over 2,000 products is no basket, and adds no pairs.
WITH bought AS (
    SELECT DISTINCT order_key, CASE WHEN is_product THEN product_key END AS product_key FROM chosen_sales WHERE NOT is_return
),
sizes AS (
    SELECT order_key, count(*) AS products FROM bought GROUP BY order_key
),
all_orders AS (
    SELECT count(*) AS orders FROM sizes
),
-- A pair is no commoner than either of its products.
singles AS (
    SELECT p.product_key, p.product_id, p.name, s.orders, CAST(row_number() OVER (ORDER BY s.orders DESC, p.product_id) AS INT) AS place
    FROM (SELECT product_key, count(*) AS orders FROM bought GROUP BY product_key) AS s
    JOIN dim_product AS p ON p.product_key = s.product_key
    CROSS JOIN all_orders AS t
    WHERE s.orders >= 2 AND s.orders * 1000 >= t.orders
),
items AS (
    SELECT b.order_key, s.place
    FROM bought AS b
    JOIN singles AS s ON s.product_key = b.product_key
    JOIN sizes AS z ON z.order_key = b.order_key
    WHERE z.products BETWEEN 2 AND 2000
),
pairs AS (
    SELECT a.place AS commoner, b.place AS rarer, count(*) AS orders
    FROM items AS a
    JOIN items AS b ON b.order_key = a.order_key AND b.place > a.place
    GROUP BY a.place, b.place
)
SELECT
    a.product_id, a.name,
    b.product_id AS with_product_id,
    b.name AS with_name,
    p.orders,
    ratio(p.orders, t.orders) AS support,
    ratio(p.orders, a.orders) AS confidence,
    ratio(p.orders, b.orders) AS reverse_confidence,
    ratio(p.orders * t.orders, a.orders * b.orders) AS lift,
    -- The lift if the pair had two standard errors fewer orders. Up to four orders, that is none.
    greatest(p.orders - 2 * sqrt(p.orders), 0) * ratio(t.orders, a.orders * b.orders) AS sure_lift
FROM pairs AS p
JOIN singles AS a ON a.place = p.rarer
JOIN singles AS b ON b.place = p.commoner
CROSS JOIN all_orders AS t
WHERE p.orders >= 2 AND p.orders * 1000 >= t.orders
