-- Stands in for budget_days in a lake with no budget.
SELECT date_key, store, store AS category, reporting_amount AS budget
FROM fact_sales
WHERE false
