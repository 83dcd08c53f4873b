-- One row per pair of products that share at least two orders, and one order in a thousand.
-- Only the 120 products on most lines are paired, so no invoice makes more than 7,140 pairs, however long it is.
WITH candidates AS (
    SELECT
        product_key, product_id, name, place,
        -- Each has one bit of two numbers, so that an order's set of products is a cheap aggregate.
        IF(place % 2 = 0, CAST(1 AS BIGINT) << (place // 2), 0) AS x,
        IF(place % 2 = 1, CAST(1 AS BIGINT) << (place // 2), 0) AS y
    FROM (
        SELECT p.product_key, p.product_id, p.name, CAST(row_number() OVER (ORDER BY s.lines DESC, p.product_id) AS INT) AS place
        FROM (SELECT product_key, count(*) AS lines FROM product_sales WHERE NOT is_return GROUP BY product_key) AS s
        JOIN dim_product AS p ON p.product_key = s.product_key
        ORDER BY place
        LIMIT 120
    ) AS ranked
),
-- Orders with the same set are counted together, which leaves few.
baskets AS (
    SELECT row_number() OVER (ORDER BY x, y) AS basket, x, y, count(*) AS orders
    FROM (
        SELECT bit_or(c.x) AS x, bit_or(c.y) AS y
        FROM chosen_sales AS s
        LEFT JOIN candidates AS c ON c.product_key = s.product_key
        WHERE NOT s.is_return
        GROUP BY s.order_key
    ) AS each_order
    GROUP BY x, y
),
items AS (
    SELECT b.basket, b.orders, c.place
    FROM baskets AS b
    JOIN candidates AS c ON ((b.x & c.x) | (b.y & c.y)) <> 0
),
singles AS (
    SELECT c.place, c.product_id, c.name, i.orders
    FROM (SELECT place, sum(orders) AS orders FROM items GROUP BY place) AS i
    JOIN candidates AS c ON c.place = i.place
),
pairs AS (
    SELECT a.place AS commoner, b.place AS rarer, CAST(sum(a.orders) AS BIGINT) AS orders
    FROM items AS a
    JOIN items AS b ON b.basket = a.basket AND b.place > a.place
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
    ratio(p.orders * t.orders, a.orders * b.orders) AS lift
FROM pairs AS p
JOIN singles AS a ON a.place = p.rarer
JOIN singles AS b ON b.place = p.commoner
CROSS JOIN (SELECT sum(orders) AS orders FROM baskets) AS t
WHERE p.orders >= 2 AND p.orders * 1000 >= t.orders
ORDER BY lift DESC, p.orders DESC, a.product_id, b.product_id
