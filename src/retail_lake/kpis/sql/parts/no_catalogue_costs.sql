-- Stands in for catalogue_costs in a lake of the first release, which kept no history.
SELECT product_key, unit_cost, DATE '1970-01-01' AS from_day, DATE '2200-01-01' AS until_day
FROM dim_product
WHERE unit_cost IS NOT NULL
