-- One row per channel.
SELECT
    channel,
    sum(amount) AS net_revenue,
    ratio(sum(amount), sum(sum(amount)) OVER ()) AS share,
    count(CASE WHEN is_order THEN 1 END) AS orders,
    money_per(sum(gross), count(CASE WHEN is_order THEN 1 END)) AS average_order_value
FROM (
    SELECT channel, sum(reporting_amount) AS amount, sum(sold) AS gross, bool_or(NOT is_return) AS is_order
    FROM chosen_sales
    GROUP BY channel, order_key
) AS invoices
GROUP BY channel
ORDER BY net_revenue DESC, channel
