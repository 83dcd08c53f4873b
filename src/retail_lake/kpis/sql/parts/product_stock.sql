-- One row per product that a log or a stock list has. Stock serves every channel, store and country, so all sales count.
WITH held AS (
    SELECT
        m.product_key,
        CAST(sum(m.quantity_change) AS DECIMAL(18, 4)) AS on_hand,
        -- Each movement is in the closing balance of every day of the period from its own on.
        CAST(
            sum(CAST(m.quantity_change AS DECIMAL(19, 4)) * greatest(least(date_diff('day', d.date, p.last_day) + 1, p.days), 0))
            AS DECIMAL(24, 4)
        ) AS unit_days
    FROM stock_movements AS m
    JOIN dim_date AS d ON d.date_key = m.date_key
    CROSS JOIN chosen_period AS p
    GROUP BY m.product_key
),
-- What the days before a change of cost add to the stock's worth at its closing cost.
revalued AS (
    SELECT
        m.product_key,
        sum(CAST(round(m.quantity_change * CAST(v.unit_cost - c.unit_cost AS DECIMAL(19, 4)), 4) AS DECIMAL(22, 4))
            * greatest(date_diff('day', greatest(d.date, v.from_day, p.first_day), v.until_day), 0)) AS worth_days
    FROM catalogue_costs AS v
    JOIN chosen_period AS p ON v.until_day > p.first_day AND v.until_day <= p.last_day
    JOIN closing_costs AS c ON c.product_key = v.product_key
    JOIN stock_movements AS m ON m.product_key = v.product_key
    JOIN dim_date AS d ON d.date_key = m.date_key
    GROUP BY m.product_key
),
sold AS (
    SELECT
        product_key,
        coalesce(sum(reporting_cost), 0) AS cost,
        CAST(sum(CASE WHEN reporting_cost IS NULL THEN quantity ELSE 0 END) AS DECIMAL(18, 4)) AS units_with_no_cost
    FROM fact_sales
    WHERE date_key BETWEEN $first_key AND $last_key
    GROUP BY product_key
)
SELECT
    c.product_id, c.name, c.category, c.unit_cost, listed.is_deleted, h.on_hand,
    round(h.on_hand * c.unit_cost, 4) AS stock_value,
    coalesce(l.units, 0) AS sold_in_30_days,
    coalesce(s.cost, 0) + round(coalesce(s.units_with_no_cost, 0) * c.unit_cost, 4) AS cost_of_goods_sold,
    money_per(CAST(round(h.unit_days * c.unit_cost, 4) AS DECIMAL(28, 4)) + CAST(coalesce(r.worth_days, 0) AS DECIMAL(28, 4)), p.days) AS average_stock_value
FROM held AS h
JOIN closing_costs AS c ON c.product_key = h.product_key
LEFT JOIN revalued AS r ON r.product_key = h.product_key
JOIN dim_product AS listed ON listed.product_key = h.product_key
LEFT JOIN sold_lately AS l ON l.product_key = h.product_key
LEFT JOIN sold AS s ON s.product_key = h.product_key
CROSS JOIN chosen_period AS p
