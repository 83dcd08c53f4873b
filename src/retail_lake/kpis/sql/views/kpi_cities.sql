-- One row per city of sale, by net revenue.
SELECT city, country, sum(amount) AS net_revenue, ratio(sum(amount), sum(sum(amount)) OVER ()) AS share, count(CASE WHEN is_order THEN 1 END) AS orders
FROM (
    SELECT city, country, sum(reporting_amount) AS amount, bool_or(NOT is_return) AS is_order
    FROM chosen_sales
    GROUP BY city, country, order_key
) AS invoices
GROUP BY city, country
ORDER BY net_revenue DESC, country, city
