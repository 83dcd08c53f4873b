-- One row per product and location, with the quantity to order and all that it follows from.
WITH inputs AS (
    SELECT
        c.product_id, c.name, c.category, c.unit_cost, r.*, listed.date AS listed_on, o.on_order,
        CAST(coalesce($lead_time_column, $lead_time_days) AS DECIMAL(18, 4)) AS lead_time_days,
        CAST(coalesce(nullif($pack_size_column, 0), $pack_size) AS DECIMAL(18, 4)) AS pack_size,
        CAST($review_days AS INT) AS review_days,
        CAST($service_level AS DECIMAL(9, 8)) AS service_level,
        CAST($safety_factor AS DECIMAL(6, 4)) AS safety_factor
    FROM location_rates AS r
    JOIN closing_costs AS c ON c.product_key = r.product_key
    JOIN dim_product AS p ON p.product_key = r.product_key
    JOIN stock_locations AS l ON l.location = r.location
    LEFT JOIN dim_date AS listed ON listed.date_key = l.listed_key
    LEFT JOIN (
        SELECT s.product_key, s.location, CAST(sum(s.on_order) AS DECIMAL(18, 4)) AS on_order
        FROM stock_lists AS s
        JOIN stock_locations AS last ON last.location = s.location AND last.listed_key = s.date_key
        GROUP BY s.product_key, s.location
    ) AS o ON o.product_key = r.product_key AND o.location = r.location
    LEFT JOIN store_spans AS s ON s.store_id = l.store_id
    WHERE NOT p.is_deleted AND p.product_key <> 0
        AND (s.closed_on IS NULL OR s.closed_on > (SELECT max(date) FROM selling_days))
        AND ($store IS NULL OR upper(r.location) = upper($store))
        AND ($region IS NULL OR s.region = $region)
),
safe AS (
    SELECT
        *,
        CAST(round(daily_rate * (lead_time_days + review_days), 2) AS DECIMAL(18, 2)) AS expected_demand,
        CAST(round(daily_spread * safety_factor * sqrt(lead_time_days + review_days), 2) AS DECIMAL(18, 2)) AS safety_stock,
        CAST(greatest(greatest(on_hand, 0) - sold_since + coalesce(on_order, 0), 0) AS DECIMAL(18, 4)) AS available
    FROM inputs
),
ordered AS (
    SELECT
        *,
        -- Null if it was never in stock in those days, since nothing then shows its demand.
        CAST(CASE WHEN in_stock_days > 0
            THEN CAST(ceil(round(ratio(greatest(expected_demand + safety_stock - available, 0), pack_size), 8)) AS BIGINT) * pack_size
        END AS DECIMAL(18, 4)) AS order_quantity
    FROM safe
)
SELECT
    product_id, name, category, location, order_quantity,
    CAST(round(order_quantity * unit_cost, 4) AS DECIMAL(28, 4)) AS order_value, unit_cost,
    demand_from, units_sold, in_stock_days, daily_rate, daily_spread, lead_time_days, review_days, expected_demand,
    service_level, safety_factor, safety_stock, on_hand, listed_on, sold_since, on_order, available, pack_size
FROM ordered
ORDER BY order_value DESC NULLS LAST, order_quantity DESC NULLS LAST, product_id, location
