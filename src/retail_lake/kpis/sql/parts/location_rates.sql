-- One row per product and location: its stock, and its demand over the days on which it was in stock.
-- A day is one of those if it ended with stock, had demand, or came before the location's first record.
WITH lately AS (
    SELECT min(date) AS first_day, CAST(count(*) AS INT) AS days FROM selling_days
),
events AS (
    SELECT product_key, warehouse_code AS location, date_key, quantity_change, 0 AS units, CAST(NULL AS VARCHAR) AS demand_from FROM stock_movements
    UNION ALL SELECT product_key, location, date_key, 0, units, demand_from FROM location_demand
),
-- Days count from 0. Earlier ones are all -1, and later ones all the day after the last.
by_day AS (
    SELECT
        e.product_key, e.location, w.days,
        greatest(least(date_diff('day', w.first_day, d.date), w.days), -1) AS day,
        greatest(least(date_diff('day', w.first_day, known.date), w.days), 0) AS known_from,
        sum(e.quantity_change) AS change,
        CAST(sum(e.units) AS DECIMAL(18, 4)) AS units,
        sum(CASE WHEN e.date_key > l.listed_key THEN e.units END) AS sold_since,
        max(e.demand_from) AS demand_from
    FROM events AS e
    JOIN dim_date AS d ON d.date_key = e.date_key
    JOIN stock_locations AS l ON l.location = e.location
    JOIN dim_date AS known ON known.date_key = l.first_key
    CROSS JOIN lately AS w
    GROUP BY 1, 2, 3, 4, 5
),
spells AS (
    SELECT
        *,
        sum(change) OVER in_turn AS balance,
        lead(day, 1, days) OVER in_turn AS next_day
    FROM by_day
    WINDOW in_turn AS (PARTITION BY product_key, location ORDER BY day)
),
counted AS (
    SELECT
        product_key, location,
        max(demand_from) AS demand_from,
        CAST(sum(change) AS DECIMAL(18, 4)) AS on_hand,
        CAST(coalesce(sum(sold_since), 0) AS DECIMAL(18, 4)) AS sold_since,
        CAST(sum(units) AS DECIMAL(18, 4)) AS units_sold,
        sum(CAST(units AS DOUBLE) * CAST(units AS DOUBLE)) AS squares,
        min(known_from) + sum(CASE WHEN balance > 0 THEN greatest(next_day - greatest(day, known_from), 0) ELSE 0 END) AS held_days,
        count(CASE WHEN balance <= 0 AND units > 0 AND day >= known_from THEN 1 END) AS sold_out_days,
        min(days) AS days
    FROM spells
    GROUP BY product_key, location
),
in_stock AS (
    -- If it sold though the records never show any, they are no guide, and every day counts.
    SELECT *, CAST(CASE WHEN held_days = 0 AND sold_out_days > 0 THEN days ELSE held_days + sold_out_days END AS INT) AS in_stock_days
    FROM counted
)
SELECT
    product_key, location, demand_from, on_hand, sold_since, units_sold, in_stock_days,
    ratio(units_sold, in_stock_days) AS daily_rate,
    CASE
        WHEN in_stock_days > 1 THEN sqrt(greatest(squares - CAST(units_sold AS DOUBLE) * ratio(units_sold, in_stock_days), 0) / (in_stock_days - 1))
        WHEN in_stock_days = 1 THEN 0
    END AS daily_spread
FROM in_stock
