-- One row per customer with a chosen order. A score is the fifth of the customers in which the middle of its ties falls.
-- All are scored on their whole history. The filters only pick which are shown.
WITH buyers AS (
    SELECT person_key, last_key, orders, net_revenue FROM whole_customers
),
-- Ties are many, so values are scored and then given to customers: that is far less to sort.
by_recency AS (
    SELECT
        b.last_key,
        d.date AS last_order_on,
        date_diff('day', d.date, p.last_day) AS days_since,
        fifth(sum(b.ties) OVER (ORDER BY b.last_key), b.ties, sum(b.ties) OVER ()) AS score
    FROM (SELECT last_key, count(*) AS ties FROM buyers GROUP BY last_key) AS b
    JOIN dim_date AS d ON d.date_key = b.last_key
    CROSS JOIN chosen_period AS p
),
by_frequency AS (
    SELECT orders, fifth(sum(count(*)) OVER (ORDER BY orders), count(*), sum(count(*)) OVER ()) AS score
    FROM buyers
    GROUP BY orders
),
by_spend AS (
    SELECT net_revenue, fifth(sum(count(*)) OVER (ORDER BY net_revenue), count(*), sum(count(*)) OVER ()) AS score
    FROM buyers
    GROUP BY net_revenue
)
SELECT
    b.person_key, b.orders, b.net_revenue, r.last_order_on, r.days_since,
    r.score AS recency,
    f.score AS frequency,
    m.score AS spend,
    CASE
        WHEN r.score >= 4 AND f.score + m.score >= 8 THEN 'Champions'
        WHEN r.score >= 3 AND f.score + m.score >= 6 THEN 'Loyal'
        WHEN r.score >= 4 THEN 'Promising'
        WHEN r.score = 3 THEN 'Occasional'
        WHEN f.score + m.score >= 6 THEN 'At risk'
        ELSE 'Lapsed'
    END AS segment
FROM buyers AS b
JOIN customer_totals AS chosen ON chosen.person_key = b.person_key AND chosen.orders > 0
JOIN by_recency AS r ON r.last_key = b.last_key
JOIN by_frequency AS f ON f.orders = b.orders
JOIN by_spend AS m ON m.net_revenue = b.net_revenue
