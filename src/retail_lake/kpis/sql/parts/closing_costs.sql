-- One row per product of the chosen category: the catalogue's cost at the end of the chosen period, else that of its latest sale with one.
SELECT p.product_key, p.product_id, p.name, p.category, CAST(coalesce(c.unit_cost, p.unit_cost) AS DECIMAL(19, 4)) AS unit_cost
FROM product_costs AS p
LEFT JOIN (
    SELECT c.product_key, c.unit_cost
    FROM catalogue_costs AS c
    CROSS JOIN (SELECT coalesce(max(last_day), DATE '2199-01-01') AS last_day FROM chosen_period) AS e
    WHERE e.last_day >= c.from_day AND e.last_day < c.until_day
) AS c ON c.product_key = p.product_key
WHERE $category IS NULL OR p.category = $category
