-- One row per product and run of days at whose end the catalogue gave one cost, in the reporting currency.
SELECT
    product_key, reporting_unit_cost AS unit_cost,
    CAST(valid_from AS DATE) AS from_day,
    coalesce(CAST(valid_to AS DATE), DATE '2200-01-01') AS until_day
FROM dim_product_history
WHERE reporting_unit_cost IS NOT NULL
