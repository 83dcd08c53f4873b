-- One row per store and day on which its feed traded, from the store's first sale: its orders against those expected.
WITH sold AS (
    SELECT feed, channel, store, date_key, count(DISTINCT invoice_id) AS orders, sum(reporting_amount) AS net_revenue
    FROM fact_sales
    WHERE store <> 'Unknown'
    GROUP BY feed, channel, store, date_key
),
days AS (
    SELECT s.feed, s.channel, s.date_key, d.date, d.day_of_week, sum(s.orders) AS all_orders,
        max(d.date) OVER (PARTITION BY s.feed) AS today
    FROM sold AS s
    JOIN dim_date AS d ON d.date_key = s.date_key
    GROUP BY s.feed, s.channel, s.date_key, d.date, d.day_of_week
),
grid AS (
    SELECT
        d.feed, d.channel, s.store, d.date, d.day_of_week, d.today,
        coalesce(o.orders, 0) AS orders,
        coalesce(o.net_revenue, 0) AS net_revenue,
        CAST(d.all_orders - coalesce(o.orders, 0) AS BIGINT) AS others,
        coalesce(d.date < n.opened_on, false) OR coalesce(d.date > n.closed_on, false) AS is_closed
    FROM (SELECT feed, channel, store, min(date_key) AS first_key FROM sold GROUP BY feed, channel, store) AS s
    JOIN days AS d ON d.feed = s.feed AND d.channel = s.channel AND d.date_key >= s.first_key
    LEFT JOIN sold AS o ON o.feed = s.feed AND o.channel = s.channel AND o.store = s.store AND o.date_key = d.date_key
    LEFT JOIN store_names AS n ON n.store_id = upper(s.store)
),
-- Only whole days of an open store, beside other stores, say what is usual.
comparable AS (
    SELECT *, CASE WHEN date < today AND others > 0 AND NOT is_closed THEN 1 ELSE 0 END AS counts,
        CASE WHEN date < today AND others > 0 AND NOT is_closed AND orders > 0 THEN 1 ELSE 0 END AS traded
    FROM grid
),
-- The same weekday, in the eight weeks before and the four after.
by_weekday AS (
    SELECT *,
        (sum(counts) OVER weeks) - counts AS like_days,
        (sum(traded) OVER weeks) - traded AS like_days_traded,
        (sum(traded * orders) OVER weeks) - traded * orders AS like_orders,
        (sum(traded * others) OVER weeks) - traded * others AS like_others,
        (sum(traded * CAST(net_revenue AS DOUBLE)) OVER weeks) - traded * CAST(net_revenue AS DOUBLE) AS like_revenue
    FROM comparable
    WINDOW weeks AS (PARTITION BY feed, channel, store, day_of_week ORDER BY date ROWS BETWEEN 8 PRECEDING AND 4 FOLLOWING)
),
expected AS (
    SELECT *,
        CASE WHEN like_days_traded >= 2 AND like_days_traded * 3 >= like_days * 2 THEN counts ELSE 0 END AS is_judged,
        ratio(others * like_orders, like_others) AS expected
    FROM by_weekday
),
-- A small store's silence means something only if its trade is steadier than chance.
steadiness AS (
    SELECT *,
        sum(is_judged) OVER lately AS late_days,
        sum(is_judged * (1 - traded)) OVER lately AS late_gaps,
        sum(is_judged * traded * orders) OVER lately AS late_orders,
        sum(is_judged * traded * orders * orders) OVER lately AS late_squares
    FROM expected
    WINDOW lately AS (PARTITION BY feed, channel, store ORDER BY date ROWS BETWEEN 56 PRECEDING AND 1 PRECEDING)
),
judged AS (
    SELECT *,
        CASE
            WHEN is_closed THEN 'closed'
            WHEN is_judged = 0 THEN 'not_judged'
            WHEN orders = 0 AND expected >= 10 THEN 'missing'
            WHEN orders = 0 AND expected >= 6 AND late_gaps * 10 <= late_days THEN 'missing'
            WHEN orders = 0 AND late_days >= 14 AND late_gaps * 20 <= late_days
                AND expected * 2.5 >= ratio(like_orders, like_days_traded)
                AND ratio(late_squares, late_orders) - ratio(late_orders, late_days - late_gaps) <= 0.5
                THEN 'missing'
            WHEN orders * 4 < expected AND expected >= 20 THEN 'low'
            ELSE 'usual'
        END AS status
    FROM steadiness
)
SELECT
    feed, channel, store, date, status, orders,
    CASE WHEN is_judged = 1 THEN CAST(round(expected + 0.000001) AS BIGINT) END AS expected_orders,
    CAST(net_revenue AS DECIMAL(28, 4)) AS net_revenue,
    CASE WHEN status IN ('missing', 'low')
        THEN CAST(round(expected * ratio(like_revenue, like_orders) - CAST(net_revenue AS DOUBLE) + 0.000001) AS DECIMAL(28, 4))
    END AS shortfall,
    date_diff('day', date, today) <= 14 AS is_recent
FROM judged
ORDER BY date DESC, feed, store, channel
