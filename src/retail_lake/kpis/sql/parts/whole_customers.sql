-- One row per known customer with an order by the last chosen day, wherever and however long ago they bought.
SELECT
    person_key,
    count(CASE WHEN is_order THEN 1 END) AS orders,
    sum(net_revenue) AS net_revenue,
    max(CASE WHEN is_order THEN date_key END) AS last_key
FROM customer_history
WHERE date_key <= $last_key
GROUP BY person_key
HAVING bool_or(is_order)
